import { mkdir, realpath, writeFile } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { build, type BuildOptions } from 'esbuild';
import { LIBRARIES, placeLibraries } from './libraries';
import { noticesFor } from './notices';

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

/** Fills dist/ with all that the product needs to run. */
export async function buildProduct(): Promise<void> {
  const folder = join(ROOT, 'dist');
  const sources = await bundle(Object.keys(BUNDLES) as Bundle[], folder);
  placeLibraries(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  const libraries = Object.keys(LIBRARIES).map((name) => `node_modules/${name}`);
  await writeFile(
    join(folder, 'THIRD-PARTY-NOTICES.txt'),
    noticesFor(ROOT, [...sources, ...libraries]),
  );
}

/**
 * Writes `NAME.js` for each bundle, and `NAME.css` if it imports styles, and returns the files that
 * went into them. To run, `folder` must be one from which the libraries can be found.
 */
export async function bundle(names: Bundle[], folder: string): Promise<string[]> {
  await mkdir(folder, { recursive: true });
  const toStarter = relative(await realpath(folder), join(ROOT, 'starter')).replaceAll('\\', '/');
  const results = await Promise.all(
    names.map((name) =>
      build({
        absWorkingDir: ROOT,
        outfile: join(folder, `${name}.js`),
        bundle: true,
        platform: 'node',
        target: 'node20',
        // The editor supplies the first; the second loads native libraries from its own folder.
        external: ['vscode', 'onnxruntime-node'],
        define: { PATH_TO_STARTER: JSON.stringify(toStarter) },
        sourcemap: true,
        metafile: true,
        logLevel: 'warning',
        ...BUNDLES[name],
      }),
    ),
  );
  return results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
}
