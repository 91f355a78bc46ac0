import { execFileSync } from 'node:child_process';
import { cpSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { build } from 'esbuild';
import { ROOT } from '../../scripts/bundles';
import { atMost } from '../checks';
import { temporaryFolder } from '../python';

const ENTRY = "require('./measure').measure(process.argv.includes('--tiny'));";

/** Packs the benchmark with this Node and this platform's runtime, for a machine with no network. */
export async function pack(file: string): Promise<void> {
  const folder = temporaryFolder();
  const inside = join(folder, 'uqg-bench');
  await build({
    stdin: { contents: ENTRY, resolveDir: __dirname },
    outfile: join(inside, 'bench.js'),
    bundle: true,
    minify: true,
    platform: 'node',
    external: ['onnxruntime-node'],
  });
  const runtime = 'node_modules/onnxruntime-node';
  const libraries = [
    'node_modules/onnxruntime-common',
    `${runtime}/package.json`,
    `${runtime}/dist`,
    `${runtime}/bin/napi-v6/${process.platform}/${process.arch}`,
  ];
  // An install that ran onnxruntime-node's script has left large CUDA providers beside it.
  const copying = { recursive: true, filter: (path: string) => !path.includes('_providers_') };
  for (const path of libraries) cpSync(join(ROOT, path), join(inside, path), copying);
  for (const script of ['references/t5.py', 'speed/peer.py']) {
    cpSync(join(ROOT, 'bench', script), join(inside, script));
  }
  cpSync(process.execPath, join(inside, basename(process.execPath)));
  execFileSync('tar', ['-czf', resolve(file), '-C', folder, basename(inside)]);

  atMost(60, `MB in ${file}`, statSync(file).size / 1e6);
  console.log('Unpack it, and run uqg-bench/node uqg-bench/bench.js');
}
