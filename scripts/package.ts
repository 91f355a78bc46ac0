// Builds a VSIX for every platform, in vsix/. With --here, it builds this machine's alone.
import { mkdir } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { messageOf } from '../server/system/errors';
import { PLATFORMS } from '../server/system/platform';
import { buildProduct, ROOT } from './bundles';
import { packVsix } from './vsix';

async function main(): Promise<void> {
  await buildProduct();
  if (process.argv.includes('--here')) {
    const vsix = relative('', await packVsix());
    console.log(`\nInstall the extension with:\n\n  code --install-extension ${vsix}\n`);
    console.log('Then open a folder, select a passage, and run Generate Questions from Selection.');
    return;
  }
  const folder = join(ROOT, 'vsix');
  await mkdir(folder, { recursive: true });
  for (const platform of [...PLATFORMS, 'other']) await packVsix(folder, platform);
}

main().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
