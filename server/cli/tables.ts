import { MEASURE_NAMES, MEASURES } from '../records/measures';
import type { TaskScores } from '../records/task';

export type Cell = string | number | undefined;

/** Columns aligned with spaces. A missing value shows as a dash. */
export function table(header: string[], rows: Cell[][]): string {
  const lines = [header, ...rows.map((row) => row.map((cell) => String(cell ?? '-')))];
  const widths = header.map((_, at) =>
    lines.reduce((width, line) => Math.max(width, line[at]!.length), 0),
  );
  return lines
    .map((line) =>
      line
        .map((cell, at) => cell.padEnd(widths[at]!))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** Each task's scores, and samples where there are too few rows for BLEU. */
export function scoreTable(scores: readonly TaskScores[]): string {
  const rows = scores.map((each) => [
    each.task,
    each.rows,
    each.loss?.toFixed(3),
    ...MEASURES.map((measure) => each[measure]?.toFixed(2)),
  ]);
  const samples = scores
    .filter(({ bleu4 }) => bleu4 === undefined)
    .flatMap(({ task, rows: count, samples: some }) => [
      count > 0
        ? `\n${task} has too few test rows for BLEU. Samples:`
        : `\n${task} has no test rows. Samples of its training rows:`,
      ...some.map(({ reference, generated }) => `  wanted: ${reference}\n  wrote:  ${generated}`),
    ]);
  const header = ['task', 'test rows', 'loss', ...Object.values(MEASURE_NAMES)];
  return [table(header, rows), ...samples].join('\n');
}
