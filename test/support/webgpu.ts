import { openBackend } from '../../server/backends/devices';
import { messageOf } from '../../server/system/errors';

/** Whether WebGPU can be tested here. In CI on Linux it must be. */
export async function hasWebGpu() {
  try {
    await openBackend({ device: 'webgpu' });
    return true;
  } catch (error) {
    if (process.env.CI && process.platform === 'linux') throw error;
    console.warn(`Skipping WebGPU: ${messageOf(error)} .ci/run shows how to test with no GPU.`);
    return false;
  }
}
