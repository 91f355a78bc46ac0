import { MINUS } from '../language/minus';

const IDEOGRAPH_OR_WORD = /\p{Unified_Ideograph}|[^\s\p{Unified_Ideograph}]+/gu;
const PUNCTUATION = /[\p{P}$+<=>^`|~]/gu;
const NEGATIVE = new RegExp(MINUS, 'gu');
/** Punctuation without which a number is another: 1.5, .5, 1/2, 10^6, 5-10, 1,5 and <5. */
const IN_A_NUMBER =
  /(?<=\d)(?:[./:^~\p{Pd}](?=−?\d)|,(?=\d)(?!\d{3}))|(?<!\S)(?:\.(?=\d)|[<>](?=[−$]?\d))/uy;
const ARTICLES = new Set(['a', 'an', 'the']);

/**
 * An answer's words as SQuAD's scorer sees them, but that each Chinese character is a word and a
 * number keeps its value.
 */
export function answerWords(text: string): string[] {
  const signed = text.normalize().toLowerCase().replace(NEGATIVE, '−');
  const words = signed
    .replace(PUNCTUATION, (mark, at: number) => {
      IN_A_NUMBER.lastIndex = at;
      return IN_A_NUMBER.test(signed) ? mark.replace(/[~\p{Pd}]/u, '-') : '';
    })
    .match(IDEOGRAPH_OR_WORD);
  return words?.filter((word) => !ARTICLES.has(word)) ?? [];
}

export function isExactMatch(predicted: string, answer: string): boolean {
  return answerWords(predicted).join(' ') === answerWords(answer).join(' ');
}

export function answerF1(predicted: string, answer: string): number {
  return wordF1(answerWords(predicted), answerWords(answer));
}

/** The harmonic mean of word precision and recall, from 0 to 1. */
export function wordF1(found: readonly string[], wanted: readonly string[]): number {
  if (found.length + wanted.length === 0) return 1;
  const left = [...wanted];
  for (const word of found) if (left.includes(word)) left.splice(left.indexOf(word), 1);
  return (2 * (wanted.length - left.length)) / (found.length + wanted.length);
}

/** The option with the most word overlap. None, where no option has any or the best are tied. */
export function nearestOption(predicted: string, options: readonly string[]): string | undefined {
  // Options may differ only in what the word split drops: "$2" and "2%", "A" and "the".
  const same = options.find((option) => option.trim() === predicted.trim());
  if (same !== undefined) return same;
  const overlaps = options.map((option) => answerF1(predicted, option));
  const most = Math.max(...overlaps);
  const best = options.filter((_, index) => overlaps[index] === most);
  return most > 0 && best.length === 1 ? best[0] : undefined;
}
