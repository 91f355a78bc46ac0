import * as z from 'zod';
import { FORMATS } from './example';

const Instruction = z.object({
  /** The words that stand before and after the unified encoding. Either may be empty. */
  before: z.string(),
  after: z.string(),
  /** The words that a question may begin with. Absent: any. */
  openings: z.array(z.string()).optional(),
});
export type Instruction = z.infer<typeof Instruction>;

/** Everything that decides a record's model input. A project's first task fixes it. */
export const Encoding = z.object({
  instructions: z.record(z.enum(FORMATS), Instruction),
  /** Whether a row whose question has a blank carries `Style: cloze`. */
  markCloze: z.boolean(),
  /** Whether a row with an `answerStart` carries that sentence as `Focus`. */
  markFocus: z.boolean().default(false),
  /** The most tokens in an input, with its end token. Only the passage is cut to fit. */
  maxInputTokens: z.int().positive(),
  /** The most tokens in a target, with its end token. */
  maxTargetTokens: z.int().positive(),
});
export type Encoding = z.infer<typeof Encoding>;
