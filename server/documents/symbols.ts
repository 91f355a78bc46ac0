import { codePoint } from 'dingbat-to-unicode';

/** Where Windows puts the 256 signs of a symbol font, among Unicode's private characters. */
const PRIVATE = /[\uf020-\uf0ff]/g;

/**
 * What a font shows for a text: in Symbol, "m" is μ. Private characters in any other font are
 * Symbol's too, since that is where they are pasted from.
 */
export function shownIn(font: string, text: string): string {
  const isSymbolic = /^(?:symbol|wingdings(?: [23])?|webdings)$/i.test(font);
  return text.replace(
    isSymbolic ? /[!-\xff\uf020-\uf0ff]/g : PRIVATE,
    (sign) => codePoint(isSymbolic ? font : 'Symbol', sign.charCodeAt(0) & 0xff)?.string ?? sign,
  );
}

/** Formulas are set in italic letters of their own, which no reader types or searches for. */
export function withPlainLetters(text: string): string {
  return text.replace(/[\u{1d400}-\u{1d7ff}ℎ]/gu, (letter) => letter.normalize('NFKC'));
}
