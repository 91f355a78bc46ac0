import type { Block, Cell, Table } from '../blocks';
import { requireFewCells } from '../refusal';
import { childOf, type Element, isOn, type Tree, valueOf } from './xml';

export type CellReader = (cell: Element) => { blocks: Block[]; isBold: boolean; properties?: Tree };

export function tableOf(table: Element, read: CellReader): Table {
  const rows: Cell[][] = [];
  const bold = new Set<Cell>();
  let cells = 0;
  for (const element of within(table, 'tr')) {
    const row = rowOf(element, rows.at(-1) ?? [], read, bold);
    if (row) rows.push(row);
    requireFewCells((cells += row?.length ?? 0));
  }
  markBoldHeaders(rows, bold);
  return { kind: 'table', rows };
}

/** Content controls and tracked insertions may wrap rows and cells. */
function* within(parent: Element, ...names: string[]): Generator<Element> {
  for (const child of parent) {
    if (names.includes(child.name)) yield child;
    else if (/^(?:sdt|sdtContent|customXml|ins|moveTo)$/.test(child.name))
      yield* within(child, ...names);
  }
}

function rowOf(
  element: Element,
  above: Cell[],
  read: CellReader,
  bold: Set<Cell>,
): Cell[] | undefined {
  const row: Cell[] = [];
  const cover = (cell: Cell, columns: string): void => {
    requireFewCells(row.length + (Number(columns) || 0));
    for (let n = 0; n < Number(columns); n++) row.push(cell);
  };
  let ofRow: Tree | undefined;
  for (const child of within(element, 'trPr', 'tc')) {
    if (child.name === 'trPr') {
      ofRow = child.whole();
      cover({ content: '' }, valueOf(ofRow, 'gridBefore') ?? '0');
      continue;
    }
    const { blocks, isBold, properties } = read(child);
    if (childOf(properties, 'cellDel')) continue;
    const continues = (merge: string): boolean =>
      (valueOf(properties, merge) ?? 'restart') !== 'restart';
    const merged = continues('vMerge') ? above[row.length] : continues('hMerge') && row.at(-1);
    const own: Cell = { content: blocks, ...(isOn(ofRow, 'tblHeader') && { header: true }) };
    if (isBold) bold.add(own);
    cover(merged || own, valueOf(properties, 'gridSpan') ?? '1');
  }
  return (childOf(ofRow, 'del') ?? isOn(ofRow, 'hidden')) ? undefined : row;
}

/** Few authors mark a header row. They make it bold, or else the first column. */
function markBoldHeaders(rows: Cell[][], bold: Set<Cell>): void {
  const grid = rows.filter((row) => new Set(row).size > 1);
  const holdsTable = ({ content }: Cell): boolean =>
    typeof content !== 'string' && content.some(({ kind }) => kind === 'table');
  if (grid.length < 2 || rows.some((row) => row.some(holdsTable))) return;
  const isBold = (cell: Cell): boolean => bold.has(cell) || cell.content.length === 0;
  const plain = grid.findIndex((row) => !row.every(isBold));
  const isGrouped = new Set(grid[0]).size < grid[0]!.length;
  const firstColumn = grid.map((row) => row[0]!);
  if (plain > 0) {
    const head = grid.slice(0, isGrouped ? 2 : 1);
    if (head.length <= plain) for (const cell of head.flat()) cell.header = true;
  } else if (plain === 0 && firstColumn.every((cell) => bold.has(cell))) {
    for (const cell of firstColumn) cell.header = true;
  }
}
