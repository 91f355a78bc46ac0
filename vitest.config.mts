import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const env = { ORT_DISABLE_TELEMETRY: '1' };

export default defineConfig({
  test: {
    globalSetup: ['test/support/build.ts'],
    reporters: ['default', './test/support/summary.ts'],
    maxWorkers: Math.min(availableParallelism(), 4),
    projects: [
      {
        test: {
          name: 'editor',
          include: ['test/editor/*.editor.ts'],
          globalSetup: ['test/editor/install.ts'],
          env,
          testTimeout: 600_000,
          hookTimeout: 600_000,
          expect: { poll: { timeout: 60_000, interval: 200 } },
        },
      },
      {
        test: {
          name: 'server',
          include: ['test/**/*.test.ts'],
          env,
          // Its gradients come only as modules with bare import paths, which Node cannot load.
          server: { deps: { inline: [/tfjs-core\/dist\/(?!tf-core)/] } },
          testTimeout: 180_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});
