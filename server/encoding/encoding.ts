import type { Format } from '../datasets/example';

/** The words that stand before and after the unified encoding. Either may be empty. */
export interface Instruction {
  before: string;
  after: string;
}

/** Everything that decides a record's model input. A project's first task fixes it. */
export interface Encoding {
  instructions: Record<Format, Instruction>;
  /** Whether a row whose question has a blank carries `Style: cloze`. */
  markCloze: boolean;
  /** The most tokens in an input, with its end token. Only the passage is cut to fit. */
  maxInputTokens: number;
  /** The most tokens in a target, with its end token. */
  maxTargetTokens: number;
}
