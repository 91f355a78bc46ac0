import type { Example } from './example';
import type { TextScores } from './measures';
import type { StrategyName } from './strategies';
import type { Dislike } from './taste';
import type { Recipe } from './training-requests';

export type Interval = [low: number, high: number];

export interface Sample {
  answer: string;
  reference: string;
  generated: string;
}

/** One model's results on one task's held-out rows. With too few rows, it has no text measures. */
export interface TaskScores extends Partial<TextScores> {
  task: string;
  rows: number;
  /** Cross-entropy per target token. Absent with no rows. */
  loss?: number;
  /** 95% bootstrap intervals over the rows, where there are enough of them. */
  intervals?: { loss?: Interval; rougeL?: Interval };
  /** On test rows, or on training rows where the task has none. */
  samples: Sample[];
}

/** An earlier task's score that a later task pushed out of its interval. */
export interface Setback {
  task: string;
  measure: 'loss' | 'rougeL';
  before: number;
  after: number;
  interval: Interval;
}

/** A learned task. */
export interface TaskSummary {
  name: string;
  /** Its file or folder: the path from the project, or else the name. Absent for accepted questions. */
  dataset?: string;
  /** When it was learned, in ISO 8601. */
  learnedAt: string;
  strategy: StrategyName;
  /** The penalty's weight, and the similarity behind it (Eq. 7). Both are 0 for a first task. */
  lambda: number;
  similarity: number;
  rows: { train: number; dev: number; test: number; replayed: number; kept: number };
  /** Present where the task had a time budget: that, and the training rows there were to take. */
  budget?: { minutes: number; available: number };
  /** What all the decisions so far say that the author would like fewer of. */
  dislikes?: Dislike[];
  recipe: Recipe;
  epochs: number;
  bestEpoch: number;
  devLoss?: number;
  /** The loss on this task's test rows before it was learned. */
  testLossBefore?: number;
  /** What the model wrote for this task's samples before it was learned. */
  samplesBefore: Sample[];
  seconds: number;
  device: string;
  /** Every task learned so far, scored with this task's model. */
  scores: TaskScores[];
  setbacks: Setback[];
}

/** A kept example, with its difficulty (Eq. 3). */
export interface KeptRow extends Example {
  difficulty: number;
}

/** The author's word on a training row: always replay it, or never. */
export type ReplayMark = 'pinned' | 'excluded';

export interface ReplayRow extends KeptRow {
  task: string;
}

/** What the model makes of one row. */
export interface Explanation {
  id: string;
  /** These spell the question. Spaces, and text past the target's limit, have no loss. */
  pieces: { text: string; loss?: number }[];
  /** The loss on stopping where the question does. */
  endLoss: number;
  /** The mean over the tokens: the row's difficulty for the model as it is now. */
  loss: number;
  attempt: string;
}
