// A step of the starter's adapter on the default model, beside PEFT's and a step of every weight.
import { basename, join } from 'node:path';
import { encodeQuietly } from '../../server/encoding/rows';
import { openModel } from '../../server/project/model/current-model';
import { DEFAULT_MODEL } from '../../server/records/options';
import { silent } from '../../server/system/reporter';
import { sample } from '../data';
import { temporaryFolder } from '../python';
import { compareRates, gigabytes } from './figures';
import { ROUNDS, THREADS, timePeer, timeProduct, type Training } from './jobs';

/** The rows are all as long as the model reads, so the peer has no padding to pay for. */
const [BATCH, TOKENS] = [4, 512];
const BOUNDS = [
  ['PEFT', 1.5],
  ['every weight', 1.3],
] as const;

export async function adapters(): Promise<void> {
  const model = await openModel({ project: temporaryFolder() }, silent);
  const pairs = encodeQuietly(await sample('narrativeqa/valid-repacked.json', 100), model)
    .filter(({ inputIds }) => inputIds.length === TOKENS)
    .map(({ inputIds, targetIds }) => ({ inputIds, targetIds }));
  const adapter = join(__dirname, '../../starter', basename(DEFAULT_MODEL));
  // A shared machine's speed drifts by the minute, so the three take turns in each round.
  const rounds = Array.from({ length: ROUNDS }, (_, at) => {
    const full: Training = {
      kind: 'train',
      model: model.folder,
      threads: THREADS,
      warmUp: pairs.slice(-1),
      batches: [pairs.slice(at * BATCH, (at + 1) * BATCH)],
    };
    const job = { ...full, adapter };
    return { PEFT: timePeer(job), ours: timeProduct(job), 'every weight': timeProduct(full) };
  });
  type Entrant = keyof (typeof rounds)[number];
  const rates = (name: Entrant): number[] => rounds.map((round) => BATCH / round[name].seconds[0]!);
  const peak = (name: Entrant): string =>
    gigabytes(Math.max(...rounds.map((round) => round[name].peakBytes)));

  for (const [name, least] of BOUNDS) {
    compareRates(name, rates('ours'), rates(name), least);
    console.log(`peak ${peak('ours')} against ${peak(name)}`);
  }
}
