// The dates and quantities of a sentence. They make the surest multi-choice answers: another
// figure is always of the answer's kind, and never a synonym of it.
import type { Range } from '../../encoding/tokenizer';
import { MONTHS } from '../../language/numbers';
import { STOP_WORDS } from '../../language/stop-words';
import { unitOf } from '../../language/units';
import { NUMBER_WORDS } from '../variants';

const MONTH = `(?:${MONTHS.map((name) => name[0]!.toUpperCase() + name.slice(1)).join('|')})`;
const DATE = String.raw`(?:\d\d? )?${MONTH}(?: \d\d?,)? \d{4}|\d\d?(?:st|nd|rd|th) century`;
const NUMBER = String.raw`\p{Sc}?\d+(?:[,.]\d+)*|${NUMBER_WORDS.slice(2).join('|')}`;
const AMOUNT = String.raw`(?<amount>(?:${NUMBER})(?: (?:[mb]|tr)illion)?(?: ?%| ?°(?: ?[CF])?)?)`;
/** It stands free, so that no sign, range or label ("Figure 3") is cut from it. */
const FIGURE = new RegExp(
  String.raw`(?<=^|\s)(?<!(?:\d|[<>≤≥~±×=]|\d\S* (?:to|and|or)|\b(?:Figure|Table|Section|Chapter|Step)) )` +
    String.raw`(?:${DATE}|${AMOUNT})(?! (?:(?:to|and|or|[±×]) )?\p{Sc}?\p{N})(?=[,.;:]?(?:\s|$))`,
  'gu',
);
const SAYS_WHAT_IT_IS = /\p{Sc}|[%°]|^(?:1\d|20)\d\d$/u;

/** Each comes with its unit. A number that counts nothing is left out. */
export function figuresIn(sentence: string): Range[] {
  return [...sentence.matchAll(FIGURE)].flatMap(({ 0: text, index: start, groups }) => {
    const end = start + text.length;
    if (groups!.amount === undefined || SAYS_WHAT_IT_IS.test(text)) return { start, end };
    const [next = '', word = ''] = /^ (\p{L}+)(?:\/\p{L}+)?[²³]?/u.exec(sentence.slice(end)) ?? [];
    if (word === '' || STOP_WORDS.has(word)) return [];
    return { start, end: unitOf(word) ? end + next.length : end };
  });
}
