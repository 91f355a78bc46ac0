export const READERS = ['seq2seq', 'mlm'] as const;
export type ReaderKind = (typeof READERS)[number];

/** How augmentation tells a good new question. */
export const FILTERS = ['bleu', 'round-trip'] as const;
export type AugmentFilter = (typeof FILTERS)[number];

/** What came of having a reader answer a question. Marks that do not apply are absent. */
export interface Check {
  reader: ReaderKind;
  /** The reader's answer. */
  predicted: string;
  /** Whether that is the answer that the question was written for. */
  agrees: boolean;
  /** A yes/no question that now has the reader's answer, and not the one that was asked for. */
  relabelled?: true;
  /** The question holds its own answer. */
  givesAway?: true;
  /** The question is nearly the same as an earlier one. */
  duplicate?: true;
}

/** Whether a question may be accepted in bulk. */
export function passes(check: Check | undefined): boolean {
  return !!check?.agrees && !check.relabelled && !check.givesAway && !check.duplicate;
}

/** Why a question did not pass, as a sentence or two. Nothing, if it did. */
export function doubtOf(check: Check): string | undefined {
  const { predicted, agrees, relabelled, givesAway, duplicate } = check;
  const doubts = [
    relabelled && `The answer is the reader's: the question was written for the other one.`,
    !agrees && !relabelled && `The reader answers "${predicted}".`,
    givesAway && 'The question gives its answer away.',
    duplicate && 'The question is nearly the same as an earlier one.',
  ];
  return doubts.filter(Boolean).join(' ') || undefined;
}
