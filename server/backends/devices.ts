import { availableParallelism } from 'node:os';
import type { DeviceChoice, ModelOptions } from '../records/options';
import { advice } from '../system/advice';
import { ExpectedError, messageOf } from '../system/errors';
import { noRuntimeText, PLATFORMS, thisPlatform } from '../system/platform';
import { type Reporter, silent } from '../system/reporter';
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
  if (device !== 'auto') {
    return new RecoveringBackend(await open(device, options, reporter), undefined, reporter);
  }
  const cpu = await open('cpu', options);
  const gpu = await worthyGpu(options).catch((error: unknown) => {
    reporter.note?.(`Using the CPU. ${messageOf(error)}`);
  });
  return gpu ? new RecoveringBackend(gpu, cpu, reporter) : cpu;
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
  gpu.auto = gpu.available && (await beatsCpu(1e9 * gpu.gflops!));
  cpu.auto = cpu.available && !gpu.auto;
  if (gpu.available && !gpu.auto) gpu.reason = TOO_SLOW;
  return [cpu, gpu, await measure('tensorflow')];
}

async function worthyGpu(options: DeviceOptions): Promise<Backend> {
  const gpu = await open('webgpu', options);
  if (await beatsCpu(await gpu.speed())) return gpu;
  throw new ExpectedError(TOO_SLOW);
}

/** A software adapter uses every core, whatever the author allows, so its rival does too. */
async function beatsCpu(speed: number): Promise<boolean> {
  return speed > GPU_MUST_WIN_BY * (await (await open('cpu', {})).speed());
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
