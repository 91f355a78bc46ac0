/** A kind of question that the author keeps far less often than the others. */
export interface Dislike {
  /** As it reads after "questions": "whose answer is a number or a date". */
  kind: string;
  /** How many of this kind were decided on, and how many of those were rejected or edited away. */
  decided: number;
  rejected: number;
  /** What the worth of such a draft is multiplied by. */
  factor: number;
}

export function dislikeText({ kind, decided, rejected }: Dislike): string {
  return `Fewer questions ${kind} will be offered: you turned down ${rejected} of ${decided}.`;
}
