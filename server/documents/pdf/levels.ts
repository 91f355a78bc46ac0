// What is raised, lowered, stacked or under a root in a line, as plain text.
import { fraction, type Part, root, textOfParts } from '../formulas';
import { BULLET, middleOf, type Piece, spanOf } from './pieces';

/** The most pieces under a root, or in half of a fraction. */
const LONGEST_TERM = 60;

/** The piece that gives a line its baseline. */
export function baseOf(pieces: Piece[]): Piece {
  const weight = ({ text, size }: Piece): number =>
    text === '√' ? 0 : Math.min(text.length, 40) * size ** 6;
  return pieces.reduce((best, piece) => (weight(piece) > weight(best) ? piece : best));
}

export function textOf(pieces: Piece[]): string {
  const base = baseOf(pieces);
  const parts: Part[] = [];
  let edge = pieces[0]!.left;
  for (let at = 0; at < pieces.length; at++) {
    const piece = pieces[at]!;
    const covered = piece.covers
      ? takenFrom(pieces, at + 1, 1, ({ right }) => right < piece.covers! + 1)
      : [];
    const part: Part =
      covered.length > 0
        ? { text: piece.text.slice(0, -1) + root('', textOf(covered)), shape: 'scripted' }
        : partOf(piece, pieces[at - 1], base);
    // The little room around a power or a fraction is no space.
    const isTight =
      covered.length === 0 && [part, parts.at(-1)].some((side) => side?.position ?? side?.shape);
    const gap = (piece.left - edge) / base.size;
    if (at > 0 && (gap > 0.19 || (!isTight && (piece.spaced || gap < -1.5))))
      parts.push({ text: ' ' });
    parts.push(part);
    edge = spanOf([piece, ...covered]).right;
    at += covered.length;
  }
  return textOfParts(parts).trim();
}

function partOf(
  { text, y, size, isFraction }: Piece,
  before: Piece | undefined,
  base: Piece,
): Part {
  if (isFraction) return { text, shape: 'fraction' };
  const [rise, isSmall] = [(base.y - y) / base.size, size < base.size * 0.95];
  if (isSmall && rise < -0.08) return { text, position: 'lowered' };
  if (rise < (isSmall ? 0.15 : 0.25) || text.endsWith('√')) return { text };
  if (before && /^[◦∘]$/.test(text)) return { text: '°' };
  // Letters in a font of their own are a formula's, and take no citation mark.
  const isVariable = before && before.font !== base.font && /^\p{L}{1,3}$/u.test(before.text);
  if (isVariable && /^\d$/.test(text)) return { text: `^${text}` };
  return BULLET.test(text) ? { text } : { text, position: 'raised' };
}

/** With each fraction as one piece. It is drawn top half first, and its halves are centred. */
export function withFractions(pieces: Piece[]): Piece[] {
  const done: Piece[] = [];
  for (let at = 0; at < pieces.length; at++) {
    const found = fractionAt(pieces, at, done);
    if (found) done.length -= found.top;
    done.push(found?.piece ?? pieces[at]!);
    if (found) at += found.bottom - 1;
  }
  return done;
}

/** The fraction whose lower half starts at a place, and how many pieces each half has. */
function fractionAt(
  pieces: Piece[],
  at: number,
  done: Piece[],
): { piece: Piece; top: number; bottom: number } | undefined {
  const [upper, lower] = [done.at(-1), pieces[at]!];
  const drop = upper ? (lower.y - upper.y) / lower.size : 0;
  if (!upper || drop < 0.7 || drop > 2.2 || lower.left > upper.right - 1) return undefined;
  const [bar, slack] = [(upper.y + lower.y) / 2, lower.size / 3];
  const top = takenFrom(
    done,
    done.length - 1,
    -1,
    (piece, next) =>
      piece.y < bar - slack / 2 &&
      piece.y > bar - 6 * slack &&
      next.left - piece.right < 2 * slack &&
      piece.left <= next.left,
  ).reverse();
  const reach = 2 * middleOf(spanOf(top)) - lower.left;
  const bottom = takenFrom(
    pieces,
    at,
    1,
    // The next line of a justified text ends where a fraction at the end of this one does.
    ({ left, right, y }, last) =>
      left > lower.left - slack && right < reach + slack && y > bar - slack && right >= last.right,
  );
  if (bottom.length === 0 || spanOf(bottom).right < reach - slack) return undefined;

  const span = spanOf([...top, ...bottom]);
  const [before, after] = [done.at(-1 - top.length), pieces[at + bottom.length]];
  const [gapBefore, gapAfter] = [
    span.left - (before?.right ?? NaN),
    (after?.left ?? NaN) - span.right,
  ];
  const standsBy = (side: Piece | undefined, gap: number): side is Piece =>
    !!side &&
    gap > -1 &&
    gap < side.size * 0.9 &&
    Math.abs(side.y - bar) < side.size * 0.3 &&
    // A cell of two lines is centred too, but is in words, and its lines are closer.
    (lower.size < side.size * 0.9 ||
      (drop > 1.25 && (/[=≈+−×]/.test(side.text) || !/\p{L}{3}/u.test(lower.text))));
  const side = standsBy(before, gapBefore) ? before : standsBy(after, gapAfter) ? after : undefined;
  // A power over an index touches its letter, and an isotope's numbers touch their element.
  const isScripts =
    (side === before && /[\p{L})]$/u.test(before?.text ?? '') && gapBefore < lower.size / 10) ||
    (/^\p{Lu}/u.test(after?.text ?? '') && Math.abs(gapAfter) < lower.size / 10);
  if (!side || isScripts) return undefined;
  const text = fraction(textOf(top), textOf(bottom));
  const piece = { ...side, ...span, text, isFraction: true, covers: undefined };
  return { piece, top: top.length, bottom: bottom.length };
}

/** The pieces from a place onwards or backwards, for as long as each fits the one taken before. */
function takenFrom(
  pieces: Piece[],
  from: number,
  step: 1 | -1,
  fits: (piece: Piece, last: Piece) => boolean,
): Piece[] {
  const taken: Piece[] = [];
  for (let piece = pieces[from]; piece && taken.length < LONGEST_TERM;) {
    if (!fits(piece, taken.at(-1) ?? piece)) break;
    piece = pieces[from + step * taken.push(piece)];
  }
  return taken;
}
