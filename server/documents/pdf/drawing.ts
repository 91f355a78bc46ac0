// What a page's drawing shows, and PDF.js leaves out of its text.
import { getResolvedPDFJS } from 'unpdf';
import type { PDFPageProxy } from 'unpdf/pdfjs';
import { type Piece, usual } from './pieces';

export type Matrix = [number, number, number, number, number, number];

/** A glyph, or a number that moves the next one. */
type Shown = { unicode: string; width: number } | number | null;

/** Enough letters before a hyphen to find its place by. */
const CONTEXT = 12;

// PDF.js needs this to draw a font, and Node has it from version 21.
(ArrayBuffer.prototype as { transferToFixedLength?: unknown }).transferToFixedLength ??= function (
  this: ArrayBuffer,
  length: number,
): ArrayBuffer {
  return this.slice(0, length);
};

/** Drawing is slow, so it is kept for pages that have a root, or that lack any hyphen. */
export async function completeFromDrawing(page: PDFPageProxy, pieces: Piece[]): Promise<void> {
  const signs = pieces.filter(({ text }) => text.endsWith('√'));
  const font = usual(pieces, (piece) => piece.font);
  const hasHyphen = pieces.some((piece) => piece.font === font && piece.text.includes('-'));
  if (pieces.length === 0 || (hasHyphen && signs.length === 0)) return;

  const { AnnotationMode, OPS, Util } = await getResolvedPDFJS();
  const drawing = await page.getOperatorList({ annotationMode: AnnotationMode.DISABLE });
  const [saved, shown]: [Matrix[], Shown[][]] = [[], []];
  let matrix: Matrix = [1, 0, 0, 1, 0, 0];
  for (const [at, operator] of drawing.fnArray.entries()) {
    const operands = drawing.argsArray[at] as unknown[];
    if (operator === OPS.save) saved.push(matrix);
    if (operator === OPS.restore) matrix = saved.pop() ?? matrix;
    if (operator === OPS.transform) matrix = Util.transform(matrix, operands) as Matrix;
    if (operator === OPS.showText) shown.push(operands[0] as Shown[]);
    if (operator === OPS.constructPath && operands[2]) {
      const box = [Infinity, Infinity, -Infinity, -Infinity];
      Util.axialAlignedBoundingBox(operands[2], matrix, box);
      for (const sign of signs) measureRoot(sign, box);
    }
  }
  restoreHyphens(shown, pieces);
}

/** Only the length of its bar tells √(x + 1) from √x + 1. */
function measureRoot(sign: Piece, [left = 0, bottom = 0, right = 0, top = 0]: number[]): void {
  const rise = (top + sign.y) / sign.size;
  const isBar = top - bottom < 2 && rise > -0.3 && rise < 1.2;
  if (isBar && Math.abs(left - sign.right) < sign.size / 4) sign.covers ??= right;
}

/** Some fonts call their hyphen a soft one, which PDF.js drops: "3-4" would be "34". */
function restoreHyphens(shown: Shown[][], pieces: Piece[]): void {
  const hyphens: { before: string; leads: boolean }[] = [];
  let [before, last] = ['', ''];
  for (const glyphs of shown) {
    for (const [at, glyph] of glyphs.entries()) {
      if (!glyph || typeof glyph === 'number') continue;
      if (glyph.unicode !== '\u00ad')
        before = (before + glyph.unicode.normalize('NFKC').trim()).slice(-CONTEXT);
      else if (glyph.width > 0)
        hyphens.push({ before, leads: last === ' ' || (at === 0 && glyphs.length > 1) });
      last = glyph.unicode;
    }
  }
  if (hyphens.length === 0) return;

  const letters = pieces.flatMap((piece, index) =>
    Array.from(piece.text.matchAll(/\S/gu)).flatMap(({ 0: letter, index: at }) =>
      letter
        .normalize('NFKC')
        .split('')
        .map((unit) => ({ unit, index, at, end: at + letter.length })),
    ),
  );
  const text = letters.map(({ unit }) => unit).join('');
  let from = 0;
  const places = hyphens.flatMap(({ before, leads }) => {
    const found = text.indexOf(before, from);
    if (found < 0) return [];
    from = found + (before.length < CONTEXT ? 0 : 1);
    const letter = letters[found + before.length - (leads ? 0 : 1)];
    return letter ? { ...letter, leads } : [];
  });
  for (const { index, at, end, leads } of places.reverse()) {
    const [piece, next] = [pieces[index]!, pieces[index + 1]];
    const place = leads ? at : end;
    if (place === piece.text.length) {
      piece.right += piece.size / 3;
      if (next) next.spaced = next.left - piece.right > piece.size / 8;
    }
    piece.text = `${piece.text.slice(0, place)}-${piece.text.slice(place)}`;
  }
}
