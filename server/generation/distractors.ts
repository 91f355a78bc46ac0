import { type Proposal, proposeAnswers } from './answers';
import type { AnswerKind } from './candidates';
import { nearbyValues } from './nearby';
import { areVariants, keyWords } from './variants';

/**
 * Up to `count` wrong options of the answer's kind, from the proposals of its whole document, those
 * most like it in form first. Numbers and dates are made up to the count with nearby values.
 */
export function proposeDistractors(
  answer: { text: string; kind?: AnswerKind },
  proposals: Proposal[],
  count: number,
): string[] {
  const text = oneLine(answer.text);
  const kind = answer.kind ?? kindOf(text, proposals);
  const isAmount = kind === 'number' || kind === 'date';
  const found = proposals
    .filter((proposal) => proposal.kind === kind)
    .map((proposal) => oneLine(proposal.text))
    .map((option) => ({ option, distance: distanceInForm(text, option) }))
    .sort((a, b) => a.distance - b.distance)
    .map(({ option }) => option);
  // "40%" beside "three bridges" fools nobody, so an amount in other units is the last resort.
  const options = isAmount
    ? [
        ...found.filter((option) => unitOf(option) === unitOf(text)),
        ...nearbyValues(text, kind === 'date'),
        ...found,
      ]
    : found;

  return distinctOptions(options, [text], count);
}

/** The first `count` options that differ in meaning from each other, and from all of `taken`. */
export function distinctOptions(options: string[], taken: string[], count: number): string[] {
  const chosen: string[] = [];
  for (const option of options) {
    if (chosen.length >= count) break;
    if (![...taken, ...chosen].some((other) => meanTheSame(option, other))) chosen.push(option);
  }
  return chosen;
}

/** Those of a model's guesses that could stand beside the answer: of its kind, and near its length. */
export function ofTheKind(answer: string, guesses: string[]): string[] {
  // FLAN-T5 guesses in lower case, which would set a name apart.
  const isName = /^(the )?\p{Lu}/u.test(answer) && kindOf(answer, []) === 'name';
  const capitalised = (text: string): string =>
    text.replace(/(?<![\p{L}'’])(?!(?:of|the|and)\b)\p{Ll}/gu, (letter) => letter.toUpperCase());
  return guesses
    .map((guess) => oneLine(isName ? capitalised(guess) : guess).replace(/\.$/, ''))
    .filter((guess) => keyWords(guess).size > 0 && distanceInForm(answer, guess) <= 3)
    .filter((guess) => kindOf(guess, []) === kindOf(answer, []));
}

/** The kind of an answer that the author chose: as it was proposed, or as it reads in a sentence. */
function kindOf(text: string, proposals: Proposal[]): AnswerKind {
  const proposed = proposals.find((proposal) => oneLine(proposal.text) === text);
  if (proposed) return proposed.kind;
  const [longest] = proposeAnswers(`It was ${text}.`).sort((a, b) => b.text.length - a.text.length);
  if (longest && longest.text.length >= text.length / 2) return longest.kind;
  return text.split(' ').length > 5 ? 'clause' : 'phrase';
}

function meanTheSame(a: string, b: string): boolean {
  return a === b || areVariants(keyWords(a), keyWords(b)) || abbreviates(a, b) || abbreviates(b, a);
}

/** "U.N." and "United Nations". */
function abbreviates(short: string, long: string): boolean {
  const letters = short.replace(/^the |\./gi, '');
  const initials = long.replace(/^The /, '').match(/(?<!\p{L})\p{Lu}/gu) ?? [];
  return initials.length > 1 && initials.join('') === letters;
}

/** An option that differs in length or in its article stands out without being read. */
function distanceInForm(a: string, b: string): number {
  const article = (text: string): boolean => /^(the|an?) /i.test(text);
  return Math.abs(a.split(' ').length - b.split(' ').length) + (article(a) === article(b) ? 0 : 1);
}

/** What is left of an amount without its values: "$# million", "Month #". */
function unitOf(text: string): string {
  return text.replace(/\d[\d,.]*/g, '#').replace(/\p{Lu}\p{Ll}+\.?/gu, 'Month');
}

function oneLine(text: string): string {
  return text.trim().replace(/\s+/g, ' ');
}
