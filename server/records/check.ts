export const READERS = ['seq2seq', 'mlm'] as const;
export type ReaderKind = (typeof READERS)[number];

/** How augmentation tells a good new question. */
export const FILTERS = ['bleu', 'round-trip'] as const;
export type AugmentFilter = (typeof FILTERS)[number];

/** What the judge may hold against a question. `options`: too few wrong options could be found. */
export const FAULTS = ['wrong', 'broken', 'options'] as const;
export type Fault = (typeof FAULTS)[number];

/** What a reader and the judge made of a question. Marks that do not apply are absent. */
export interface Check {
  /** The question is right and sound. This says nothing of how much it is worth asking. */
  passed: boolean;
  reader: ReaderKind;
  /** The reader's answer. */
  predicted: string;
  /** Whether that is the answer that the question was written for. */
  agrees: boolean;
  fault?: Fault;
  /** Only in stored questions: the yes/no answer is the reader's, and not the one that was asked for. */
  relabelled?: true;
  /** The question holds its own answer. */
  givesAway?: true;
  /** The question has a quantity of the passage without its sign, power or fraction. */
  misquotes?: true;
  /** The question is nearly the same as an earlier one. */
  duplicate?: true;
}

const FAULT_WORDS: Record<Fault, string> = {
  wrong: 'The judge doubts that the passage gives this answer.',
  broken: 'The judge finds the wording faulty.',
  options: 'Too few plausible wrong options were found.',
};

/** Whether a question may be accepted in bulk. */
export function passes(check: Check | undefined): boolean {
  return check?.passed === true;
}

/** Why a question did not pass, as a sentence or two. Nothing, if it did. */
export function doubtOf(check: Check): string | undefined {
  const { passed, predicted, agrees, fault, relabelled, givesAway, misquotes, duplicate } = check;
  if (passed) return undefined;
  const doubts = [
    relabelled && `The answer is the reader's: the question was written for the other one.`,
    !agrees && !relabelled && `The reader answers "${predicted}".`,
    fault && FAULT_WORDS[fault],
    givesAway && 'The question gives its answer away.',
    misquotes && 'A quantity is not written as the passage has it.',
    duplicate && 'The question is nearly the same as an earlier one.',
  ];
  return doubts.filter(Boolean).join(' ');
}
