// Kills reviewing and training processes at random moments. Exits with 1 if anything is lost.
// Usage: tsx bench/faults.ts [KILLS] [SEED]
import { join } from 'node:path';
import { faultRun } from '../harness/faults/run';
import { buildProduct, ROOT } from '../scripts/bundles';
import { atMost } from './checks';
import { temporaryFolder } from './python';

async function main(kills = 200, seed = 0): Promise<void> {
  await buildProduct();
  const built = join(ROOT, 'dist');
  const { losses, ...counts } = await faultRun({ kills, seed, built, folder: temporaryFolder() });
  console.log(counts);
  for (const loss of losses) console.log(loss);
  atMost(0, 'losses', losses.length);
}

void main(...process.argv.slice(2).map(Number));
