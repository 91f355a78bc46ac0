import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { build, type BuildOptions } from 'esbuild';
import { LIBRARIES, placeLibraries } from './libraries';
import { noticesFor } from './notices';

export const ROOT = resolve(__dirname, '..');
export const DIST = join(ROOT, 'dist');

const BUILDS: BuildOptions[] = [
  { entryPoints: { extension: 'extension/main.ts' }, outExtension: { '.js': '.cjs' } },
  { entryPoints: { webview: 'webview/main.tsx' }, platform: 'browser', target: 'chrome128' },
  {
    // The server finds the worker, and the worker its watchdog, by name.
    entryPoints: {
      server: 'server/main.ts',
      worker: 'server/jobs/host/worker-main.ts',
      watchdog: 'server/jobs/host/watchdog.ts',
      cli: 'server/cli/main.ts',
    },
    // Each `import()` gets a part of its own, so that a process reads only the code that it runs.
    format: 'esm',
    splitting: true,
    chunkNames: 'part-[hash]',
    banner: {
      js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);",
    },
    define: {
      __dirname: 'import.meta.dirname',
      __filename: 'import.meta.filename',
      PATH_TO_STARTER: '"../starter"',
    },
  },
];

/** Fills dist/ with all that the product needs to run. */
export async function buildProduct(): Promise<void> {
  const results = await Promise.all(
    BUILDS.map((options) =>
      build({
        absWorkingDir: ROOT,
        outdir: DIST,
        bundle: true,
        platform: 'node',
        target: 'node20',
        // The editor supplies the first; the second loads native libraries from its own folder.
        external: ['vscode', 'onnxruntime-node'],
        sourcemap: true,
        logLevel: 'warning',
        ...options,
        metafile: true,
        write: false,
      }),
    ),
  );
  const sources = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const libraries = Object.keys(LIBRARIES).map((name) => `node_modules/${name}`);
  const outputs = results.flatMap(({ outputFiles }) => outputFiles);
  fillDist(
    new Map([
      ...outputs.map(({ path, contents }) => [basename(path), contents] as const),
      ['package.json', Buffer.from('{ "type": "module" }\n')],
      ['THIRD-PARTY-NOTICES.txt', Buffer.from(noticesFor(ROOT, [...sources, ...libraries]))],
    ]),
  );
  placeLibraries(join(ROOT, 'node_modules'), join(DIST, 'node_modules'));
}

/** A file that is already right is left alone, because a running process may be about to read it. */
function fillDist(files: ReadonlyMap<string, Uint8Array>): void {
  mkdirSync(DIST, { recursive: true });
  for (const name of readdirSync(DIST)) {
    if (name !== 'node_modules' && !files.has(name)) rmSync(join(DIST, name), { recursive: true });
  }
  for (const [name, contents] of files) {
    const path = join(DIST, name);
    if (existsSync(path) && readFileSync(path).equals(contents)) continue;
    writeFileSync(path, contents, { mode: name === 'cli.js' ? 0o755 : 0o644 });
  }
}
