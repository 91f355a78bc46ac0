import { openBackend } from '../../server/backends/devices';
import { needsOutsideCi } from './needs';

export const hasWebGpu = await openBackend({ device: 'webgpu' }).then(
  () => true,
  (error: unknown) => void console.warn(String(error)),
);

export const needsWebGpu = needsOutsideCi('WebGPU (install libvulkan1 and lavapipe)', hasWebGpu);
