import { relative } from 'node:path';
import { messageOf } from '../server/errors';
import { bundle } from './bundles';
import { packVsix } from './vsix';

async function main(): Promise<void> {
  await bundle();
  const vsix = relative('', await packVsix());
  console.log(`\nInstall the extension with:\n\n  code --install-extension ${vsix}\n`);
  console.log('Then open a folder, select a passage, and run Generate Questions from Selection.');
}

main().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
