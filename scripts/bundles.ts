import { join, resolve } from 'node:path';
import { build, type BuildOptions } from 'esbuild';

export const ROOT = resolve(__dirname, '..');

/** Each bundle's entry point. The server finds the worker, and the worker its watchdog, by name. */
const BUNDLES = {
  extension: { entryPoints: ['extension/main.ts'] },
  server: { entryPoints: ['server/main.ts'] },
  worker: { entryPoints: ['server/service/worker-main.ts'] },
  watchdog: { entryPoints: ['server/service/watchdog.ts'] },
  cli: { entryPoints: ['server/cli/main.ts'], banner: { js: '#!/usr/bin/env node' } },
  webview: { entryPoints: ['webview/main.tsx'], platform: 'browser', target: 'chrome128' },
} satisfies Record<string, BuildOptions>;

export type Bundle = keyof typeof BUNDLES;

/** Writes `NAME.js` for each bundle, and `NAME.css` if it imports styles. `folder` must be one from which node_modules can be found. */
export async function bundle(
  names = Object.keys(BUNDLES) as Bundle[],
  folder = join(ROOT, 'dist'),
): Promise<void> {
  await Promise.all(
    names.map((name) =>
      build({
        absWorkingDir: ROOT,
        outfile: join(folder, `${name}.js`),
        bundle: true,
        platform: 'node',
        target: 'node20',
        // The editor supplies the first; the second loads native libraries from its own folder.
        external: ['vscode', 'onnxruntime-node'],
        sourcemap: true,
        logLevel: 'warning',
        ...BUNDLES[name],
      }),
    ),
  );
}
