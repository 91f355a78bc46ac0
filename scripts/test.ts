// Runs the tests, with what it can install for them without root. Arguments go to Vitest.
import { spawnSync } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, machine } from 'node:os';
import { delimiter, join } from 'node:path';
import { findChromium, findPrograms, onPath } from '../harness/editor/programs';
import { ROOT } from './bundles';

const { env } = process;
const TOOLS =
  env.UQG_TOOLS ?? join(env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'unified-qg-ci');

/** The folder of a package from conda-forge. Only whoever has micromamba is given a download. */
function conda(name: string, specification: string, use: string): string | undefined {
  const folder = join(TOOLS, name);
  const complete = join(folder, '.complete');
  if (existsSync(complete)) return folder;
  if (!onPath('micromamba') || env.UQG_NO_DOWNLOADS) return undefined;
  console.log(
    `Installing ${specification} in ${folder}, ${use}. UQG_NO_DOWNLOADS=1 prevents this.`,
  );
  rmSync(folder, { recursive: true, force: true });
  const words = 'create --yes --quiet --override-channels -c conda-forge --prefix'.split(' ');
  const { status } = spawnSync('micromamba', [...words, folder, specification], {
    stdio: 'inherit',
  });
  if (status !== 0) return undefined;
  writeFileSync(complete, '');
  return folder;
}

if (findChromium() && !findPrograms()) {
  const folder = conda('code-server-4.114', 'code-server=4.114', 'for the editor tests');
  if (folder) env.UQG_CODE_SERVER = folder;
}

// A developer's own GPU is the better test, so the software adapter does not take its place.
const hasGpu = !env.CI && ['/dev/dri/renderD128', '/dev/nvidia0'].some(existsSync);
if (process.platform === 'linux' && !hasGpu && !env.VK_ICD_FILENAMES) {
  const folder = conda('lavapipe', 'mesa-lavapipe', 'to test WebGPU without a GPU');
  if (folder) env.VK_ICD_FILENAMES = join(folder, `share/vulkan/icd.d/lvp_icd.${machine()}.json`);
}

if (!onPath('parallel')) {
  const folder = conda('parallel', 'parallel', 'for the test of shards');
  if (folder) env.PATH = [env.PATH, join(folder, 'bin')].join(delimiter);
}

const data = join(ROOT, '../shared/data');
if (existsSync(data)) env.UQG_DATA ??= data;

const vitest = [join(ROOT, 'node_modules/vitest/vitest.mjs'), 'run', ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, vitest, { cwd: ROOT, stdio: 'inherit' }).status ?? 1;
