import type { Interval, Setback, TaskScores } from '../../records/task';
import { Random } from '../../system/random';

export const RESAMPLES = 1000;
/** With fewer rows than this, their resamples say little about the rows that were not drawn. */
const FEWEST_ROWS = 10;

/** The 95% percentile bootstrap interval of Σ values / Σ weights, over rows. */
export function bootstrapInterval(
  values: readonly number[],
  weights: readonly number[] = values.map(() => 1),
): Interval | undefined {
  if (values.length < FEWEST_ROWS) return undefined;
  const random = new Random(0);
  const means = Array.from({ length: RESAMPLES }, () => {
    let [sum, weight] = [0, 0];
    for (let drawn = 0; drawn < values.length; drawn++) {
      const row = random.below(values.length);
      sum += values[row]!;
      weight += weights[row]!;
    }
    return sum / weight;
  });
  return percentileInterval(means);
}

/** The middle 95% of a figure's resampled values. */
export function percentileInterval(resampled: readonly number[]): Interval {
  const sorted = resampled.toSorted((a, b) => a - b);
  const tail = Math.round(0.025 * sorted.length);
  return [sorted[tail]!, sorted.at(-1 - tail)!];
}

/** The scores that have left the interval that they had before, on its worse side. */
export function setbacksOf(before: readonly TaskScores[], after: readonly TaskScores[]): Setback[] {
  return before.flatMap((was) => {
    const now = after.find(({ task }) => task === was.task);
    return (['loss', 'rougeL'] as const).flatMap((measure): Setback[] => {
      const [interval, from, to] = [was.intervals?.[measure], was[measure], now?.[measure]];
      if (!interval || from === undefined || to === undefined) return [];
      const worse = measure === 'loss' ? to > interval[1] : to < interval[0];
      return worse ? [{ task: was.task, measure, before: from, after: to, interval }] : [];
    });
  });
}
