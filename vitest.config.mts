import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { SHORT_RUNS } from './test/support/node-flags.mjs';

const BUILD = 'test/support/build.ts';
const common = { env: { ORT_DISABLE_TELEMETRY: '1' }, execArgv: SHORT_RUNS, hookTimeout: 600_000 };
const sharingProcesses = { isolate: false, setupFiles: ['test/support/fresh-file.ts'] };
const server = {
  ...common,
  globalSetup: [BUILD],
  // Its gradients come only as modules with bare import paths, which Node cannot load.
  server: { deps: { inline: [/tfjs-core\/dist\/(?!tf-core)/] } },
  testTimeout: 180_000,
};

/** The files that need a process to themselves: a mock, or a stubbed `dlopen`, outlasts its file. */
const ISOLATED = readdirSync('test', { recursive: true, encoding: 'utf8' })
  .map((file) => `test/${file.replaceAll('\\', '/')}`)
  .filter((file) => file.endsWith('.test.ts'))
  .filter((file) => /vi\.(mock|doMock)\(|'dlopen'/.test(readFileSync(file, 'utf8')));

export default defineConfig({
  test: {
    reporters: ['default', './test/support/summary.ts'],
    // One more than the cores, because many tests wait on a process or a page.
    maxWorkers: Math.min(availableParallelism() + 1, 4),
    projects: [
      {
        test: {
          ...common,
          ...sharingProcesses,
          name: 'editor',
          include: ['test/editor/*.editor.ts'],
          globalSetup: [BUILD, 'test/editor/install.ts'],
          testTimeout: 600_000,
          expect: { poll: { timeout: 60_000, interval: 200 } },
        },
      },
      { test: { ...server, name: 'isolated', include: ISOLATED } },
      {
        test: {
          ...server,
          ...sharingProcesses,
          name: 'server',
          include: ['test/**/*.test.ts'],
          exclude: ISOLATED,
        },
      },
    ],
  },
});
