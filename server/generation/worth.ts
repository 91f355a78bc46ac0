// The chance that an author keeps a draft, or a wrong option. Both are logistic regressions on
// model-labelled output for documents that the keep rate is not measured on.
import { sentencesOf } from '../encoding/sentences';
import type { Verdict } from '../starter/judge';
import type { Draft } from './drafts';
import { keyWords, shared } from './variants';

const POINTS_OUTSIDE = /\b(this|these|he|she|we|our|us|following|here|example)\b/i;

const DRAFT_WEIGHTS = {
  base: 0,
  score: 6,
  words: -0.02,
  echo: -1.5,
  oneSentence: 1.5,
  pointsOutside: -0.7,
  judge: 0.8,
};
const OPTION_WEIGHTS = {
  base: 0.6,
  logProbability: 0.15,
  isInDocument: 1,
  isNumeric: 1.5,
  judge: 0.8,
};

export interface OptionTraits {
  /** That of the model's writing it. */
  logProbability: number;
  isInDocument: boolean;
  isNumeric: boolean;
}

/** Without the judge's verdict, this is a first guess at which drafts to show it. */
export function worthOf(draft: Draft, verdict?: Verdict): number {
  return chanceOf({ ...traitsOf(draft), judge: oddsOf(verdict?.good) }, DRAFT_WEIGHTS);
}

export function worthOfOption(traits: OptionTraits, judged?: number): number {
  return chanceOf({ ...traits, judge: oddsOf(judged) }, OPTION_WEIGHTS);
}

export function traitsOf({
  kind,
  question,
  answer,
  passage,
  score,
}: Draft): Record<string, number | boolean> {
  const [asked, given] = [keyWords(question), keyWords(kind === 'yes-or-no' ? '' : answer)];
  const fact = new Set([...asked, ...given]);
  const held = sentencesOf(passage).map(({ start, end }) =>
    shared(fact, keyWords(passage.slice(start, end))),
  );
  return {
    score,
    words: `${question} ${answer}`.split(' ').length,
    // An answer that repeats its question tells nothing.
    echo: shared(given, asked) / Math.max(1, given.size),
    // A draft that joins the words of two sentences often says what neither does.
    oneSentence: Math.max(...held) / Math.max(1, shared(fact, keyWords(passage))),
    pointsOutside: POINTS_OUTSIDE.test(question),
  };
}

function oddsOf(chance = 0.5): number {
  return Math.log((chance + 1e-3) / (1 - chance + 1e-3));
}

function chanceOf(
  traits: Record<string, number | boolean>,
  weights: Record<string, number>,
): number {
  const odds = Object.entries({ ...traits, base: 1 }).reduce(
    (sum, [name, value]) => sum + weights[name]! * Number(value),
    0,
  );
  return 1 / (1 + Math.exp(-odds));
}
