import type { Example } from '../datasets/example';
import type { Listeners, ReadOptions } from '../datasets/reading';
import type { TextScores } from '../metrics/measures';
import type { ModelChoice } from '../project/current-model';
import type { Curve } from './curve';
import type { Resumable } from './stopping';
import type { StrategyName } from './strategies';

export type ResumeRequest = ModelChoice & Resumable;

/** A job that cannot go on beside a half-learned task. */
export interface Displacing {
  /** The name of such a task that may go. It stays until this job is sure to take its place. */
  givingUp?: string;
}

export interface TrainRequest extends ResumeRequest, Displacing {
  name: string;
  /** A dataset's file or folder, or the rows themselves (the accepted questions). */
  data: string | Example[];
  /** Where rows that are given were first read from. */
  dataset?: string;
  dev?: string;
  test?: string;
  read?: Omit<ReadOptions, keyof Listeners>;
  strategy?: StrategyName;
  /** The most epochs to run. */
  epochs?: number;
  replaySize?: number;
  /** λ_ori of Eq. 7. */
  lambda?: number;
  learningRate?: number;
  batchSize?: number;
  /** The most rows to take of each split. */
  limit?: number;
  /** The beams with which test rows are scored. */
  beams?: number;
  /** A time budget. A task that would take longer gets fewer epochs, and then fewer rows. */
  minutes?: number;
}

export type RebuildRequest = ResumeRequest & Displacing & { model: string };

/** The settings with which a rebuild learns a task again. */
export type Recipe = Pick<
  TrainRequest,
  'epochs' | 'replaySize' | 'lambda' | 'learningRate' | 'batchSize' | 'beams' | 'seed'
>;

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
  recipe?: Recipe;
  epochs: number;
  bestEpoch: number;
  devLoss?: number;
  /** The loss on this task's test rows before it was learned. */
  testLossBefore?: number;
  /** What the model wrote for this task's samples before it was learned. */
  samplesBefore?: Sample[];
  seconds: number;
  device: string;
  /** Every task learned so far, scored with this task's model. */
  scores: TaskScores[];
  setbacks?: Setback[];
}

export type TrainEvent =
  | {
      event: 'start';
      task: string;
      model: string;
      device: string;
      rows: Omit<TaskSummary['rows'], 'kept'>;
      budget?: TaskSummary['budget'];
      maxEpochs: number;
      /** Present where the run goes on from a checkpoint: how far it had come. */
      resumed?: { step: number; curve: Curve };
      similarity: number;
      lambda: number;
    }
  | {
      event: 'step';
      epoch: number;
      step: number;
      loss: number;
      penalty: number;
      replayed: number;
      /** The most that the whole task still needs, at its pace so far. */
      secondsLeft?: number;
    }
  | {
      event: 'epoch';
      epoch: number;
      loss: number;
      penalty: number;
      devLoss?: number;
      best: boolean;
    }
  | ({ event: 'summary' } & TaskSummary);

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

export interface Expense {
  memoryBytes: number;
  /** The whole run, if it stops as early as it can and if it runs every epoch. */
  seconds: { least: number; most: number };
}

/** What a training run would cost on one model. */
export interface TrainingCost extends Expense {
  model: string;
  /** Absent when the model is already on this machine. */
  downloadBytes?: number;
  /** The run as the request's time budget would size it. Absent where the whole task fits. */
  budgeted?: Expense & { minutes: number; rows: number; epochs: number };
}

export interface TrainingEstimate {
  rows: number;
  /** The memory of this machine. */
  machineBytes: number;
  cost: TrainingCost;
  /** The same run on the small model. Present only while no task has fixed the project's model. */
  smaller?: TrainingCost;
}
