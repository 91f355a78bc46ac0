import type { Learner, Pair } from '../backends/backend';
import { byLength } from '../backends/batching';
import type { Reporter } from '../system/reporter';

/** Rows between progress reports. */
const CHUNK = 32;

/** Each pair's cross-entropy, summed over its target, dropout off. */
export async function summedLosses(
  learner: Learner,
  pairs: readonly Pair[],
  reporter: Reporter,
  activity: string,
): Promise<number[]> {
  const sums = new Array<number>(pairs.length);
  const order = byLength(pairs.map((pair) => pair.inputIds));
  for (let done = 0; done < pairs.length; done += CHUNK) {
    reporter.progress({ activity, done, total: pairs.length, unit: 'rows' });
    const indices = order.slice(done, done + CHUNK);
    const losses = await learner.losses(indices.map((index) => pairs[index]!));
    indices.forEach((index, at) => (sums[index] = losses[at]!.reduce((sum, loss) => sum + loss)));
  }
  return sums;
}

/** Cross-entropy per target token, over all the pairs. Nothing, if there are none. */
export async function meanLoss(
  ...[learner, pairs, reporter, activity]: Parameters<typeof summedLosses>
): Promise<number | undefined> {
  if (pairs.length === 0) return undefined;
  const sums = await summedLosses(learner, pairs, reporter, activity);
  return sums.reduce((total, sum) => total + sum) / targetTokens(pairs);
}

export function targetTokens(pairs: readonly Pair[]): number {
  return pairs.reduce((count, pair) => count + pair.targetIds.length, 0);
}
