// From what is drawn to what is seen: an accent on its letter, and a shadowed word once.
import { shownIn, withPlainLetters } from '../symbols';
import { isEnglishWord } from './hyphens';
import type { Piece } from './pieces';

const ACCENTS = '´`¨ˆ˜¸ˇ˘˙˚˝¯˛^~';
const COMBINING =
  '\u0301\u0300\u0308\u0302\u0303\u0327\u030c\u0306\u0307\u030a\u030b\u0304\u0328\u0302\u0303';
/** People type the first two for an apostrophe, as in "it´s" and "l´eau". */
const LOOSE_ACCENT = /(?:(?<=\p{L}{2})`|(?<!\b\p{L})´)([aeiouıAEIOU])|[¨ˆ˜¸ˇ˘˙˚˝˛](\p{L})/gu;

/** TeX's bitmap fonts give a sign's place in the font (from 16, in T1), and not the sign. */
const TEX_SIGNS = [
  '“',
  '”',
  '„',
  '«',
  '»',
  '–',
  '—',
  '',
  '0',
  'ı',
  'j',
  'ff',
  'fi',
  'fl',
  'ffi',
  'ffl',
];
// eslint-disable-next-line no-control-regex
const TEX_PLACE = /[\x10-\x1f]/g;

/** Word leaves these as private characters, which in Symbol would be other signs. */
const WINGDINGS_BULLET = /^[\uf076\uf0a7\uf0a8\uf0d8\uf0fc](?= |$)/;

export function seen(drawn: Piece[]): Piece[] {
  const pieces: Piece[] = [];
  for (const piece of drawnOnce(drawn)) {
    const last = pieces.at(-1);
    if (last) {
      if (overprints(last, piece)) overprint(last, piece);
      else if (isDropCap(last, piece)) takeDropCap(last, piece);
      else if (isSuperior(last, piece)) shrink(piece, /\p{Lu}\p{Ll}?$/u.test(last.text.slice(-2)));
      if (!last.text) pieces.pop();
    }
    if (piece.text) pieces.push(piece);
  }
  // Fonts of mathematics have other signs in those places, and no words.
  const textFonts = new Set(
    pieces.flatMap(({ text, font }) => (/[a-z]{3} [a-z]/.test(text) ? font : [])),
  );
  for (const piece of pieces) piece.text = spelled(piece.text, textFonts.has(piece.font));
  return pieces;
}

function spelled(text: string, inTextFont: boolean): string {
  return withPlainLetters(shownIn('', text.replace(WINGDINGS_BULLET, '•')))
    .replace(TEX_PLACE, (place) => (inTextFont ? TEX_SIGNS[place.charCodeAt(0) - 16]! : place))
    .replace(LOOSE_ACCENT, (pair) => accented(pair.slice(1), pair[0]!))
    .replace(/\p{Cc}/gu, '\ufffd');
}

function accented(letter: string, accent: string): string {
  return (letter.replace('ı', 'i') + COMBINING[ACCENTS.indexOf(accent)]!).normalize();
}

/** Bold and shadows are faked by drawing text again, a little to one side. */
function drawnOnce(pieces: Piece[]): Piece[] {
  const kept = new Map<string, Piece[]>();
  return pieces.filter((piece) => {
    const { text, left, right, y, size } = piece;
    const keyOf = (step: number): string => `${Math.round(y / size) + step} ${text}`;
    const reach = Math.min(size / 5, (right - left) / 2);
    const isBehind = (other: Piece): boolean =>
      Math.abs(other.left - left) < reach && Math.abs(other.y - y) < size / 5;
    if ([0, -1, 1].some((step) => kept.get(keyOf(step))?.some(isBehind))) return false;
    kept.set(keyOf(0), [...(kept.get(keyOf(0))?.slice(-200) ?? []), piece]);
    return true;
  });
}

function overprints(last: Piece, piece: Piece): boolean {
  const { left, right, y, size } = piece;
  return left < last.right - size / 8 && right > last.left && Math.abs(y - last.y) < size * 0.4;
}

function overprint(last: Piece, piece: Piece): void {
  const [end, start] = [last.text.at(-1)!, String.fromCodePoint(piece.text.codePointAt(0)!)];
  const overlap = (last.right - piece.left) / piece.size;
  if (overlap < 1.2 && ACCENTS.includes(end) && /\p{L}/u.test(start)) {
    last.text = last.text.slice(0, -1);
    piece.spaced = last.text ? last.text.endsWith(' ') : last.spaced;
    last.text = last.text.trimEnd();
    piece.text = accented(start, end) + piece.text.slice(start.length);
  } else if (overlap < 1.2 && ACCENTS.includes(start) && /\p{L}/u.test(end)) {
    last.text = last.text.slice(0, -1) + accented(end, start);
    dropStart(piece, 1, last);
  } else if (end === 'c' && '\u20dd©○'.includes(start)) {
    // TeX draws a ring around a letter.
    last.text = `${last.text.slice(0, -1)}©`;
    dropStart(piece, 1, last);
  } else if (end === '\u0338' && piece.left >= last.left) {
    last.text = last.text.slice(0, -1);
    piece.text = (start + end).normalize() + piece.text.slice(start.length);
  } else {
    // Where each letter or word is drawn twice, a piece starts with the end of the last.
    let length = Math.min(last.text.length, piece.text.length, Math.ceil(overlap * 4));
    while (length > 0 && !last.text.endsWith(piece.text.slice(0, length))) length--;
    if (overlap < length * 1.1 && overlap > length / 6) dropStart(piece, length, last);
  }
}

function dropStart(piece: Piece, length: number, last: Piece): void {
  const rest = piece.text.slice(length);
  Object.assign(piece, { text: rest.trim(), spaced: rest.startsWith(' '), left: last.right });
}

function isDropCap({ text, size, right, y }: Piece, next: Piece): boolean {
  const isBeside = Math.abs(next.left - right) < size / 2 && y > next.y - 1 && y - next.y < size;
  return isBeside && size > next.size * 1.8 && /^["“‘]?\p{Lu}$/u.test(text);
}

function takeDropCap(capital: Piece, piece: Piece): void {
  const word = /^\p{L}*/u.exec(piece.text)![0];
  const isWord = /[AI]$/.test(capital.text) && !isEnglishWord(capital.text.slice(-1) + word);
  piece.text = capital.text + (isWord && isEnglishWord(word) ? ' ' : '') + piece.text;
  capital.text = '';
}

/** A font's own small figures stand on the baseline, and only their width gives them away. */
function isSuperior(last: Piece, { text, left, right, y, size }: Piece): boolean {
  const touches = Math.abs(left - last.right) < size / 10 && y === last.y && size === last.size;
  const width = (right - left) / size / text.length;
  return touches && /^[−-]?\d+$/.test(text) && width > 0.2 && width < 0.37;
}

function shrink(piece: Piece, isIndex: boolean): void {
  piece.y += piece.size * (isIndex ? 0.2 : -0.35);
  piece.size *= 0.65;
}
