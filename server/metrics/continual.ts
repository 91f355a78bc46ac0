/** `matrix[i][t]` is a score on task t after task i was learned, for each t up to i. */
export type Matrix = readonly (readonly number[])[];

export const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

/** After each task, the mean score on all so far. The mean of these is M_seen (Eq. 8). */
export const seenTrend = (matrix: Matrix): number[] => matrix.map(mean);

/** After each task, the score on the first. The mean of these is M_first (Eq. 9). */
export const firstTrend = (matrix: Matrix): number[] => matrix.map(([first]) => first!);

/** How far the earlier tasks end below their best score before the last was learned, on average. */
export function forgetting(matrix: Matrix): number {
  const [before, last] = [matrix.slice(0, -1), matrix.at(-1)!];
  const best = (task: number): number => Math.max(...before.slice(task).map((row) => row[task]!));
  return mean(before.map((_, task) => best(task) - last[task]!));
}
