// What the reader commands print for a person.
import type { ReaderScores } from '../records/reader-results';
import { table } from './tables';

/** Scores under their labels, such as `dev` and `test`. Empty where there are none. */
export function readerTable(scored: Record<string, readonly ReaderScores[]>): string {
  const rows = Object.entries(scored).flatMap(([label, scores]) =>
    scores.map(({ format, rows: count, accuracy, f1, mean, rougeL }) => [
      label,
      format,
      count,
      ...[accuracy, f1, mean, rougeL].map((score) => score?.toFixed(2)),
    ]),
  );
  return rows.length === 0
    ? ''
    : table(['', 'format', 'rows', 'accuracy', 'F1', 'mean', 'ROUGE-L'], rows);
}
