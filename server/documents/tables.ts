// A table as sentences.
import type { Block, Cell, Table } from './blocks';
import { requireShortTable } from './refusal';
import { endsSentence, joinedItems, unwrapped } from './wording';

/** What the first row of a table of two columns calls them, where nothing else shows it to. */
const COLUMN_NAME =
  /^(?:(?:defin|descrip|explana|func|transla|ac|loca)\w+|meaning|value|purpose|answer|example|details?|notes?|role|use|effect|result|event|type|capital)s?$/i;

/** Any block as running text. */
export function wordsOf(block: Block): string {
  switch (block.kind) {
    case 'gap':
      return '';
    case 'list':
      return joinedItems(block.items);
    case 'table':
      return joinedItems(sentencesOf(block));
    default:
      return unwrapped(block.text);
  }
}

/** The blocks, with a table that only lays out a page replaced by what it holds. */
export function unframed(blocks: Block[]): Block[] {
  return blocks.flatMap((block) => {
    if (block.kind !== 'table' || !isFrame(block)) return block;
    return [...new Set(block.rows.flat())].flatMap(({ content, start, end }): Block[] =>
      typeof content === 'string'
        ? [{ kind: 'paragraph', text: content, start, end }]
        : unframed(content),
    );
  });
}

function isFrame({ rows }: Table): boolean {
  if (rows.some((row) => row.some(({ header }) => header))) return false;
  const cells = [...new Set(rows.flat())];
  const held = cells.flatMap(({ content }) => (typeof content === 'string' ? [] : content));
  if (held.some(({ kind }) => kind === 'table' || kind === 'heading')) return true;
  const isStrip = rows.length === 1 || rows.every((row) => new Set(row).size <= 1);
  return isStrip && cells.some(({ content }) => endsSentence(textIn(content)));
}

function textIn(content: Cell['content']): string {
  return typeof content === 'string' ? unwrapped(content) : joinedWordsOf(content);
}

/** Gives a cell's text. A long one is worded once, however many places it covers. */
function cellTexts(): (cell?: Cell) => string {
  const texts = new Map<Cell, string>();
  return (cell = { content: '' }) => {
    if (typeof cell.content === 'string' && cell.content.length < 100) return textIn(cell.content);
    if (!texts.has(cell)) texts.set(cell, textIn(cell.content));
    return texts.get(cell)!;
  };
}

/** Each row as a sentence, with its cells under their headings: "Port: Leith, Depth: 9 m." */
function sentencesOf({ rows: all, caption = '' }: Table): string[] {
  const textOf = cellTexts();
  const rows = all.filter((row) => row.some(textOf));
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  const isTitle = (row: Cell[]): boolean => width > 1 && row.every((cell) => cell === row[0]);
  const top = Math.max(
    rows.findIndex((row) => !isTitle(row)),
    0,
  );
  const grid = rows.slice(top).filter((row) => !isTitle(row));
  const head = grid.slice(0, headerRows(grid, textOf));
  const names = Array.from({ length: width }, (_, at) =>
    [...new Set(head.map((row) => textOf(row[at])))].join(' ').trim().replace(/:$/, ''),
  );
  const inHead = new Set(head);
  let length = 0;
  const sentences = rows.map((row) => {
    if (isTitle(row)) return textOf(row[0]);
    if (inHead.has(row)) return '';
    const cells = row.flatMap((cell, at) => {
      const text = cell === row[at - 1] ? '' : textOf(cell);
      if (!text) return [];
      let after = at + 1;
      while (row[after] === cell) after++;
      const name =
        after === at + 1
          ? names[at]!
          : [...new Set(names.slice(at, after))].filter(Boolean).join(' and ');
      requireShortTable((length += name.length + text.length));
      return name ? `${name}: ${text}` : text;
    });
    const [first = '', ...rest] = cells;
    const isNamed = head.length === 0 && rest.length > 0 && grid.length > 1;
    return isNamed ? `${first.replace(/ ?:$/, '')}: ${rest.join(', ')}` : cells.join(', ');
  });
  return [caption, ...sentences];
}

/** The blocks of a cell or a caption as one text. */
export function joinedWordsOf(blocks: Block[]): string {
  const parts = blocks.map(wordsOf).filter(Boolean);
  return parts.length > 1 ? joinedItems(parts).replace(/\.$/, '') : (parts[0] ?? '');
}

/** How many of the first rows name the columns. */
function headerRows(rows: Cell[][], textOf: (cell?: Cell) => string): number {
  const [first, second] = rows;
  if (!first || !second) return 0;
  const marked = rows.findIndex((row) => !row.every((cell) => cell.header || !textOf(cell)));
  if (marked > 0) return marked;
  // Marks down the first column alone name the rows.
  if (marked === 0 && first[0]?.header && second[0]?.header && first.length === 2) return 0;
  if (!namesColumns(rows.slice(0, 50).map((row) => row.map(textOf)))) return 0;
  // A name over several columns has their own names below it.
  const groups = first.some((cell, at) => cell === first[at + 1] && second[at] !== second[at + 1]);
  return groups && rows.length > 2 ? 2 : 1;
}

function namesColumns([first = [], ...below]: string[][]): boolean {
  const isFigure = (text = ''): boolean => /^[^\p{L}\d]{0,3}\d/u.test(text);
  const isYear = (text = ''): boolean => /^(?:1\d|20)\d\d(?:[–/-]\d+|s)?$/.test(text);
  const figuresBelow = (at: number): boolean => below.every((row) => isFigure(row[at]));
  if (first.length < 2 || first[0]!.endsWith(':')) return false;
  if (first[0] === '') return true;
  if (first.length > 2) {
    const isDatum = (text: string, at: number): boolean =>
      isFigure(text) && figuresBelow(at) && isYear(text) === isYear(below[0]![at]);
    return !first.some(isDatum) || first.some((text, at) => !isFigure(text) && figuresBelow(at));
  }
  if (first.some(isFigure)) return false;
  // Figures in one unit are a column, and those in several are a list of facts.
  const units = new Set(below.map((row) => row[1]?.replace(/[\d.,\s−-]+/g, '')));
  return COLUMN_NAME.test(first[1]!) || figuresBelow(0) || (figuresBelow(1) && units.size === 1);
}
