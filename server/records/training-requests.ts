import type { Example, Passage } from './example';
import type { ModelChoice } from './options';
import type { Listeners, ReadOptions } from './read-options';
import type { StrategyName } from './strategies';
import type { Dislike } from './taste';

export interface Resumable {
  /** The time between checkpoints. Absent: two minutes, or more on a slow disk. */
  checkpointSeconds?: number;
  /** Once it is aborted, the run takes a checkpoint and fails with a `StoppedError`. */
  stop?: AbortSignal;
}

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
  /** Documents in which to find the passages of rows that have none. */
  passages?: Passage[];
  /** Absent: those that the project's reviews show. */
  dislikes?: Dislike[];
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

/** With no `model`, it is the project's own base. */
export type RebuildRequest = ResumeRequest & Displacing;

/** The settings with which a rebuild learns a task again. */
export type Recipe = Pick<
  TrainRequest,
  'epochs' | 'replaySize' | 'lambda' | 'learningRate' | 'batchSize' | 'beams' | 'seed'
>;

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
