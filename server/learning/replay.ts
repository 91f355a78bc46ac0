import type { Learner, Pair } from '../backends/backend';
import type { Random } from '../random';
import type { Reporter } from '../reporter';
import { summedLosses } from './losses';
import type { Strategy } from './strategies';

/** Eq. 3: each example's cross-entropy over its target's length. */
export async function difficulties(
  learner: Learner,
  pairs: readonly Pair[],
  reporter: Reporter,
): Promise<number[]> {
  const sums = await summedLosses(learner, pairs, reporter, 'Finding the difficult examples');
  return sums.map((sum, index) => sum / pairs[index]!.targetIds.length);
}

/** Eq. 4, or a baseline in its place. The kept rows come hardest first. */
export function selectKept<Row extends { difficulty: number }>(
  rows: readonly Row[],
  keep: Strategy['keep'],
  size: number,
  random: Random,
): Row[] {
  const pool = keep === 'random' ? random.shuffled(rows).slice(0, size) : rows;
  const hardestFirst = pool.toSorted((a, b) => b.difficulty - a.difficulty);
  return keep === 'all' ? hardestFirst : hardestFirst.slice(0, size);
}
