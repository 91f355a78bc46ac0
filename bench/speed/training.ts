import type { Pair } from '../../server/backends/backend';
import { encodeQuietly } from '../../server/encoding/rows';
import { openModel } from '../../server/project/model/current-model';
import { DEFAULT_MODEL } from '../../server/records/options';
import { silent } from '../../server/system/reporter';
import { atMost } from '../checks';
import { sample } from '../data';
import { temporaryFolder } from '../python';
import { compareRates, gigabytes, median, spread } from './figures';
import { ROUNDS, THREADS, timePeer, timeProduct, type Training } from './jobs';

const BATCH = 16;
/** transformers groups by length within this many batches. */
const GROUPED_BATCHES = 50;

async function compare(name: string, dataset: string, withMemory: boolean): Promise<void> {
  console.log(`Training ${name} on ${dataset}`);
  const model = await openModel({ project: temporaryFolder(), model: name }, silent);
  const examples = await sample(dataset, GROUPED_BATCHES * BATCH);
  const pairs = encodeQuietly(examples, model).map(({ inputIds, targetIds }): Pair => ({
    inputIds,
    targetIds,
  }));
  const sorted = pairs.toSorted((a, b) => a.inputIds.length - b.inputIds.length);
  const jobOf = (...batches: Pair[][]): Training => ({
    kind: 'train',
    model: model.folder,
    threads: THREADS,
    warmUp: sorted.slice(0, 2),
    batches,
  });

  // A round has one random batch, and one of like length: short, middling or long.
  const rounds = Array.from({ length: ROUNDS }, (_, round) => {
    const random = pairs.slice(round * BATCH, (round + 1) * BATCH);
    const start = Math.round(((round + 0.5) * pairs.length) / ROUNDS - BATCH / 2);
    const grouped = sorted.slice(start, start + BATCH);
    const job = jobOf(grouped, random);
    return { random, ours: timeProduct({ ...job, ewc: true }), theirs: timePeer(job) };
  });
  const rates = (side: 'ours' | 'theirs', batch: number): number[] =>
    rounds.map((round) => BATCH / round[side].seconds[batch]!);
  compareRates('transformers on random batches', rates('ours', 1), rates('theirs', 1), 1.5);
  compareRates('transformers on grouped batches', rates('ours', 0), rates('theirs', 0), 1);

  const percents = rounds.map(({ ours }) => (100 * ours.penaltySeconds!) / ours.seconds[1]!);
  atMost(10, `% that EWC adds to a step, ${spread(percents)}`, median(percents));

  if (!withMemory) return;
  const { random, ours } = rounds[0]!;
  const theirs = timePeer({ ...jobOf(random), ewc: true });
  const peaks = `${gigabytes(ours.peakBytes)} against ${gigabytes(theirs.peakBytes)}`;
  atMost(1, `peak memory with EWC, ${peaks}`, ours.peakBytes / theirs.peakBytes);
}

export async function training(): Promise<void> {
  for (const name of ['google-t5/t5-small', DEFAULT_MODEL]) {
    await compare(name, 'squad/train.json', true);
    await compare(name, 'boolq/train.jsonl', false);
  }
}
