import { availableParallelism } from 'node:os';
import { ExpectedError, messageOf } from '../errors';
import type { DeviceChoice, ModelOptions } from '../options';
import type { Backend } from './backend';
import { OnnxBackend } from './onnx/backend';

type DeviceOptions = Pick<ModelOptions, 'device' | 'threads'>;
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

/** Opens the device that was asked for. Only `auto` ever falls back. */
export async function openBackend({ device = 'auto', threads }: DeviceOptions): Promise<Backend> {
  if (device !== 'auto') return open(device, threads);
  const cpu = await open('cpu', threads);
  const gpu = await open('webgpu', threads).catch(() => undefined);
  return gpu && gpuWins(await gpu.speed(), await cpu.speed()) ? gpu : cpu;
}

export async function describeDevices({ threads }: DeviceOptions): Promise<DeviceReport[]> {
  const measure = async (device: Device): Promise<DeviceReport> => {
    try {
      const speed = await (await open(device, threads)).speed();
      return { device, available: true, auto: false, gflops: Math.round(speed / 1e8) / 10 };
    } catch (error) {
      return { device, available: false, auto: false, reason: messageOf(error) };
    }
  };
  const [cpu, gpu] = [await measure('cpu'), await measure('webgpu')];
  gpu.auto = gpuWins(gpu.gflops ?? 0, cpu.gflops ?? 0);
  cpu.auto = cpu.available && !gpu.auto;
  if (gpu.available && !gpu.auto) {
    gpu.reason = 'It is not clearly faster than the CPU: a software adapter, or a weak GPU.';
  }
  return [cpu, gpu, await measure('tensorflow')];
}

function gpuWins(gpuSpeed: number, cpuSpeed: number): boolean {
  return gpuSpeed > GPU_MUST_WIN_BY * cpuSpeed;
}

async function open(device: Device, threads = availableParallelism()): Promise<Backend> {
  if (device === 'tensorflow') {
    throw new ExpectedError('This release cannot run on TensorFlow. Use the cpu or webgpu device.');
  }
  try {
    return await OnnxBackend.open({ provider: device, threads });
  } catch (error) {
    const cause = messageOf(error).split('\n')[0]!;
    throw new ExpectedError(
      device === 'webgpu'
        ? `WebGPU is not available (${cause}). Update the graphics driver, or use the cpu device.`
        : `ONNX Runtime did not load (${cause}). Install Unified QG again for this platform.`,
    );
  }
}
