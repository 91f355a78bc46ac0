import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { DIST } from '../../scripts/bundles';
import { SHORT_RUNS } from './node-flags.mjs';
import { scratch } from './scratch';
import { lendSmallModel } from './small-model';
import { tinyHubCache, tinyRelease } from './tiny-starter';

export const CLI = join(DIST, 'cli.js');

/**
 * Returns the way to run `uqg` in a folder. With `--json`, all of stdout must parse. A tiny starter
 * saves seconds for each question that is checked, where its verdict does not matter.
 */
export async function commandLine(cwd: string, starter: 'real' | 'tiny' = 'real') {
  const [path, cache] =
    starter === 'real'
      ? [CLI, await lendSmallModel(scratch())]
      : [join(await tinyRelease(), 'cli.js'), await tinyHubCache()];
  const env = {
    ...process.env,
    // Node parses these as it starts, and an offline run has no use for them.
    NODE_EXTRA_CA_CERTS: undefined,
    HF_HUB_OFFLINE: '1',
    HF_HUB_CACHE: cache,
    HF_HOME: join(cwd, 'hf'),
    XDG_CACHE_HOME: join(cwd, 'cache'),
  };

  function uqg(command: string, input = '') {
    const { status, stdout, stderr } = spawnSync(
      process.execPath,
      [...SHORT_RUNS, path, ...command.split(' ')],
      {
        cwd,
        input,
        encoding: 'utf8',
        env,
      },
    );
    const lines = command.includes('--json') ? stdout.split('\n').filter(Boolean) : [];
    return { status, stdout, stderr, rows: lines.map((line) => JSON.parse(line)) };
  }
  return Object.assign(uqg, { path, env });
}
