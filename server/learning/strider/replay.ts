import type { Learner, Pair } from '../../backends/backend';
import type { Row } from '../../encoding/rows';
import type { Reviews } from '../../project/reviews/reviews';
import type { LearnedTask } from '../../project/tasks/learned';
import type { Strategy } from '../../records/strategies';
import type { Random } from '../../system/random';
import type { Reporter } from '../../system/reporter';
import { summedLosses } from '../../training/losses';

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
export function selectKept<Scored extends { difficulty: number }>(
  rows: readonly Scored[],
  keep: Strategy['keep'],
  size: number,
  random: Random,
): Scored[] {
  const pool = keep === 'random' ? random.shuffled(rows).slice(0, size) : rows;
  const hardestFirst = pool.toSorted((a, b) => b.difficulty - a.difficulty);
  return keep === 'all' ? hardestFirst : hardestFirst.slice(0, size);
}

/** Those of a run's kept rows that the author has excluded or rejected since it was planned. */
export async function withdrawnFrom(
  kept: readonly Row[],
  earlier: readonly LearnedTask[],
  logs: Reviews,
): Promise<Set<Row>> {
  const marks = await Promise.all(earlier.map(({ folder }) => folder.readRows('marks')));
  const excluded = marks.flat().filter(({ mark }) => mark === 'excluded');
  const dropped = kept.length > 0 ? await logs.dropped() : new Set();
  // Two datasets may number their rows alike.
  const isWithdrawn = ({ example: { id, passage } }: Row): boolean =>
    dropped.has(id) || excluded.some((row) => row.id === id && row.passage === passage);
  return new Set(kept.filter(isWithdrawn));
}
