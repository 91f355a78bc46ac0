import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { name, version } from '../package.json';
import { PLATFORMS, runtimeFolder, thisPlatform } from '../server/system/platform';
import { ROOT } from './bundles';

/**
 * Packs what is in dist/ with one platform's runtime, and returns the file's path. For any other
 * platform it packs none: that VSIX installs anywhere, and says why it cannot run a model.
 */
export async function packVsix(folder = ROOT, platform = thisPlatform()): Promise<string> {
  const target = PLATFORMS.includes(platform) ? platform : undefined;
  const packagePath = join(folder, `${name}-${target ?? 'other'}-${version}.vsix`);
  const scratch = await mkdtemp(join(tmpdir(), 'uqg-vsix-'));
  try {
    const ignoreFile = join(scratch, '.vscodeignore');
    const listed = await readFile(join(ROOT, '.vscodeignore'), 'utf8');
    const runtime = target ? `!dist/node_modules/${runtimeFolder(target)}/*\n` : '';
    await writeFile(ignoreFile, listed + runtime);
    await createVSIX({
      cwd: ROOT,
      packagePath,
      target,
      ignoreFile,
      dependencies: false,
      allowMissingRepository: true,
      rewriteRelativeLinks: false,
    });
  } finally {
    await rm(scratch, { recursive: true });
  }
  return packagePath;
}
