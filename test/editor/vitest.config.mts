import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/editor/*.editor.ts'],
    globalSetup: ['test/support/build.ts', 'test/editor/shared-folder.ts'],
    env: { ORT_DISABLE_TELEMETRY: '1' },
    // Each file runs a whole editor.
    fileParallelism: false,
    reporters: ['verbose'],
    testTimeout: 600_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: 60_000, interval: 200 } },
  },
});
