import { MINUS } from './minus';

export interface Span {
  /** The passage's own characters. */
  text: string;
  start: number;
}

export function utf16Offset(text: string, codePoints: number): number {
  if (!/[\ud800-\udbff]/.test(text)) return codePoints;
  return Array.from(text).slice(0, codePoints).join('').length;
}

export function codePointOffset(text: string, utf16: number): number {
  return utf16 - (text.slice(0, utf16).match(/[\ud800-\udbff][\udc00-\udfff]/g)?.length ?? 0);
}

/** Letters and digits of scripts that put spaces between words. */
const WORD = /^(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}\p{N}]/u;
/** A number with all that sets its value: -18, <5, 3.5, 5,000, 1 1/2, 10^6, 10⁻³, 4 million. */
const QUANTITY = new RegExp(
  [
    String.raw`(?:(?<![^\s(])[<>≤≥±√]=?\p{Sc}?)?(?:${MINUS}\p{Sc}?)?(?:(?<![^\s(\-−])\.)?`,
    // A fraction, but not a date: 1861 stands whole in 12/05/1861.
    String.raw`(?:(?<!/)(?:\d+ )?\d{1,3}[/⁄]\d{1,3}(?![\d/])|\p{N}+)`,
    String.raw`(?:(?:[.,:⁻]|\^[\-−]?| ?× ?| (?=[¼-¾⅐-⅞]))\p{N}+)*`,
    String.raw`(?: (?:hundred|thousand|[mb]illion|trillion)\b)*`,
  ].join(''),
  'gu',
);

/** Tells whether an offset lies inside a word or a quantity. */
function splitterOf(text: string): (at: number) => boolean {
  const inside = new Set<number>();
  for (const { 0: quantity, index } of text.matchAll(QUANTITY)) {
    for (let at = index + 1; at < index + quantity.length; at++) inside.add(at);
  }
  return (at) => inside.has(at) || (WORD.test(text.charAt(at - 1)) && WORD.test(text.charAt(at)));
}

/** Evens out case, quotes, dashes and kinds of space, and keeps every offset. */
function folded(text: string): string {
  return text
    .replaceAll('İ', 'i')
    .toLowerCase()
    .replace(/[^\S ]/g, ' ')
    .replace(/[‐‑‒–−]/g, '-')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"');
}

function nearest(
  within: string,
  sought: string,
  near: number,
  splits: (at: number) => boolean = () => false,
): number | undefined {
  if (sought === '') return undefined;
  let best: number | undefined;
  for (let at = within.indexOf(sought); at >= 0; at = within.indexOf(sought, at + 1)) {
    if (splits(at) || splits(at + sought.length)) continue;
    if (best === undefined || Math.abs(at - near) < Math.abs(best - near)) best = at;
    if (at >= near) break;
  }
  return best;
}

/**
 * Where the answer stands as whole words and whole quantities, so that "18" is not found in "-18":
 * as written if possible, or else in any letter case, and nearest to `near`.
 */
export function findAnswer(
  passage: string,
  answer: string,
  near = 0,
): { start: number; end: number } | undefined {
  const splits = splitterOf(passage);
  const start =
    nearest(passage, answer, near, splits) ??
    nearest(folded(passage), folded(answer), near, splits);
  return start === undefined ? undefined : { start, end: start + answer.length };
}

/**
 * A row's span. Part of a word ("cat" in "education") or of a quantity counts only with
 * `insideWords`, when the row insists on a span.
 */
export function findSpan(
  passage: string,
  answer: string,
  { near = 0, insideWords = false }: { near?: number; insideWords?: boolean },
): Span | undefined {
  const start =
    findAnswer(passage, answer, near)?.start ??
    (insideWords ? nearest(passage, answer, near) : undefined);
  return start === undefined
    ? undefined
    : { start, text: passage.slice(start, start + answer.length) };
}
