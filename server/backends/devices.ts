import { availableParallelism } from 'node:os';
import type { DeviceChoice, ModelOptions } from '../records/options';
import { advice } from '../system/advice';
import { cacheFolder } from '../system/cache';
import { ExpectedError, messageOf } from '../system/errors';
import { noRuntimeText, PLATFORMS, thisPlatform } from '../system/platform';
import { type Reporter, silent } from '../system/reporter';
import { AutoBackend } from './auto';
import type { Backend } from './backend';
import { causeOf } from './cause';
import { OnnxBackend } from './onnx/backend';
import { RecoveringBackend } from './recovery/backend';
import { TensorFlowBackend } from './tensorflow/backend';
import { loadTensorFlow } from './tensorflow/library';

type DeviceOptions = Pick<ModelOptions, 'device' | 'threads' | 'precision'>;
type Device = Exclude<DeviceChoice, 'auto'>;

export interface DeviceReport {
  device: Device;
  available: boolean;
  /** Whether `auto` takes this device. */
  auto: boolean;
  /** Measured on a chain of matrix products. */
  gflops?: number;
  /** Why the device is not available, or why `auto` passes it over. */
  reason?: string;
}

/**
 * The runtime does not name its adapter, so `auto` goes by speed. An adapter that is really the CPU
 * in disguise cannot win by this much, and neither can a GPU that is not worth its transfers.
 */
const GPU_MUST_WIN_BY = 1.5;
const TOO_SLOW = 'WebGPU is not clearly faster here: it is a software adapter, or a weak GPU.';

const UNAVAILABLE: Record<Exclude<Device, 'cpu'>, (cause: string) => string> = {
  webgpu: (cause) =>
    `WebGPU is not available (${cause}). With a GPU, update its driver; without, set the device to cpu.`,
  tensorflow: (cause) =>
    `TensorFlow did not load (${cause}). Set the device to auto, or install TensorFlow ` +
    advice({
      terminal: 'with uqg setup-tensorflow.',
      editor: 'as the setting unifiedQg.device describes.',
    }),
};

/** Opens the device that was asked for. Only `auto` ever falls back, and it says why. */
export async function openBackend(
  options: DeviceOptions,
  reporter: Reporter = silent,
): Promise<Backend> {
  const { device = 'auto' } = options;
  if (device === 'cpu') return open(device, options);
  const recovering = (gpu: Backend, fallback?: Backend): Backend =>
    new RecoveringBackend(gpu, fallback, reporter, cacheFolder('batch-limits'));
  if (device !== 'auto') return recovering(await open(device, options, reporter));

  const cpu = await open('cpu', options);
  try {
    const gpu = await open('webgpu', options);
    const [gpuSpeed, cpuSpeed] = [await gpu.speed(), await speedOfAllCores()];
    if (!wins(gpuSpeed, cpuSpeed)) throw new ExpectedError(TOO_SLOW);
    const share = Math.min(1, (options.threads ?? Infinity) / availableParallelism());
    return new AutoBackend({
      gpu: { backend: recovering(gpu, cpu), speed: gpuSpeed },
      cpu: { backend: cpu, speed: share * cpuSpeed },
    });
  } catch (error) {
    reporter.note?.(`Using the CPU. ${messageOf(error)}`);
    return cpu;
  }
}

export async function describeDevices(options: DeviceOptions): Promise<DeviceReport[]> {
  const measure = async (device: Device): Promise<DeviceReport> => {
    try {
      const speed = await (await open(device, options)).speed();
      return { device, available: true, auto: false, gflops: Math.round(speed / 1e8) / 10 };
    } catch (error) {
      return { device, available: false, auto: false, reason: messageOf(error) };
    }
  };
  const [cpu, gpu] = [await measure('cpu'), await measure('webgpu')];
  gpu.auto = gpu.available && wins(1e9 * gpu.gflops!, await speedOfAllCores());
  cpu.auto = cpu.available && !gpu.auto;
  if (gpu.available && !gpu.auto) gpu.reason = TOO_SLOW;
  return [cpu, gpu, await measure('tensorflow')];
}

function wins(gpuSpeed: number, cpuSpeed: number): boolean {
  return gpuSpeed > GPU_MUST_WIN_BY * cpuSpeed;
}

/** A software adapter uses every core, whatever the author allows, so its rival does too. */
async function speedOfAllCores(): Promise<number> {
  return (await open('cpu', {})).speed();
}

async function open(device: Device, options: DeviceOptions, reporter?: Reporter): Promise<Backend> {
  const { threads = availableParallelism(), precision = 'int8' } = options;
  if (!PLATFORMS.includes(thisPlatform())) throw new ExpectedError(noRuntimeText());
  try {
    if (device === 'tensorflow') {
      const tf = loadTensorFlow(threads);
      return new TensorFlowBackend(tf, await openBackend({ ...options, device: 'auto' }, reporter));
    }
    const quantised = device === 'cpu' && precision === 'int8';
    return await OnnxBackend.open({ provider: device, threads, quantised });
  } catch (error) {
    if (error instanceof ExpectedError || device === 'cpu') throw error;
    throw new ExpectedError(UNAVAILABLE[device](causeOf(error)));
  }
}
