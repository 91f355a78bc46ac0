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
const WORD = /^(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}]/u;

function splitsAWord(text: string, at: number): boolean {
  // The 5 of 3.5 is part of a number, and so is its 3.
  const around = [text.slice(Math.max(at - 2, 0), at + 1), text.slice(Math.max(at - 1, 0), at + 2)];
  if (around.some((three) => /^\d[.,]\d$/.test(three))) return true;
  return WORD.test(text.charAt(at - 1)) && WORD.test(text.charAt(at));
}

/** Evens out case, quotes and kinds of space, and keeps every offset. */
function folded(text: string): string {
  return text
    .replaceAll('İ', 'i')
    .toLowerCase()
    .replace(/[^\S ]/g, ' ')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"');
}

/**
 * Where the answer stands in the passage: as written if possible, and nearest to `near`. Part of a
 * word ("cat" in "education") counts only with `insideWords`, when the row insists on a span.
 */
export function findSpan(
  passage: string,
  answer: string,
  { near = 0, insideWords = false }: { near?: number; insideWords?: boolean },
): Span | undefined {
  const nearest = (within: string, sought: string, wholeWords: boolean): number | undefined => {
    let best: number | undefined;
    for (let at = within.indexOf(sought); at >= 0; at = within.indexOf(sought, at + 1)) {
      if (wholeWords && (splitsAWord(within, at) || splitsAWord(within, at + sought.length)))
        continue;
      if (best === undefined || Math.abs(at - near) < Math.abs(best - near)) best = at;
      if (at >= near) break;
    }
    return best;
  };
  const start =
    nearest(passage, answer, true) ??
    nearest(folded(passage), folded(answer), true) ??
    (insideWords ? nearest(passage, answer, false) : undefined);
  return start === undefined
    ? undefined
    : { start, text: passage.slice(start, start + answer.length) };
}
