import { conflict } from '../answering/check/agreement';
import { restoreSpelling } from '../decoding/spelling';
import type { Question } from '../records/question';
import { judgeOptions } from '../starter/judge';
import { type Item, OPTION_SEPARATOR, optionsPrompt } from '../starter/prompts';
import type { Starter } from '../starter/starter';
import { siblingsOf } from './siblings';
import { areVariants, holds, isNumeric, keyWords, shared } from './variants';
import { type OptionTraits, worthOfOption } from './ranking/worth';

export const DISTRACTORS = 3;
const SEARCH = { beams: 8, maxTokens: 16 };
/** The most candidates that are judged, and the most of them that the model did not write. */
const MOST = { judged: 5, siblings: 3 };
/** What stands for the model's log-probability of a sibling that it did not write. */
const UNWRITTEN = -8;
/** An option that is worth less than this is never offered. */
const LEAST_CHANCE = 0.2;
/** "tin tin", "resign and resign". */
const STUTTERS = /\b(?!the|and)(\p{L}{3,})\b.*\b\1\b/iu;

export interface Option {
  text: string;
  /** That it is plausible and wrong. */
  chance: number;
}

/** Wrong options for a question, best first. There may be fewer than `DISTRACTORS`. */
export async function optionsFor(
  drafter: Starter,
  item: Item,
  document: string,
  { judge }: { judge?: Starter },
): Promise<Option[]> {
  const candidates = (await candidatesFor(drafter, item, document)).slice(0, MOST.judged);
  const texts = candidates.map(({ text }) => text);
  const verdicts = judge ? await judgeOptions(judge, item, texts) : [];
  return candidates
    .map(({ text, traits }, at) => ({ text, chance: worthOfOption(traits, verdicts[at]) }))
    .filter(({ chance }) => chance >= LEAST_CHANCE)
    .sort((a, b) => b.chance - a.chance)
    .slice(0, DISTRACTORS);
}

/** An open question as a multi-choice one. */
export function withOptions(open: Question, options: readonly Option[]): Question {
  const distractors = options.map(({ text }) => text);
  return markedIfShort({ ...open, format: 'multichoice', distractors });
}

/** With too few options, a multi-choice question does not pass. */
export function markedIfShort(question: Question): Question {
  const { format, distractors, check } = question;
  if (!check || format !== 'multichoice' || distractors.length >= DISTRACTORS) return question;
  return { ...question, check: { ...check, passed: false, fault: check.fault ?? 'options' } };
}

/** What the model writes and what the document holds: the distinct ones, most promising first. */
export async function candidatesFor(
  starter: Starter,
  item: Item,
  document: string,
): Promise<{ text: string; traits: OptionTraits }[]> {
  const { tokenizer } = starter;
  // Each beam stops after one option. Whole lists would mostly differ in their last words.
  const stopId = tokenizer.encode(OPTION_SEPARATOR).at(-1);
  const [outputs = []] = await starter.write([optionsPrompt(item)], { ...SEARCH, stopId });
  const written = outputs
    .filter(({ tokens }) => [stopId, tokenizer.endId].includes(tokens.at(-1)))
    .map(({ tokens, score }) => ({
      text: restoreSpelling(tokenizer.decode(tokens.slice(0, -1)).trim(), item.passage, tokenizer),
      logProbability: score * tokens.length,
    }));
  const siblings = siblingsOf(item.answer, document)
    .filter((text) => canStandBeside(item, text))
    .slice(0, MOST.siblings)
    .map((text) => ({ text, logProbability: UNWRITTEN }));
  const candidates = [...written.filter(({ text }) => canStandBeside(item, text)), ...siblings].map(
    ({ text, logProbability }) => {
      const isInDocument = holds(document, text.replace(/^(the|an?) /i, ''));
      const echoes = shared(keyWords(text), keyWords(item.question));
      return { text, traits: { logProbability, isInDocument, isNumeric: isNumeric(text), echoes } };
    },
  );
  return distinct(candidates.sort((a, b) => worthOfOption(b.traits) - worthOfOption(a.traits)));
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
    !STUTTERS.test(option) &&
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
