import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { name, version } from '../package.json';
import { ROOT } from './bundles';

/** Packs what is in dist/ with this platform's ONNX Runtime binary, and returns the file's path. */
export async function packVsix(folder = ROOT): Promise<string> {
  const target = `${process.platform}-${process.arch}`;
  const binary = `node_modules/onnxruntime-node/bin/napi-v6/${process.platform}/${process.arch}`;
  if (!existsSync(join(ROOT, binary))) {
    throw new Error(`ONNX Runtime has no binary for ${target}, so the extension cannot run here.`);
  }
  const packagePath = join(folder, `${name}-${target}-${version}.vsix`);
  const scratch = await mkdtemp(join(tmpdir(), 'uqg-vsix-'));
  try {
    const ignoreFile = join(scratch, '.vscodeignore');
    const listed = await readFile(join(ROOT, '.vscodeignore'), 'utf8');
    // An install that ran onnxruntime-node's script has left large CUDA providers beside it.
    await writeFile(ignoreFile, `${listed}!${binary}/!(*_providers_*)\n`);
    await createVSIX({
      cwd: ROOT,
      packagePath,
      target,
      ignoreFile,
      useYarn: false,
      allowMissingRepository: true,
      rewriteRelativeLinks: false,
    });
  } finally {
    await rm(scratch, { recursive: true });
  }
  return packagePath;
}
