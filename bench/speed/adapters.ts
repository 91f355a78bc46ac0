// A step of the starter's adapter on the default model, beside PEFT's and a step of every weight.
import { basename, join } from 'node:path';
import { encodeQuietly } from '../../server/encoding/rows';
import { openModel } from '../../server/project/model/current-model';
import { DEFAULT_MODEL } from '../../server/records/options';
import { silent } from '../../server/system/reporter';
import { sample } from '../data';
import { temporaryFolder } from '../python';
import { compareRates, gigabytes } from './figures';
import { ROUNDS, THREADS, timePeer, timeProduct, type Timing, type Training } from './jobs';

/** The rows are all as long as the model reads, so the peer has no padding to pay for. */
const [BATCH, TOKENS] = [4, 512];

export async function adapters(): Promise<void> {
  const model = await openModel({ project: temporaryFolder() }, silent);
  const pairs = encodeQuietly(await sample('narrativeqa/valid-repacked.json', 100), model)
    .filter(({ inputIds }) => inputIds.length === TOKENS)
    .map(({ inputIds, targetIds }) => ({ inputIds, targetIds }));
  const full: Training = {
    kind: 'train',
    model: model.folder,
    threads: THREADS,
    warmUp: pairs.slice(-1),
    batches: Array.from({ length: ROUNDS }, (_, at) => pairs.slice(at * BATCH, (at + 1) * BATCH)),
  };
  const job = { ...full, adapter: join(__dirname, '../../starter', basename(DEFAULT_MODEL)) };
  const rates = ({ seconds }: Timing): number[] => seconds.map((each) => BATCH / each);

  const ours = timeProduct(job);
  const others = { PEFT: [timePeer(job), 1.5], 'every weight': [timeProduct(full), 1.3] } as const;
  for (const [name, [theirs, least]] of Object.entries(others)) {
    compareRates(name, rates(ours), rates(theirs), least);
    console.log(`peak ${gigabytes(ours.peakBytes)} against ${gigabytes(theirs.peakBytes)}`);
  }
}
