import type { Pair } from '../../server/backends/backend';
import { Random } from '../../server/system/random';
import { TINY_IDS } from '../tiny-bert';
import { randomPairs } from '../tiny-model';
import type { Job } from './observation';

/** The job whose results test/references holds for each tiny model. */
export function tinyJob(model: string): Job {
  return {
    model,
    prompts: randomPairs(20, 1).map((pair) => pair.inputIds),
    maxTokens: 12,
    pairs: randomPairs(6, 2),
    kept: randomPairs(5, 3),
    steps: Array.from({ length: 8 }, (_, step) => ({
      pairs: randomPairs(4, 10 + step),
      penaltyWeight: step < 3 ? 0 : 200,
    })),
    learningRate: 3e-3,
  };
}

/** The same for an adapter on the tiny FLAN-T5, with five steps. */
export function tinyAdapterJob(model: string, adapter: string): Job {
  const job = tinyJob(model);
  return { ...job, adapter, steps: job.steps.slice(0, 5) };
}

/** The same for each tiny masked LM. The masks stand at another place in each row. */
export function tinyMaskedPairs(): Pair[] {
  const { start, separator, mask } = TINY_IDS;
  return randomPairs(6, 2).map(({ inputIds, targetIds }, row) => {
    const words = inputIds.map((id) => id + mask);
    const masks = new Array<number>(12).fill(mask);
    const lead = [start, ...words.slice(0, row), ...masks, separator];
    return { inputIds: [...lead, ...words, separator], targetIds };
  });
}

/**
 * Four projections of a tensor on seeded random signs, after its norm. Each is about as large as
 * the norm, and an error in any entry moves them all, so five numbers can stand for the tensor.
 */
export function fingerprint(values: Float32Array): number[] {
  const random = new Random(values.length);
  const projection = (): number =>
    values.reduce((sum, value) => sum + (random.below(2) ? value : -value), 0);
  const norm = Math.sqrt(values.reduce((sum, value) => sum + value * value, 0));
  return [norm, ...Array.from({ length: 4 }, projection)];
}
