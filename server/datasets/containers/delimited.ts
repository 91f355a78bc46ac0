import { type Options, parse } from 'csv-parse';
import { parse as parseAll } from 'csv-parse/sync';
import { lineBreaksIn } from '../../files/decoding';
import { LIMITS } from '../../files/limits';
import type { Reading } from '../../files/reading';
import { rowTooLong, textOf } from '../../files/text';
import { hasCode, type InputError } from '../../system/errors';
import { unguarded } from './spreadsheet-guard';

/** One row of a table, whether a text file or a workbook holds it. */
export interface Cells {
  cells: string[];
  line: number;
  /** By hand or by a filter, in a workbook. */
  hidden?: boolean;
}

export const DELIMITERS = [',', '\t', ';', '|'];

function dialect(delimiter: string): Options {
  // `ltrim` lets a quote open after "a, ". It would take an empty cell's tab for a space.
  const ltrim = delimiter !== '\t';
  return { delimiter, ltrim, record_delimiter: '\n', relax_column_count: true, relax_quotes: true };
}

/** The cells of a line in which quotes are only text, unless a spreadsheet put them round all. */
export function tabbedCells(line: string): string[] {
  const cells = line.trimEnd().split('\t');
  if (!cells.every((cell) => /^".*"$/s.test(cell))) return cells;
  return cells.map((cell) => cell.slice(1, -1).replaceAll('""', '"'));
}

export function isFilled(cells: string[]): boolean {
  return cells.some((cell) => cell.trim() !== '');
}

export function tooManyColumns(reading: Reading, line: number): InputError {
  return reading.error(line, `this row has over ${LIMITS.columns} columns. Remove some.`);
}

/** How many rows are searched for a header. */
export const SAMPLED_ROWS = 30;

/** The first rows of `head`, as this delimiter would cut them. */
export function sampleOf(head: string, delimiter: string): string[][] {
  const options = { skip_records_with_error: true, skip_records_with_empty_values: true };
  return parseAll(head, { ...dialect(delimiter), ...options, to: SAMPLED_ROWS }).map((cells) =>
    cells.slice(0, LIMITS.columns),
  );
}

/** The rows of a CSV or TSV file that have something in them. */
export async function* delimitedCells(reading: Reading, delimiter: string): AsyncGenerator<Cells> {
  const parsed: { record: string[]; raw: string }[] = [];
  const parser = parse({
    ...dialect(delimiter),
    raw: true,
    max_record_size: LIMITS.rowLength,
    // Taken here and not from the stream, which drops the rows it holds when it meets an error.
    on_record: (record) => void parsed.push(record as unknown as (typeof parsed)[number]),
  }).on('error', () => undefined);
  let line = 1;

  function* take(): Generator<Cells> {
    for (const { record, raw } of parsed.splice(0)) {
      const last = line + lineBreaksIn(raw.trimEnd());
      if (record.length > LIMITS.columns) throw tooManyColumns(reading, line);
      const cells = last > line ? wellQuoted(record, raw) : record;
      if (!cells) {
        reading.skip(line, `a stray quote runs lines ${line} to ${last} together. ${QUOTING}`);
      } else if (isFilled(cells)) {
        yield { cells: cells.map(unguarded), line };
      }
      line += lineBreaksIn(raw);
    }
  }

  let failure: unknown;
  for await (const piece of textOf(reading)) {
    failure = await new Promise((done) => parser.write(piece, done));
    yield* take();
    if (failure) break;
  }
  failure ??= await new Promise((done) => parser.end(done));
  yield* take();
  if (hasCode(failure, 'CSV_MAX_RECORD_SIZE')) throw rowTooLong(reading, line);
  if (failure) reading.skip(line, `a quote is never closed, so the rest is unread. ${QUOTING}`);
}

const QUOTING = 'Put the cell in quotes, and double each quote inside it.';

/**
 * Stray quotes are forgiven within a line, but across lines they swallow other rows. So a cell of
 * several lines counts only if the file has it properly quoted.
 */
function wellQuoted(record: string[], raw: string): string[] | undefined {
  const isWritten = (text: string): boolean => raw.includes(`"${text.replaceAll('"', '""')}"`);
  const cells = record.map((cell) => {
    if (!cell.includes('\n') || isWritten(cell)) return cell;
    // The parser keeps the quotes of a cell that has spaces after it.
    const inner = cell.trimEnd().slice(1, -1);
    return cell.endsWith(' ') && cell.trimEnd() === `"${inner}"` && isWritten(inner)
      ? inner
      : undefined;
  });
  return cells.every((cell) => cell !== undefined) ? cells : undefined;
}
