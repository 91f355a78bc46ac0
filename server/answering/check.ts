export const READERS = ['seq2seq', 'mlm'] as const;
export type ReaderKind = (typeof READERS)[number];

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
