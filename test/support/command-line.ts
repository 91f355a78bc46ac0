import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { DIST } from '../../scripts/bundles';
import { scratch } from './scratch';
import { lendSmallModel } from './small-model';

export const CLI = join(DIST, 'cli.js');

/** Returns the way to run `uqg` in a folder. With `--json`, all of stdout must parse. */
export async function commandLine(cwd: string) {
  const cache = await lendSmallModel(scratch());

  function uqg(command: string, input = '') {
    const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...command.split(' ')], {
      cwd,
      input,
      encoding: 'utf8',
      env: {
        ...process.env,
        // Node parses these as it starts, and an offline run has no use for them.
        NODE_EXTRA_CA_CERTS: undefined,
        HF_HUB_OFFLINE: '1',
        HF_HUB_CACHE: cache,
        HF_HOME: join(cwd, 'hf'),
        XDG_CACHE_HOME: join(cwd, 'cache'),
      },
    });
    const lines = command.includes('--json') ? stdout.split('\n').filter(Boolean) : [];
    return { status, stdout, stderr, rows: lines.map((line) => JSON.parse(line)) };
  }
  return uqg;
}
