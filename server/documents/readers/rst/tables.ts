// The tables of reStructuredText, which are drawn in characters.
import { parse } from 'csv-parse/sync';

export interface Drawn {
  lines: string[];
  columns?: number;
  rows?: number;
}

export interface DrawnTable {
  rows: Drawn[][];
  headerRows: number;
}

export const GRID_BORDER = /^\+[-=][-=+]*\+$/;
export const SIMPLE_BORDER = /^=+(?: +=+)+$/;

/** One entry for each column of the page: a Chinese character takes two, and an accent none. */
function columnsOf(line: string): string[] {
  return Array.from(line.normalize()).flatMap((character) =>
    /[\p{sc=Han}\u3000-\u30ff\uac00-\ud7a3\uff01-\uff60]/u.test(character)
      ? [character, '']
      : character,
  );
}

export function gridTable(typed: string[]): DrawnTable {
  const lines = typed.map(columnsOf);
  const corners = new Set<number>();
  const isBorder = typed.map((line) => /\+(?:-+|=+)\+/.test(line));
  for (const line of lines.filter((_, at) => isBorder[at]))
    line.forEach(
      (sign, at) =>
        sign === '+' &&
        /[-=]/.test(`${line[at - 1] ?? ''}${line[at + 1] ?? ''}`) &&
        corners.add(at),
    );
  const edges = [...corners].sort((a, b) => a - b);
  const table: DrawnTable = { rows: [], headerRows: 0 };
  /** By their left edges, the cells that no border has closed yet. */
  const open = new Map<number, Drawn & { right: number }>();
  for (const [at, line] of lines.entries()) {
    if (isBorder[at]) {
      for (const [left, cell] of open) {
        if (line[left] === '+' && /[-=]/.test(line[left + 1] ?? '')) open.delete(left);
        else cell.rows!++;
      }
      if (typed[at]!.startsWith('+=')) table.headerRows = table.rows.length;
    } else if (isBorder[at - 1]) {
      const row: Drawn[] = [];
      const walls = edges.flatMap((edge, column) =>
        line[edge] === '|' || column === edges.length - 1 ? { edge, column } : [],
      );
      for (const [place, { edge, column }] of walls.slice(0, -1).entries()) {
        if (open.has(edge)) continue;
        const next = walls[place + 1]!;
        open.set(edge, { lines: [], columns: next.column - column, rows: 1, right: next.edge });
        row.push(open.get(edge)!);
      }
      table.rows.push(row);
    }
    for (const [left, cell] of open) cell.lines.push(line.slice(left + 1, cell.right).join(''));
  }
  return table;
}

export function simpleTable([border = '', ...lines]: string[]): DrawnTable {
  const starts = Array.from(border.matchAll(/=+/g), ({ index }) => index);
  const table: DrawnTable = { rows: [], headerRows: 0 };
  for (const [at, line] of lines.entries()) {
    if (SIMPLE_BORDER.test(line) && at < lines.length - 1) table.headerRows = table.rows.length;
    if (/^[-= ]*$/.test(line)) continue;
    // A line of dashes below a row shows which of its columns are merged.
    const below = /^-[- ]+$/.test(lines[at + 1] ?? '') ? lines[at + 1]! : border;
    const lefts = starts.filter((start) => start === 0 || below[start - 1] === ' ');
    const signs = columnsOf(line);
    const texts = lefts.map((left, place) => signs.slice(left, lefts[place + 1]).join(''));
    const above = table.rows.length > table.headerRows ? table.rows.at(-1) : undefined;
    if (above && !texts[0]!.trim()) texts.forEach((text, place) => above[place]?.lines.push(text));
    else {
      const columnOf = (left?: number): number =>
        left === undefined ? starts.length : starts.indexOf(left);
      table.rows.push(
        texts.map((text, place) => ({
          lines: [text],
          columns: columnOf(lefts[place + 1]) - columnOf(lefts[place]),
        })),
      );
    }
  }
  return table;
}

export function listTable(lines: string[], headerRows: number): DrawnTable {
  const rows: Drawn[][] = [];
  let indent = 0;
  for (const line of lines) {
    const marker = /^([*-] +)?( *)[*-](?: +|$)/.exec(line);
    if (/^[*-](?: |$)/.test(line)) rows.push([]);
    if (marker?.[1]) indent = marker[1].length;
    const opensCell = marker && (marker[1] ?? marker[2]!.length === indent);
    if (opensCell) rows.at(-1)?.push({ lines: [line.slice(indent + 2)] });
    else
      rows
        .at(-1)
        ?.at(-1)
        ?.lines.push(line.slice(indent + 2));
  }
  return { rows, headerRows };
}

export function csvTable(lines: string[], headerRows: number, delimiter: string): DrawnTable {
  const options = {
    delimiter,
    ltrim: true,
    relaxQuotes: true,
    relaxColumnCount: true,
    skipEmptyLines: true,
    skipRecordsWithError: true,
  };
  const rows = parse(lines.join('\n'), options).map((row) =>
    row.map((cell) => ({ lines: cell.split('\n') })),
  );
  return { rows, headerRows };
}
