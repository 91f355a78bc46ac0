import { conflict } from '../answering/agreement';
import { judgeOptions } from '../starter/judge';
import { type Item, OPTION_SEPARATOR, optionsPrompt } from '../starter/prompts';
import type { Starter } from '../starter/starter';
import type { Question } from './question';
import { siblingsOf } from './siblings';
import { restoreSpelling } from './spelling';
import { areVariants, holds, keyWords } from './variants';

export const DISTRACTORS = 3;
const SEARCH = { beams: 6, maxTokens: 48 };
/** How many candidates of each origin are judged. */
const MOST = { written: 7, siblings: 3 };
/** An option that the judge gives less than this is never offered. */
const LEAST_CHANCE = 0.3;

export interface Option {
  text: string;
  origin: 'model' | 'document';
  /** That it is plausible and wrong. It is 1 where nothing is judged. */
  chance: number;
}

/** Wrong options for a question, best first. There may be fewer than `DISTRACTORS`. */
export async function optionsFor(
  starter: Starter,
  item: Item,
  document: string,
  { judged }: { judged: boolean },
): Promise<Option[]> {
  const candidates = await candidatesFor(starter, item, document);
  const texts = candidates.map(({ text }) => text);
  const chances = judged ? await judgeOptions(starter, item, texts) : texts.map(() => 1);
  const ordered = candidates
    .map((option, at) => ({ ...option, chance: chances[at]! }))
    .filter(({ chance }) => chance >= LEAST_CHANCE)
    .sort((a, b) => b.chance - a.chance);
  return distinct(ordered).slice(0, DISTRACTORS);
}

/** An open question as a multi-choice one. With too few options it does not pass. */
export function withOptions(open: Question, options: readonly Option[]): Question {
  const { check } = open;
  const isShort = options.length < DISTRACTORS;
  return {
    ...open,
    format: 'multichoice',
    distractors: options.map(({ text }) => text),
    check: check && isShort ? { ...check, passed: false, fault: check.fault ?? 'options' } : check,
  };
}

/** What the model writes and what the document holds, less those that could be told wrong at a glance. */
export async function candidatesFor(
  starter: Starter,
  item: Item,
  document: string,
): Promise<Omit<Option, 'chance'>[]> {
  const { tokenizer } = starter;
  const [outputs = []] = await starter.write([optionsPrompt(item)], SEARCH);
  const written = outputs.flatMap(({ tokens }) =>
    tokenizer
      .decode(tokens)
      .split(OPTION_SEPARATOR)
      // The last one of an output that ran out of room is cut short.
      .slice(0, tokens.at(-1) === tokenizer.endId ? undefined : -1)
      .map((text) => restoreSpelling(text.trim(), item.passage, tokenizer)),
  );
  const usable = (texts: string[], origin: Option['origin']): Omit<Option, 'chance'>[] =>
    distinct(texts.filter((text) => canStandBeside(item, text)).map((text) => ({ text, origin })));
  const siblings = usable(siblingsOf(item.answer, document), 'document').slice(0, MOST.siblings);
  const own = usable(written, 'model').filter(({ text }) =>
    siblings.every((sibling) => sibling.text !== text),
  );
  return [...own.slice(0, MOST.written), ...siblings];
}

/** An option is no synonym of the answer, and is so like it in form that the answer does not stand out. */
export function canStandBeside(
  { question, answer }: Pick<Item, 'question' | 'answer'>,
  option: string,
): boolean {
  const [own, theirs] = [answer, option].map((text) => text.split(/\s+/).length) as [
    number,
    number,
  ];
  const alike = (pattern: RegExp): boolean => pattern.test(answer) === pattern.test(option);
  return (
    keyWords(option).size > 0 &&
    !meanTheSame(option, answer) &&
    !holds(question, option) &&
    Math.abs(own - theirs) <= Math.max(1, 0.5 * Math.max(own, theirs)) &&
    alike(/\d/) &&
    alike(/^(?:the |an? )?\p{Lu}/u)
  );
}

function distinct<Each extends { text: string }>(options: readonly Each[]): Each[] {
  const chosen: Each[] = [];
  for (const option of options) {
    if (!chosen.some(({ text }) => meanTheSame(text, option.text))) chosen.push(option);
  }
  return chosen;
}

function meanTheSame(a: string, b: string): boolean {
  if (abbreviates(a, b) || abbreviates(b, a)) return true;
  return areVariants(keyWords(a), keyWords(b)) && !conflict(a, b);
}

/** "U.N." and "United Nations". */
function abbreviates(short: string, long: string): boolean {
  const letters = short.replace(/^the |\./gi, '');
  const initials = long.replace(/^the /i, '').match(/(?<!\p{L})(?!(?:of|and|the)\b)\p{L}/gu) ?? [];
  return initials.length > 1 && initials.join('').toUpperCase() === letters;
}
