// Pieces of text into lines, which a wide gap ends.
import { baseOf, textOf, withFractions } from './levels';
import { BULLET, type Line, type Piece, spanOf } from './pieces';

const MARKER = /^(?:[-–*o]|\(?(?:\d{1,2}|[a-z]|[ivx]+)[.)]|\[\d+\])$/i;

/**  A justified line seldom has wider spaces. */
const CELL_GAP = 0.9;

export function linesOf(pieces: Piece[]): Line[] {
  const rows = rowsOf(withFractions(pieces));
  const gapAt = (row: Piece[], at: number): number =>
    (row[at]!.left - spanOf(row.slice(Math.max(at - 3, 0), at)).right) /
    Math.max(row[at]!.size, row[at - 1]!.size);
  const tabsOf = (row: Piece[] = []): number[] =>
    row.flatMap(({ left }, at) => (at > 0 && gapAt(row, at) > CELL_GAP ? Math.round(left) : []));
  const tabs = rows.map(tabsOf);
  return rows.flatMap((row, index) => {
    // The widest cell of a column nearly touches the next, which starts where its neighbours do.
    const near = new Set(tabs.slice(Math.max(index - 4, 0), index + 5).flat());
    const cells: Piece[][] = [];
    for (const [at, piece] of row.entries()) {
      const isItem = at === 1 && (MARKER.test(row[0]!.text) || BULLET.test(row[0]!.text));
      const least = near.has(Math.round(piece.left)) ? 0.2 : CELL_GAP;
      if (at === 0 || (!isItem && gapAt(row, at) > least)) cells.push([]);
      cells.at(-1)!.push(piece);
    }
    return cells.map(lineOf);
  });
}

function rowsOf(pieces: Piece[]): Piece[][] {
  const rows: Piece[][] = [];
  let base: Piece | undefined;
  for (const [at, piece] of pieces.entries()) {
    const last = pieces[at - 1];
    if (base && last && continues(base, last, piece)) {
      rows.at(-1)!.push(piece);
      if (piece.size > base.size * 1.1 || isRoot(base)) base = piece;
    } else rows.push([(base = piece)]);
  }
  return rows;
}

function continues(base: Piece, last: Piece, piece: Piece): boolean {
  const em = Math.max(base.size, piece.size);
  const [drop, gap] = [(piece.y - base.y) / em, (piece.left - last.right) / em];
  if (Math.abs(drop) < 0.15) return gap > -1.5 || last.y !== piece.y;
  if (Math.abs(gap) < 0.6)
    return Math.abs(piece.y - last.y) < em * (isRoot(piece) || isRoot(last) ? 1.6 : 0.9);
  // An index starts back under its power.
  return gap < 0 ? drop > 0 && drop < 0.5 && last.y < base.y : Math.abs(drop) < 0.45;
}

function isRoot({ text }: Piece): boolean {
  return text === '√';
}

export function lineOf(pieces: Piece[]): Line {
  const base = baseOf(pieces);
  // Code and small capitals are set a little smaller than the words around them.
  const size = pieces.reduce(
    (most, { text, size }) =>
      size < base.size * 1.3 && /\p{L}/u.test(text) ? Math.max(most, size) : most,
    base.size,
  );
  return { ...base, ...spanOf(pieces), size, text: textOf(pieces), pieces };
}
