import type { Check } from './check';
import type { Example } from './example';

/** A record whose question the model wrote. */
export interface Question extends Example {
  question: string;
  /** The question's mean log-probability per token: closer to 0 is likelier. The local model's only. */
  score?: number;
  /** Whether the model saw only a window of the passage. */
  truncated: boolean;
  /** Absent where checking is off. */
  check?: Check;
  /** Other wordings for the same answer, best first. */
  alternatives?: Alternative[];
}

export type Alternative = Pick<Question, 'question' | 'score' | 'check'>;

/** A question that the author already has. */
export interface Known extends Pick<Example, 'format' | 'passage' | 'answer' | 'question'> {
  rejected?: boolean;
}

/** A row with a question. Its answer, if it has one, tells a reader nothing. */
export interface Query extends Example {
  question: string;
}
