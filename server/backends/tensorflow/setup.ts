import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, rm, symlink } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { peerDependencies } from '../../../package.json';
import { ExpectedError, InputError } from '../../system/errors';
import { PACKAGE, tensorFlowHome } from './library';

/**
 * Installs TensorFlow's Node addon, and returns its folder. With `library`, a folder that holds
 * libtensorflow, the addon is compiled against that. Without, its own script downloads one.
 */
export async function setUpTensorFlow(library?: string): Promise<string> {
  const header = join('include', 'tensorflow', 'c', 'c_api.h');
  if (library !== undefined && !existsSync(join(library, header))) {
    throw new InputError(
      `${library} has no ${header}. Name a conda environment that holds libtensorflow.`,
    );
  }
  const home = tensorFlowHome();
  const addon = join(home, 'node_modules', PACKAGE);
  await rm(home, { recursive: true, force: true });
  await mkdir(home, { recursive: true });

  const wanted = `${PACKAGE}@${peerDependencies[PACKAGE]}`;
  const scripts = `--ignore-scripts=${String(library !== undefined)}`;
  npm(home, `install --prefix . --no-audit --no-fund --loglevel=error ${scripts} ${wanted}`);
  if (library === undefined) return home;

  await symlink(resolve(library), join(addon, 'deps'), 'junction');
  // Node's own headers lie beside it in most installs, which saves their download.
  const node = dirname(dirname(process.execPath));
  const hasHeaders = existsSync(join(node, 'include', 'node', 'node_api.h'));
  npm(
    addon,
    'run --silent build-addon-from-source',
    hasHeaders ? { npm_config_nodedir: node } : {},
  );
  return home;
}

/** Through a shell, as npm is a .cmd file on Windows. `words` never holds a user's text. */
function npm(cwd: string, words: string, variables: NodeJS.ProcessEnv = {}): void {
  const { status } = spawnSync(`npm ${words}`, {
    cwd,
    env: { ...process.env, ...variables },
    shell: true,
    stdio: ['ignore', process.stderr, process.stderr],
  });
  if (status === 0) return;
  throw new ExpectedError(
    `"npm ${words}" failed in ${cwd}, as it says above. It needs npm and a network, and to ` +
      'compile, Python, make and a C++ compiler.',
  );
}
