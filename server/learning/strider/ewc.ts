import type { Learner, Pair, Weights } from '../../backends/backend';
import { type Network, weightCount } from '../../backends/ops';
import type { Reporter } from '../../system/reporter';

/**
 * The F of Eq. 6, left in the learner's `fisher` slot: the mean, over the kept examples, of the
 * squared gradient of one example's mean token loss. Squaring comes first, so they go one by one.
 */
export async function estimateFisher(
  learner: Learner,
  kept: readonly Pair[],
  reporter: Reporter,
): Promise<void> {
  const activity = 'Finding the weights that earlier tasks need';
  for (const [done, pair] of kept.entries()) {
    reporter.progress({ activity, done, total: kept.length, unit: 'rows' });
    await learner.accumulate([pair]);
    await learner.addToFisher(1 / (kept.length * pair.targetIds.length ** 2));
  }
}

/** The mean of every number in a model's worth of tensors. */
export async function meanOf(network: Network, tensors: Weights): Promise<number> {
  let sum = 0;
  for (const name of network.shapes.keys()) {
    const values = await tensors.read(name);
    for (let index = 0; index < values.length; index++) sum += values[index]!;
  }
  return sum / weightCount(network);
}
