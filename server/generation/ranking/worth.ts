// The chance that an author keeps a draft, or a wrong option. Both are logistic regressions on
// model-labelled output for documents that the keep rate is not measured on: 1,399 drafts and 692
// options from twelve documents, with a cross-validated AUC of 0.71 and 0.74.
import { sentencesOf } from '../../encoding/sentences';
import type { Verdict } from '../../starter/judge';
import type { Draft } from '../drafting/drafts';
import { keyWords, shared } from '../variants';

const POINTS_OUTSIDE = /\b(this|these|he|she|his|her|we|our|us|following|here|example)\b/i;
const DANGLES = /\b(to|in|into|with|of|for|by|as|via|from|on)\?$/;

const DRAFT_WEIGHTS = {
  base: 0.33,
  score: 7.41,
  isYesNo: 0.45,
  words: -0.04,
  oneSentence: 1.07,
  hasName: 0.33,
  hasTopic: 0.27,
  repeats: -0.42,
  dangles: -0.78,
  pointsOutside: -0.29,
  judge: 0.61,
};
const OPTION_WEIGHTS = {
  base: 1.38,
  logProbability: 0.18,
  isInDocument: 0.13,
  isNumeric: 0.59,
  echoes: -0.36,
  judge: 0.54,
};

export interface OptionTraits {
  /** That of the model's writing it. */
  logProbability: number;
  isInDocument: boolean;
  isNumeric: boolean;
  /** How many of the question's key words it has. */
  echoes: number;
}

/** Without the judge's verdict, this is a first guess at which drafts to show it. */
export function worthOf(draft: Draft, verdict?: Verdict): number {
  return chanceOf({ ...traitsOf(draft), judge: oddsOf(verdict?.good) }, DRAFT_WEIGHTS);
}

export function worthOfOption(traits: OptionTraits, judged?: number): number {
  return chanceOf({ ...traits, judge: oddsOf(judged) }, OPTION_WEIGHTS);
}

export function traitsOf(draft: Draft): Record<string, number | boolean> {
  const { kind, question, answer, passage, topic = '', score } = draft;
  const isYesNo = kind === 'yes-or-no';
  const fact = keyWords(isYesNo ? question : `${question} ${answer}`);
  const held = sentencesOf(passage).map(({ start, end }) =>
    shared(fact, keyWords(passage.slice(start, end))),
  );
  const longWords = question.toLowerCase().match(/\p{L}{4,}/gu) ?? [];
  return {
    score,
    isYesNo,
    words: `${question} ${answer}`.split(' ').length,
    // A draft that joins the words of two sentences often says what neither does.
    oneSentence: Math.max(...held) / Math.max(1, shared(fact, keyWords(passage))),
    hasName: / [\p{Lu}\d]/u.test(question),
    hasTopic: shared(keyWords(question), keyWords(topic)) > 0,
    repeats: longWords.length - new Set(longWords).size,
    dangles: DANGLES.test(question),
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
  const odds = Object.entries(traits).reduce(
    (sum, [name, value]) => sum + weights[name]! * Number(value),
    weights.base!,
  );
  return 1 / (1 + Math.exp(-odds));
}
