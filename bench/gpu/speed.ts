import type { Job } from '../../harness/parity/observation';
import type { Backend, Decoder, Learner, Pair } from '../../server/backends/backend';
import { beamSearch } from '../../server/decoding/beam-search';
import { openAdapter } from '../../server/models/adapter';
import { trainable } from '../../server/models/adapter-training';
import { openWeights } from '../../server/models/weights';
import { Random } from '../../server/system/random';
import { trainStep } from '../../server/training/loop';
import { timePeer, timePieces } from './timing';

const SETTINGS = { learningRate: 3e-4, weightDecay: 0.01, maxNorm: 1 };
const STEP_ROWS = 16;
const SEARCH = { beams: 4, maxTokens: 16 };
const TIMED = 5;

const close = (held: Learner | Decoder): Promise<void> => held.dispose();

/** Steps with dropout, clipping and AdamW. */
export async function timeTraining(
  { model, adapter }: Pick<Job, 'model' | 'adapter'>,
  backends: Backend[],
  longest: number,
): Promise<void> {
  console.log(`  A step of ${STEP_ROWS} rows`);
  const base = await openWeights(model);
  const { network, weights } = adapter
    ? trainable(base, await openAdapter(base.network, adapter))
    : base;
  const batches = batchesOf(STEP_ROWS, longest);
  for (const backend of backends) {
    const dropout = new Random(0);
    await timePieces(
      backend.device,
      { open: () => backend.learner(network, weights, { longest }), close },
      batches.map((batch) => (learner: Learner) => trainStep(learner, batch, SETTINGS, 0, dropout)),
    );
  }
  timePeer({ model, adapter, batches });
}

export async function timeSearches(
  model: string,
  backend: Backend,
  longest: number,
): Promise<void> {
  const { network, weights } = await openWeights(model);
  for (const rows of [1, 48]) {
    console.log(`A search of ${rows} by ${SEARCH.beams} beams, to ${SEARCH.maxTokens} tokens`);
    const usages = await timePieces(
      backend.device,
      { open: () => backend.decoder(network, weights), close },
      batchesOf(rows, longest).map(
        (batch) => (decoder: Decoder) => beamSearch(decoder, batch, SEARCH),
      ),
    );
    timePeer({ model, searches: usages.map(({ decodings }) => decodings) });
  }
}

/** One to warm up, and those to time. Inputs have a third of `longest` or more, and targets 8 to 20. */
function batchesOf(rows: number, longest: number): Pair[][] {
  const random = new Random(1);
  const tokens = (least: number, most: number): number[] =>
    Array.from({ length: least + random.below(most - least + 1) }, () => 2 + random.below(100));
  const pair = (): Pair => ({ inputIds: tokens(longest / 3, longest), targetIds: tokens(8, 20) });
  return Array.from({ length: 1 + TIMED }, () => Array.from({ length: rows }, pair));
}
