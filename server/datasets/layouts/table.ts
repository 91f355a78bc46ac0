import type { Reading } from '../../files/reading';
import { splitNamed } from '../../files/split-names';
import { headOf, isZip } from '../../files/text';
import { quoted } from '../../system/errors';
import { type Cells, delimitedCells, SAMPLED_ROWS } from '../containers/delimited';
import type { Sheet } from '../containers/workbook';
import { type Row, UnknownColumnsError } from '../row';
import { letterOf } from '../rows/options';
import { Ditto } from './ditto';
import { delimiterOf, firstFullRow, headerIn, namesOf, widthOf } from './header';

interface Heading {
  names: string[];
  /** How many of the sampled rows are title or header. */
  rows: number;
}

/** The rows of a CSV, TSV or xlsx file, under the names in its header. */
export async function* tableRows(reading: Reading): AsyncGenerator<Row> {
  const sheets = await sheetsIn(reading);
  const unknown: [Sheet, string[]][] = [];
  let known = false;
  for (const sheet of sheets) {
    reading.sheet = sheets.length > 1 ? sheet.name : undefined;
    const rows = asStream(sheet.rows);
    const hidden: number[] = [];
    try {
      const sample: Cells[] = [];
      while (sample.length < SAMPLED_ROWS) {
        const next = await rows.next();
        if (next.done) break;
        sample.push(next.value);
      }
      const grid = sample.map(({ cells }) => cells);
      const heading = headingOf(grid, reading);
      if (!heading) {
        if (grid.length > 0) unknown.push([sheet, namesOf(grid[firstFullRow(grid)]!)]);
        continue;
      }
      known = true;
      const split = splitNamed(sheet.name ?? '');
      const ditto = new Ditto(heading.names, reading);
      for (const part of [sample.slice(heading.rows), rows]) {
        for await (const { fields, line } of named(part, heading.names, ditto, hidden, reading)) {
          yield { fields, line, split };
        }
      }
    } finally {
      await rows.return(undefined);
      if (hidden.length > 0) reading.warn(hiddenRowsNote(hidden, reading.sheet));
    }
  }
  if (!known && unknown[0]) throw new UnknownColumnsError(reading.file, unknown[0][1]);
  for (const [{ name = '' }] of unknown) {
    reading.warn(`the sheet ${quoted(name)} has no known columns, and was left out.`);
  }
}

/** A filter may hide thousands. */
function hiddenRowsNote(lines: number[], sheet?: string): string {
  const listed =
    lines.slice(0, 10).join(', ') + (lines.length > 10 ? ` and ${lines.length - 10} more` : '');
  const rows = lines.length > 1 ? `rows ${listed} were` : `row ${listed} was`;
  const place = sheet === undefined ? '' : `in the sheet ${quoted(sheet)}, `;
  return `${place}the hidden ${rows} left out. To read every row, unhide them and clear any filter.`;
}

async function sheetsIn(reading: Reading): Promise<Sheet[]> {
  if (await isZip(reading.file)) return (await import('../containers/workbook')).sheetsOf(reading);
  const delimiter = delimiterOf(await headOf(reading), reading.options.map);
  return [{ rows: delimitedCells(reading, delimiter) }];
}

async function* asStream(rows: Sheet['rows']): AsyncGenerator<Cells> {
  for await (const row of rows) yield row;
}

function headingOf(sample: string[][], { options }: Reading): Heading | undefined {
  const header = options.layout === 'mmlu' ? undefined : headerIn(sample, options.map);
  if (header) return { names: header.names, rows: header.at + 1 };
  const first = firstFullRow(sample);
  const width = Math.max(0, ...sample.map(widthOf));
  const wanted = Object.values(options.map ?? {}).filter(Boolean);
  if (wanted.length > 0) {
    const numbers = Array.from({ length: width }, (_, at) => String(at + 1));
    return wanted.every((name) => /^[\d\s,]+$/.test(name))
      ? { names: numbers, rows: first }
      : undefined;
  }
  if (first < 0 || (options.layout !== 'mmlu' && !looksLikeMmlu(sample))) return undefined;
  const count = Math.max(widthOf(sample[first]!) - 2, 0);
  const choices = Array.from({ length: count }, (_, at) => `option ${letterOf(at)}`);
  return { names: ['question', ...choices, 'answer'], rows: first };
}

/** MMLU has no header: a question, its options, and the letter of the right one. */
export function looksLikeMmlu(sample: string[][]): boolean {
  const keyed = sample.filter((cells) => {
    const width = widthOf(cells);
    return width >= 5 && /^[A-J]$/i.test(cells[width - 1]!.trim());
  });
  return keyed.length > 0 && keyed.length >= sample.slice(firstFullRow(sample)).length * 0.75;
}

/** The word, with nothing but figures beside it. */
function isTotal(cells: string[]): boolean {
  const words = cells.filter((cell) => /\p{L}/u.test(cell));
  return (
    words.length === 1 &&
    /^(grand |sub-?)?totals?( (points|marks|score|questions))?:?$/i.test(words[0]!.trim()) &&
    words[0] === cells.find((cell) => cell.trim())
  );
}

async function* named(
  rows: Sheet['rows'],
  names: string[],
  ditto: Ditto,
  hiddenRows: number[],
  reading: Reading,
): AsyncGenerator<Row> {
  for await (const { cells, line, hidden } of rows) {
    if (hidden) {
      ditto.passOver(cells);
      hiddenRows.push(line);
    } else if (widthOf(cells) > names.length) {
      ditto.forget();
      const counts = `this row has ${widthOf(cells)} cells, and the header ${names.length}`;
      reading.skip(line, `${counts}. Name every column, and quote cells that hold the delimiter.`);
    } else if (isTotal(cells)) {
      reading.warn(`line ${line} is a total of the rows above it, and was left out.`);
    } else if (!names.every((name, at) => name === cells[at]?.trim())) {
      // Files that were joined end to end repeat their header.
      const filled = ditto.filled(cells, line);
      yield { fields: Object.fromEntries(names.map((name, at) => [name, filled[at]])), line };
    }
  }
}
