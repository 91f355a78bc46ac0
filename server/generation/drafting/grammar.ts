// The slips that a small model makes most often as it turns a statement into a question.
import type { Item } from '../../starter/prompts';

const DO_BE =
  /^(?:\w+ ){0,3}(?:do|does|did)\b(?:(?!\b(?:to|can|must|should|may|w\w+ld|will|not)\b).)* be\b/i;
const FILLERS = new Set('a an the of in on at to for its their his her s'.split(' '));

/** "Did Ann founded it?" and "Why do they be called so?" */
export function misusesDo({ question, passage, topic }: Omit<Item, 'answer'>): boolean {
  const after = wordsIn(/\bdid\b(.*)/i.exec(question)?.[1] ?? '');
  const known = new Set(wordsIn(`${passage} ${topic ?? ''}`));
  // The verb after "did" loses its ending, and so is a word that the passage lacks.
  const isCopied = after.every((word) => known.has(word) || FILLERS.has(word));
  const asksInPast = after.some((word) => /..[^e]ed$/.test(word));
  return DO_BE.test(question) || (isCopied && asksInPast && !/\bdid\b/i.test(passage));
}

/** "In what year" does not ask for a day or a century, and "When" does. */
export function fitted(question: string, answer: string): string {
  return /^(?:\S+\. )?\d+(?: [A-Z.]+)?$/.test(answer)
    ? question
    : question.replace(/^In (?:what|which) year\b/, 'When');
}

function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/\p{L}+/gu) ?? [];
}
