// Installs uqg as its users would, in empty folders, and has it generate and train under strace.
// The git install takes the last commit. Exits with 1 if a bound is broken.
// Usage: tsx bench/install.ts
import { execFileSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { traced, writtenOutside } from '../harness/confinement';
import { buildProduct, ROOT } from '../scripts/bundles';
import { packVsix } from '../scripts/vsix';
import { locateModel } from '../server/models/hub/locate';
import { hubCacheFolder } from '../server/models/hub/settings';
import { SMALL_MODEL } from '../server/records/options';
import { silent } from '../server/system/reporter';
import { atMost } from './checks';
import { temporaryFolder } from './python';

const JOB = [
  `uqg generate node_modules/unified-qg/examples/canal.md --count 2 --model ${SMALL_MODEL}`,
  `uqg train node_modules/unified-qg/examples/facts.jsonl --name facts --limit 8 --model ${SMALL_MODEL}`,
  'uqg generate node_modules/unified-qg/examples/canal.md --count 2',
].join(' && ');

/** This environment, less whatever the project's own scripts set. */
const plain = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(ORT_|ONNXRUNTIME_|UQG_|npm_|CI$)/.test(name)),
);
const npm = (cwd: string, ...parameters: string[]): unknown =>
  execFileSync('npm', [...parameters, '--loglevel=error'], { cwd, env: plain, stdio: 'inherit' });

function tryOut(source: string): void {
  console.log(source);
  const [cwd, temporary] = [temporaryFolder(), temporaryFolder()];
  npm(cwd, 'install', '--prefix', cwd, '--no-audit', '--no-fund', source);
  const PATH = `${join(cwd, 'node_modules/.bin')}:${plain.PATH ?? ''}`;
  const env = { ...plain, PATH, TMPDIR: temporary };
  const trace = traced(['sh', '-c', JOB], { cwd, env }, temporaryFolder());
  const outside = writtenOutside(trace, [join(cwd, '.uqg'), temporary, hubCacheFolder()]);
  for (const line of [...trace.network, ...outside]) console.log(line);
  atMost(0, 'network calls', trace.network.length);
  atMost(0, `paths written outside, of ${trace.written.length}`, outside.length);
}

async function main(): Promise<void> {
  await locateModel(SMALL_MODEL, { weights: true, reporter: silent });
  await buildProduct();
  const packed = temporaryFolder();
  npm(ROOT, 'pack', '--pack-destination', packed);
  tryOut(join(packed, readdirSync(packed)[0]!));
  tryOut(`git+${pathToFileURL(ROOT).href}`);
  atMost(40, 'MB in the VSIX', statSync(await packVsix(packed, 'linux-x64')).size / 1e6);
}

void main();
