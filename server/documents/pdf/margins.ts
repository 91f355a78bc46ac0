// What is printed around a page's text: line numbers, running headers and footers.
import { COPYRIGHT } from '../furniture';
import { endsSentence } from '../wording';
import { isBeside, type Line, overlap, type Piece, spanOf } from './pieces';

const PAGE_NUMBER =
  /^(?:page |p\. ?)?[-–—[( ]*(?:\d{1,4}|[ivx]{1,6})(?: ?(?:of|\/) ?\d+)?[-–—\]) ]*$/i;
const YEAR = /^(?:1[5-9]|20)\d\d$/;
/** A header or a footer has no more lines. */
const DEPTH = 3;

/** Without the numbers that count a page's lines, in a margin or between columns. */
export function withoutLineNumbers(pieces: Piece[]): Piece[] {
  const columns = new Map<string, Piece[]>();
  for (const piece of pieces.filter(({ text }) => /^\d{1,5}(?: |$)/.test(text))) {
    const isAlone = !piece.text.includes(' ');
    const left = `${isAlone ? 'left' : 'with text'} ${Math.round(piece.left)}`;
    for (const side of isAlone ? [left, `right ${Math.round(piece.right)}`] : [left]) {
      if (!columns.has(side)) columns.set(side, []);
      columns.get(side)!.push(piece);
    }
  }
  const counters = new Set(
    [...columns.values()].filter((column) => countsLines(column, pieces)).flat(),
  );
  return pieces.flatMap((piece) => {
    if (!counters.has(piece)) return piece;
    const text = piece.text.replace(/^\d+ */, '');
    return text ? { ...piece, text } : [];
  });
}

function countsLines(column: Piece[], pieces: Piece[]): boolean {
  const numbers = column.toSorted((a, b) => a.y - b.y);
  const steps = numbers
    .slice(1)
    .map(({ text }, at) => parseInt(text) - parseInt(numbers[at]!.text));
  const [first, last, step = 0] = [numbers[0]!, numbers.at(-1)!, steps[0]];
  const isSteady = steps.filter((other) => other !== step).length <= steps.length / 10;
  // Only a number that stands apart from its line may skip some.
  const isTyped = first.text.includes(' ');
  const likely = isTyped ? [1] : [1, 2, 5, 10];
  if (!likely.includes(step) || !isSteady) return false;
  if (isTyped && (numbers.length < 4 || !numbers.some(({ text }) => text.includes('.'))))
    return false;
  const [{ left, right }, own] = [spanOf(numbers), new Set(numbers)];
  // A power or a fraction is closer to its line.
  const span = { left: left - first.size / 2, right: right + first.size / 2 };
  const words = pieces.filter(
    (piece) =>
      piece.y > first.y - 2.5 * piece.size && piece.y < last.y + 1 && /\p{L}/u.test(piece.text),
  );
  if (words.some((piece) => !own.has(piece) && overlap(piece, span))) return false;
  // A list or a table may count too, but in full size, and no sentence runs on past its numbers.
  const isSmall = words.some((piece) => isBeside(first, piece) && first.size < piece.size * 0.95);
  const runsOn = words.some(({ text, y }, at) => {
    const above = words[at - 1];
    const isCut = above && y > above.y + 1 && above.text.length > 30 && !endsSentence(above.text);
    return isCut && /^(?:\d+ )*\p{Ll}/u.test(text);
  });
  return isSmall || (runsOn && numbers.length > 2 && !YEAR.test(first.text.split(' ')[0]!));
}

/** Lines side by side at the head or foot of a page. */
interface Edge {
  lines: Line[];
  text: string;
  /** Whether there is more room between it and the page's text than there is in that. */
  isApart: boolean;
  /** What it has in common with its like on other pages. */
  keys: string[];
}

/** Without page numbers, copyright lines, and what recurs with no change but the page's number. */
export function withoutMargins(pages: Line[][], bodySize: number): Line[][] {
  const edges = pages.flatMap((lines) => {
    const rows = rowsDown(lines);
    return [edgesOf(rows), edgesOf(rows.toReversed())];
  });
  const pagesWith = new Map<string, Set<number>>();
  for (const { keys, lines } of edges.flat())
    for (const key of keys)
      pagesWith.set(key, (pagesWith.get(key) ?? new Set()).add(lines[0]!.page));

  const recurs = ({ keys, lines, text }: Edge): boolean => {
    const size = Math.max(...lines.map((line) => line.size));
    const isProse = size > bodySize * 0.95 && endsSentence(text);
    const least = size > bodySize * 1.15 || isProse ? Math.max(pages.length * 0.8, 2) : 2;
    // A heading or a sentence that counts along with the pages still says something new on each.
    return (least > 2 || isProse ? keys.slice(0, 1) : keys).some(
      (key) => pagesWith.get(key)!.size >= Math.max(least, Math.min(pages.length / 3, 3)),
    );
  };
  const margins = new Set<Line>();
  for (const inwards of edges) {
    for (const [at, edge] of inwards.entries()) {
      const isNumber =
        at === 0 && edge.isApart && PAGE_NUMBER.test(edge.text) && !YEAR.test(edge.text);
      const isNotice = edge.lines.some(({ text }) => COPYRIGHT.test(text));
      if (!isNumber && !isNotice && !recurs(edge)) break;
      if (isNotice || edge.isApart)
        for (const line of inwards.slice(0, at + 1).flatMap(({ lines }) => lines))
          margins.add(line);
    }
  }
  const kept = pages.map((lines) => lines.filter((line) => !margins.has(line)));
  return kept.some((lines) => lines.length > 0) ? kept : pages;
}

function rowsDown(lines: Line[]): Line[][] {
  const rows: Line[][] = [];
  for (const line of lines.toSorted((a, b) => a.y - b.y)) {
    const row = rows.at(-1);
    if (row && line.y - row[0]!.y < line.size / 2) row.push(line);
    else rows.push([line]);
  }
  return rows.map((row) => row.sort((a, b) => a.left - b.left));
}

function edgesOf(rows: Line[][]): Edge[] {
  const room = (at: number): number | undefined =>
    rows[at + 1] && Math.abs(rows[at + 1]![0]!.y - rows[at]![0]!.y);
  return rows.slice(0, DEPTH).map((lines, at) => {
    const { y, size, page } = lines[0]!;
    const text = lines.map((line) => line.text).join(' ');
    // The header row of a long table recurs too, but is followed by its like.
    const isInTable = lines.length > 1 && rows[at + 1]?.length === lines.length;
    const least = isInTable ? Math.max(1.4 * (room(at + 1) ?? 2 * size), 1.6 * size) : 1.6 * size;
    const keys = [text];
    for (const { 0: digits, index } of text.matchAll(/(?<![\d.,])\d{1,4}(?![.,]?\d)/g)) {
      if (YEAR.test(digits)) continue;
      const [before, after] = [text.slice(0, index), text.slice(index + digits.length)];
      const offset = Number(digits) - page;
      const isQuantity = /(?<!page): $|[$£€]$/i.test(before) || /^ ?(?!of )[a-z%°]/.test(after);
      if (!isQuantity) keys.push(`${before}#${offset}${after}`);
      // The title beside a page's number may change with every section.
      const standsAlone = [lines[0]!, lines.at(-1)!].some((line) => line.text === digits);
      if (standsAlone && !isInTable) keys.push(`#${offset}`);
    }
    const isApart = (room(at) ?? Infinity) > least;
    return { lines, text, isApart, keys: keys.map((key) => `${Math.round(y / 2)} ${key}`) };
  });
}
