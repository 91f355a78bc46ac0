import { LIMITS, megabytes } from '../files/limits';

/** Why a document cannot be read. Whoever knows the file's name puts it in front. */
export class Refusal extends Error {}

export function requireShallow(depth: number): void {
  if (depth <= LIMITS.markupNesting) return;
  throw new Refusal(
    `its markup nests too deeply, over ${LIMITS.markupNesting} levels. Close what is left open, or save it as plain text.`,
  );
}

export function requireFewCells(cells: number): void {
  if (cells <= LIMITS.tableCells) return;
  throw new Refusal(
    `its tables have over ${LIMITS.tableCells.toLocaleString('en')} cells. Split it, or take out the longest tables.`,
  );
}

/** Every row repeats the headings, so a table's wording may be far longer than its file. */
export function requireShortTable(length: number): void {
  if (length <= LIMITS.proseLength) return;
  throw new Refusal(
    `a table comes to over ${megabytes(LIMITS.proseLength)} as sentences. Shorten its headings, or split it.`,
  );
}
