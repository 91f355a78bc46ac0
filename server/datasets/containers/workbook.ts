import { posix } from 'node:path';
import { LIMITS } from '../../files/limits';
import { OfficeFile, type XmlEvent } from '../../files/office';
import type { Reading } from '../../files/reading';
import { type Cells, isFilled, tooManyColumns } from './delimited';
import { BUILT_IN_FORMATS, RichText, type Shared, shown } from './workbook-cell';
import { unguarded } from './spreadsheet-guard';

export interface Sheet {
  name?: string;
  rows: AsyncIterable<Cells> | Iterable<Cells>;
}

/** The visible sheets of an xlsx file, with each cell as the spreadsheet shows it. */
export async function sheetsOf(reading: Reading): Promise<Sheet[]> {
  const file = await OfficeFile.open(reading);
  const elements = (part: string, name: string): Extract<XmlEvent, { kind: 'open' }>[] =>
    [...file.events(part)].flatMap((event) =>
      event.kind === 'open' && event.name === name ? event : [],
    );
  const parts = new Map(
    elements('xl/_rels/workbook.xml.rels', 'Relationship').map(({ attribute }) => [
      attribute('Id'),
      posix.resolve('/xl', attribute('Target') ?? '').slice(1),
    ]),
  );
  const shared: Shared = {
    strings: sharedStrings(file, reading),
    formats: numberFormats(file),
    from1904: /^(1|true)$/.test(
      elements('xl/workbook.xml', 'workbookPr')[0]?.attribute('date1904') ?? '',
    ),
  };
  return elements('xl/workbook.xml', 'sheet').flatMap(({ attribute }) => {
    const name = attribute('name');
    if (/hidden/i.test(attribute('state') ?? '')) {
      reading.warn(`the hidden sheet "${name ?? ''}" was left out.`);
      return [];
    }
    return { name, rows: sheetRows(file, parts.get(attribute('id')) ?? '', shared, reading) };
  });
}

function sharedStrings(file: OfficeFile, reading: Reading): string[] {
  const strings: string[] = [];
  const text = new RichText(reading);
  for (const event of file.events('xl/sharedStrings.xml')) {
    if (event.name === 'si' && event.kind === 'close') strings.push(text.take());
    else text.see(event);
  }
  return strings;
}

function numberFormats(file: OfficeFile): Shared['formats'] {
  const codes = new Map<string | undefined, string | undefined>(Object.entries(BUILT_IN_FORMATS));
  const formats: Shared['formats'] = [];
  let inCellStyles = false;
  for (const event of file.events('xl/styles.xml')) {
    if (event.name === 'cellXfs' && event.kind !== 'text') inCellStyles = event.kind === 'open';
    if (event.kind !== 'open') continue;
    const id = event.attribute('numFmtId');
    if (event.name === 'numFmt') codes.set(id, event.attribute('formatCode'));
    if (event.name === 'xf' && inCellStyles) formats.push(codes.get(id));
  }
  return formats;
}

/** A cell merged down over several rows, as a passage is beside its questions, counts in each. */
function* sheetRows(
  file: OfficeFile,
  part: string,
  shared: Shared,
  reading: Reading,
): Generator<Cells> {
  const bytes = file.bytesOf(part);
  // The merges are listed after all the rows, which are too many to parse twice.
  const listed = bytes.indexOf('mergeCells');
  const merges = listed < 0 ? '' : bytes.toString('latin1', listed);
  const lastRows = new Map<string, number>();
  for (const [, letters, top, bottom] of merges.matchAll(
    /mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"/g,
  )) {
    lastRows.set(`${columnOf(letters!)} ${top!}`, Number(bottom));
  }
  const carried: { text: string; until: number }[] = [];
  for (const { cells, line, hidden } of rowsOf(file.events(part, bytes), shared, reading)) {
    cells.forEach((text, column) => {
      const until = lastRows.get(`${column} ${line}`);
      if (until) carried[column] = { text, until };
    });
    carried.forEach(({ text, until }, column) => {
      if (line <= until) cells[column] = text;
    });
    // A spreadsheet that opens a guarded CSV file keeps the apostrophes in its cells.
    yield { cells: Array.from(cells, (text?: string) => unguarded(text ?? '')), line, hidden };
  }
}

function* rowsOf(events: Iterable<XmlEvent>, shared: Shared, reading: Reading): Generator<Cells> {
  let row: Cells = { cells: [], line: 0 };
  let cell = { type: '', style: 0, value: '' };
  let formula = false;
  const inline = new RichText(reading);
  for (const event of events) {
    inline.see(event);
    if (event.kind === 'text') {
      if (event.name === 'v') cell.value += event.text;
    } else if (event.name === 'row') {
      if (event.kind === 'open')
        row = {
          cells: [],
          line: Number(event.attribute('r')) || row.line + 1,
          hidden: /^(1|true)$/.test(event.attribute('hidden') ?? ''),
        };
      else if (isFilled(row.cells)) yield row;
    } else if (event.name === 'f') {
      formula = true;
    } else if (event.name === 'c' && event.kind === 'open') {
      formula = false;
      cell = {
        type: event.attribute('t') ?? 'n',
        style: Number(event.attribute('s') ?? 0),
        value: '',
      };
      // Empty cells are left out, so each says where it stands.
      const column = Math.min(columnOf(event.attribute('r') ?? ''), LIMITS.columns);
      while (row.cells.length < column) row.cells.push('');
    } else if (event.name === 'c') {
      cell.value += inline.take();
      if (cell.value && row.cells.length >= LIMITS.columns) throw tooManyColumns(reading, row.line);
      if (cell.type === 'e')
        reading.warn(`row ${row.line} has a formula that shows ${cell.value}.`);
      // A formula whose result is empty text has the type "str".
      if (formula && cell.value === '' && cell.type === 'n') {
        reading.warn(
          'a formula has no saved value, and reads as blank. Open the file in a spreadsheet, and save it.',
        );
      }
      row.cells.push(shown(cell, shared));
    }
  }
}

/** "C7" is in column 2. */
function columnOf(reference: string): number {
  const letters = reference.match(/[A-Z]/g) ?? [];
  return letters.reduce((column, letter) => column * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}
