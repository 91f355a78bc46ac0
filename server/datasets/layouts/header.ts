import type { ColumnMap } from '../../records/read-options';
import { DELIMITERS, sampleOf } from '../containers/delimited';
import { columnsOf, mappedColumns } from '../rows/columns';
import { namesTurns } from '../rows/shapes/conversations';

export interface Header {
  /** Its place among the sampled rows. Those above it are a title. */
  at: number;
  names: string[];
  /** How many parts of a record its names stand for. */
  parts: number;
}

/** The cells of a row up to its last filled one. */
export function widthOf(cells: string[]): number {
  return cells.findLastIndex((cell) => cell.trim() !== '') + 1;
}

/** Column names that are all different. A column without one goes by its number. */
export function namesOf(cells: string[]): string[] {
  const names = new Set<string>();
  for (const [at, cell] of cells.entries()) {
    const name = cell.trim() || String(at + 1);
    names.add(names.has(name) ? `${name} (column ${at + 1})` : name);
  }
  return [...names];
}

/** The row, among a table's first, that names most parts of a record. */
export function headerIn(sample: string[][], map: ColumnMap = {}): Header | undefined {
  const byName = Object.values(map).filter((wanted) => !/^[\d\s,]*$/.test(wanted));
  let best: Header | undefined;
  for (const [at, cells] of sample.entries()) {
    const names = namesOf(cells);
    if (!byName.every((wanted) => mappedColumns(names, wanted))) continue;
    // A title is narrower than its table, so below a full row even "Story, A" is only data.
    const full = Math.max(widthOf(cells), 3);
    if (
      sample
        .slice(0, at)
        .some((above) => widthOf(above) >= full && above.slice(0, full).every(Boolean))
    )
      continue;
    const brief = names.filter((name) => name.length < 60);
    const { parts: found } = columnsOf(brief);
    // A column of conversations holds questions and answers.
    const turns =
      brief.some(namesTurns) && sample[at + 1]?.some((cell) => cell.startsWith('[{')) ? 2 : 0;
    const parts = Object.keys(found).length + turns + 2 * byName.length;
    const alone = at === 0 && found.passage && sample.every((row) => widthOf(row) === 1);
    if ((parts >= 2 || alone) && parts > (best?.parts ?? 0)) best = { at, names, parts };
    // No title names three parts.
    if (parts >= 3) break;
  }
  return best;
}

/** The first row as wide as most, where no row has names that we know. */
export function firstFullRow(sample: string[][]): number {
  const widths = sample.map(widthOf);
  const rowsOf = (width: number): number => widths.filter((other) => other === width).length;
  const [usual = 0] = widths.toSorted((a, b) => rowsOf(b) - rowsOf(a) || b - a);
  return widths.findIndex((width) => width >= usual);
}

/** The delimiter that shows a header, or failing that cuts the most rows to one width. */
export function delimiterOf(head: string, map?: ColumnMap): string {
  const merits = DELIMITERS.map((delimiter) => {
    const sample = sampleOf(head, delimiter);
    const width = sample[firstFullRow(sample)]?.length ?? 0;
    const even = width > 1 ? sample.filter((cells) => cells.length === width).length : 0;
    const header = headerIn(sample, map);
    // Sentences have commas, so a lone "Passage" header rules out the delimiters that cut them.
    return (header?.parts ?? 0) * 1e6 + even * 1e3 + Math.min(width, 999);
  });
  return DELIMITERS[merits.indexOf(Math.max(...merits))]!;
}
