// The kinds that a question can be of, for an author to dislike. A project stores these words, so a
// kind that is reworded here is forgotten until the next task. None holds any of the author's text.
import { CARDINALS, MONTHS, TENS } from '../../language/numbers';
import { STOP_WORDS } from '../../language/stop-words';
import type { Dislike } from '../../records/taste';
import type { Item } from '../../starter/prompts';
import { keyWords, shared } from '../variants';

type Asked = Pick<Item, 'question' | 'answer' | 'passage'>;

const anyOf = (words: readonly string[]): string => `\\b(?:${words.join('|')})\\b`;
const capitalised = (word: string): string => word[0]!.toUpperCase() + word.slice(1);
const NUMBER = new RegExp(
  `\\d|${anyOf([...CARDINALS, ...TENS, 'hundred', 'thousand', '[mb]illion', 'half', 'twice'])}`,
  'i',
);
const DATE = new RegExp(anyOf([...MONTHS.map(capitalised), '(?:1\\d|20)\\d\\ds?', 'century']));

type Patterns = Record<string, Pick<RegExp, 'test'>>;

const ANSWERS: Patterns = {
  'is a number or a date': { test: (text) => NUMBER.test(text) || DATE.test(text) },
  'is a date': DATE,
  'is a name': /^(?:the )?\p{Lu}\S*(?: (?:\p{Lu}\S*|of|the|and|de|van|von))*$/u,
  'has a name': /\p{Lu}/u,
  'is a list': /, | (?:and|or) /,
  'is code': /\w[_./=]\w|(?:^|\s)--?\p{L}|[()`]/u,
  'is yes': /^yes$/,
  'is no': /^no$/,
};
const QUESTIONS: Patterns = {
  'have a number': NUMBER,
  'have a name': / \p{Lu}/u,
  'ask for a definition':
    /^What (?:is|are) (?:an? |the )?\S+(?: \S+){0,2}\?|\b(?:called|term|means?)\b/,
  'start with a clause': /^[^,]+, (?:wh|how|is|are|do|can)/i,
};
/** Beside the stop words, these say what sort of thing "how" or "what" asks for. */
const OPENINGS = new Set('long often old far kind kinds type types year time happens'.split(' '));
const LENGTHS = { answer: [1, 2, 3, 5, 8], question: [6, 8, 10, 12, 15] };

/** Each as it reads after "questions". Of two that fit the decisions alike, the earlier is taken. */
export function kindsOf({ question, answer, passage }: Asked): string[] {
  const isYesNo = /^(yes|no)$/.test(answer);
  const words = wordsOf(question);
  const closed = words.map((word) => (STOP_WORDS.has(word) || OPENINGS.has(word) ? word : ''));
  const openings = [1, 2].map((count) => closed.slice(0, count));
  const [opening = ''] = wordsOf(answer);
  const own = keyWords(question);
  const matching = (patterns: Patterns, text: string): string[] =>
    Object.keys(patterns).filter((name) => patterns[name]!.test(text));
  const lengths = (count: number, limits: number[]): string[] =>
    limits.map(
      (limit) => `${count > limit ? 'over' : 'at most'} ${limit} word${limit > 1 ? 's' : ''}`,
    );
  return [
    ...matching(ANSWERS, answer).map((name) => `whose answer ${name}`),
    ...openings
      .filter((some) => some.every(Boolean))
      .map((some) => `that start "${some.join(' ')}"`),
    ...(shared(own, keyWords(answer)) > 0 ? ['whose answer repeats one of their words'] : []),
    ...matching(QUESTIONS, question).map((name) => `that ${name}`),
    ...(isYesNo ? [] : lengths(wordsOf(answer).length, LENGTHS.answer)).map(
      (length) => `whose answer has ${length}`,
    ),
    ...lengths(words.length, LENGTHS.question).map((length) => `of ${length}`),
    ...(!isYesNo && STOP_WORDS.has(opening) ? [`whose answer starts "${opening}"`] : []),
    ...[...new Set(closed)].filter(Boolean).map((word) => `that say "${word}"`),
    shared(own, keyWords(passage)) === own.size
      ? "that use only the passage's words"
      : 'with words of their own',
  ];
}

/** What a question's worth is multiplied by, for an author with these dislikes. */
export function likingFor(asked: Asked, dislikes: readonly Dislike[] = []): number {
  if (dislikes.length === 0) return 1;
  const kinds = kindsOf(asked);
  return Math.min(
    1,
    ...dislikes.filter(({ kind }) => kinds.includes(kind)).map(({ factor }) => factor),
  );
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]\S*(?<![.,;:?!])/gu) ?? [];
}
