import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { bundle } from '../../scripts/bundles';
import { scratch } from './scratch';
import { lendSmallModel } from './small-model';

/** Builds `uqg`, and returns the way to run it in a folder. With `--json`, all of stdout must parse. */
export async function commandLine(cwd: string) {
  const built = scratch();
  const path = join(built, 'cli.js');
  symlinkSync(resolve('node_modules'), join(built, 'node_modules'), 'junction');
  await bundle(['cli'], built);
  const cache = await lendSmallModel(join(built, 'hub'));

  function uqg(command: string, input = '') {
    const { status, stdout, stderr } = spawnSync(process.execPath, [path, ...command.split(' ')], {
      cwd,
      input,
      encoding: 'utf8',
      env: {
        ...process.env,
        HF_HUB_OFFLINE: '1',
        HF_HUB_CACHE: cache,
        HF_HOME: join(cwd, 'hf'),
        XDG_CACHE_HOME: join(cwd, 'cache'),
      },
    });
    const lines = command.includes('--json') ? stdout.split('\n').filter(Boolean) : [];
    return { status, stdout, stderr, rows: lines.map((line) => JSON.parse(line)) };
  }
  return Object.assign(uqg, { path });
}
