// A PDF has no tables, only text that stands in columns. It is drawn a cell at a time.
import type { Cell, Table } from '../blocks';
import type { Unwrapper } from './hyphens';
import { isProse } from './order';
import { type Line, middleOf, overlap, type Span, spanOf } from './pieces';

/** The lines of one cell. */
interface Box extends Span {
  lines: Line[];
}

interface Row {
  boxes: Box[];
  /** Its place among the lines. */
  from: number;
  to: number;
}

/** A cell with more lines is a column of the page. */
const TALLEST_CELL = 15;

/** The lines, with each table in place of its own. */
export function withTables(lines: Line[], unwrapper: Unwrapper): (Line | Table)[] {
  const flow: (Line | Table)[][] = [];
  let done = 0;
  for (const rows of groupsOf(rowsIn(lines), lines)) {
    const grid = rows.length > 1 ? rows.map(({ boxes }) => boxes) : transposed(rows[0]!.boxes);
    const table = tableOf(grid, unwrapper);
    if (!table) continue;
    flow.push(lines.slice(done, rows[0]!.from), [table]);
    done = rows.at(-1)!.to;
  }
  return [...flow, lines.slice(done)].flat();
}

function boxOf(lines: Line[]): Box {
  return { lines, ...spanOf(lines) };
}

function rowsIn(lines: Line[]): Row[] {
  const drop = (at: number): number =>
    lines[at] && lines[at].page === lines[at - 1]?.page
      ? (lines[at].y - lines[at - 1]!.y) / lines[at].size
      : NaN;
  const stepsRight = (at: number): boolean =>
    drop(at) < 0.7 && drop(at) > -1.4 * TALLEST_CELL && lines[at]!.left >= lines[at - 1]!.right;
  const wraps = (at: number): boolean =>
    drop(at) > 0.7 && drop(at) < 2.2 && overlap(lines[at]!, lines[at - 1]!);
  // Text that has a row of cells under it is a column of the page, and no tall cell.
  const opensColumn = (at: number): boolean => {
    if (!(drop(at) < -3)) return false;
    let end = at + 1;
    while (wraps(end)) end++;
    const text = lines.slice(at, end - 1);
    return isProse(text) && stepsRight(end) && overlap(spanOf(text), lines[end]!);
  };
  const rows: Row[] = [];
  for (let at = 1; at < lines.length; at++) {
    if (!stepsRight(at) || opensColumn(at)) continue;
    const [second, boxes] = [at, [] as Box[]];
    while (stepsRight(at)) {
      const [start, wall] = [at, boxes.at(-1)?.right ?? lines[at - 1]!.right];
      do at++;
      while (wraps(at) && lines[at]!.left >= wall);
      boxes.push(boxOf(lines.slice(start, at)));
    }
    // The first cell starts level with the others, or as far above them as it ends below.
    const { y, size } = lines[second - 1]!;
    const bottom = Math.max(...boxes.map((box) => box.lines.at(-1)!.y));
    const top = Math.min(...boxes.map((box) => box.lines[0]!.y)) - Math.max(y - bottom, 0);
    const isCentred = top > y - size / 2 ? y - top > size / 4 : true;
    let from = second - 1;
    const isInCell = (line: Line): boolean =>
      line.right <= boxes[0]!.left && line.y > top - size / 2;
    while (isCentred && from > (rows.at(-1)?.to ?? 0) && wraps(from) && isInCell(lines[from - 1]!))
      from--;
    const row = { boxes: [boxOf(lines.slice(from, second)), ...boxes], from, to: at };
    const last = rows.at(-1);
    const isSameRow =
      last?.to === from &&
      lines[from]!.page === lines[from - 1]!.page &&
      Math.abs(last.boxes[0]!.lines[0]!.y - boxes[0]!.lines[0]!.y) < size / 4;
    if (last && isSameRow) rows[rows.length - 1] = mended(last, row);
    else rows.push(row);
  }
  return rows;
}

/** The wide spaces of a narrow, justified cell look like the ends of cells, until it wraps. */
function mended(start: Row, rest: Row): Row {
  const [wrapped, ...others] = rest.boxes as [Box, ...Box[]];
  const whole = start.boxes.filter(
    ({ right }) => right < wrapped.left - 2 * wrapped.lines[0]!.size,
  );
  const words = start.boxes.slice(whole.length).flatMap(({ lines }) => lines);
  return {
    ...rest,
    boxes: [...whole, boxOf([...words, ...wrapped.lines]), ...others],
    from: start.from,
  };
}

/** Rows that follow each other closely, or across a page's end. One may have a single cell. */
function groupsOf(rows: Row[], lines: Line[]): Row[][] {
  const groups: Row[][] = [];
  for (const row of rows) {
    const group = groups.at(-1);
    const last = group?.at(-1);
    const between = last && row.from - last.to <= 2 ? lines.slice(last.to, row.from) : undefined;
    if (!group || !last || !between || !follows(group, between, row)) groups.push([row]);
    else {
      for (const line of between) group.push({ ...row, boxes: [boxOf([line])] });
      group.push(row);
    }
  }
  return groups;
}

function follows(group: Row[], between: Line[], row: Row): boolean {
  const last = group.at(-1)!;
  const above = last.boxes.map(({ lines }) => lines.at(-1)!).reduce((a, b) => (b.y > a.y ? b : a));
  const below = row.boxes.map(({ lines }) => lines[0]!).reduce((a, b) => (b.y < a.y ? b : a));
  const linesUp =
    last.boxes.length === row.boxes.length &&
    last.boxes.every((box, at) => row.boxes.every((other, n) => n === at || !overlap(box, other)));
  if (Math.abs(above.size - below.size) > above.size / (linesUp && row.boxes.length > 2 ? 3 : 8))
    return false;
  if (above.page !== below.page) return linesUp && between.length === 0;
  const isCell = (line: Line): boolean =>
    linesUp && !/[.:]$/.test(line.text) && row.boxes.filter((box) => overlap(box, line)).length < 2;
  const drop = (below.y - above.y) / below.size;
  // A numbered heading after a table has cells too, but more room above it than the rows have.
  const before = group.at(-2)?.boxes[0]!.lines.at(-1);
  const pitch = before?.page === above.page ? (above.y - before.y) / above.size : Infinity;
  const most = linesUp ? 3.6 : Math.min(3.2, pitch * 1.4);
  return between.every(isCell) && drop > 0 && drop < most * (between.length + 1);
}

/** A table that is drawn a column at a time looks like one tall row. */
function transposed(columns: Box[]): Box[][] {
  const { lines } = columns[0]!;
  const isLevel = (column: Box): boolean =>
    column.lines.length === lines.length &&
    column.lines.every(({ y }, at) => Math.abs(y - lines[at]!.y) < 1);
  if (!columns.every(isLevel) || columns.some((column) => isProse(column.lines))) return [];
  return lines.map((_, at) => columns.map((column) => boxOf([column.lines[at]!])));
}

function tableOf(grid: Box[][], unwrapper: Unwrapper): Table | undefined {
  const columns = columnsOf(grid);
  if (!columns) return undefined;
  const textOf = (lines: Line[]): string =>
    lines
      .map(({ text }, at) => unwrapper.ended(text, lines[at + 1]?.text ?? ''))
      .join('')
      .trim();
  const rows: Line[][][] = [];
  for (const boxes of grid) {
    const row = columns.map((): Line[] => []);
    for (const box of boxes) {
      const lines = [...box.lines];
      for (const at of placesOf(box, columns, rows.length === 0 ? boxes : []))
        row[at] = row[at]!.length > 0 ? [...row[at]!, ...lines] : lines;
    }
    const above = rows.at(-1);
    const isRest =
      row[0]!.length === 0 && boxes.every(({ lines }) => /^\p{Ll}/u.test(lines[0]!.text));
    const isHeaderAgain = rows[0]?.every((lines, at) => textOf(lines) === textOf(row[at]!));
    // Wrapped cells may be drawn a line of each at a time.
    if (above && isRest && rows.length > 1) row.forEach((lines, at) => above[at]!.push(...lines));
    else if (!isHeaderAgain) rows.push(row);
  }
  return { kind: 'table', rows: cellsOf(rows, textOf) };
}

/** A first row in a font of its own is a header. */
function cellsOf(rows: Line[][][], textOf: (lines: Line[]) => string): Cell[][] {
  const [first = [], second = []] = rows;
  const fonts = new Set(first.flat().map(({ font }) => font));
  const isSetOff = fonts.size === 1 && second.flat().some(({ font }) => !fonts.has(font));
  return rows.map((row) => {
    const header = row === first && isSetOff && new Set(row).size === row.length;
    const cells = new Map(row.map((lines) => [lines, { content: textOf(lines), header }]));
    return row.map((lines) => cells.get(lines)!);
  });
}

/** The columns of the fullest rows, unless they are only the wide spaces of justified lines. */
function columnsOf(grid: Box[][]): Box[] | undefined {
  if (grid.length < 2 || grid.flat().some(({ lines }) => lines.length > TALLEST_CELL))
    return undefined;
  const width = grid.reduce((most, row) => Math.max(most, row.length), 0);
  const full = grid.filter((row) => row.length === width);
  const columns = full[0]!.map((_, at) => boxOf(full.flatMap((row) => row[at]!.lines)));
  if (columns.some((column, at) => at > 0 && column.left < columns[at - 1]!.right))
    return undefined;
  const { size } = columns[0]!.lines[0]!;
  const isWide = columns.every(
    (column, at) => at === 0 || column.left - columns[at - 1]!.right > 2 * size,
  );
  const linesUp = (a: Box, b: Box): boolean =>
    [a.left - b.left, a.right - b.right, middleOf(a) - middleOf(b)].some(
      (offset) => Math.abs(offset) < size / 20,
    );
  const others = grid
    .filter((row) => row !== full[0])
    .slice(0, 5)
    .flat();
  const isAligned = full[0]!.every((box) => others.some((other) => linesUp(box, other)));
  const sharesLeft =
    width > 2 || others.some(({ left }) => Math.abs(left - full[0]![1]!.left) < 0.5);
  const isLong = full[0]!.some(({ lines }) => lines[0]!.text.split(' ').length > 3);
  return (isWide && full.length > 1) || full.length > 2 || (isAligned && (sharesLeft || !isLong))
    ? columns
    : undefined;
}

/** The columns that a cell covers. In the first row, one name may be centred over several. */
function placesOf(box: Box, columns: Box[], firstRow: Box[]): number[] {
  const covered = columns.flatMap((column, at) => (overlap(column, box) ? at : []));
  if (covered.length > 1) return covered;
  const offsets = columns.map((column) => Math.abs(middleOf(column) - middleOf(box)));
  const nearest = covered[0] ?? offsets.indexOf(Math.min(...offsets));
  const isFree = (at: number): boolean =>
    !!columns[at] && firstRow.every((other) => other === box || !overlap(other, columns[at]!));
  const partner = nearest + (middleOf(box) > middleOf(columns[nearest]!) ? 1 : -1);
  if (firstRow.length === 0 || firstRow.length === columns.length || !isFree(partner))
    return [nearest];
  const between = (middleOf(columns[nearest]!) + middleOf(columns[partner]!)) / 2;
  return Math.abs(between - middleOf(box)) < offsets[nearest]! ? [nearest, partner] : [nearest];
}
