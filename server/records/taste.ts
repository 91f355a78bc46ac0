import * as z from 'zod';

/** A kind of question that the author keeps far less often than the others. */
export const Dislike = z.object({
  /** As it reads after "questions": "whose answer is a number or a date". */
  kind: z.string(),
  /** How many of this kind were decided on, and how many of those were rejected or edited away. */
  decided: z.int(),
  rejected: z.int(),
  /** What the worth of such a draft is multiplied by. */
  factor: z.number(),
});
export type Dislike = z.infer<typeof Dislike>;

export function dislikeText({ kind, decided, rejected }: Dislike): string {
  return `Fewer questions ${kind} will be offered: you turned down ${rejected} of ${decided}.`;
}
