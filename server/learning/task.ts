import type { Example } from '../datasets/example';
import type { ReadOptions } from '../datasets/read';
import type { ModelOptions } from '../options';
import type { StrategyName } from './strategies';

export interface TrainRequest extends ModelOptions {
  name: string;
  /** A dataset's file or folder, or the rows themselves (the accepted questions). */
  data: string | Example[];
  dev?: string;
  test?: string;
  read?: Omit<ReadOptions, 'onProblem' | 'onWarning'>;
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
}

/** One model's results on one task's held-out rows. */
export interface TaskScores {
  task: string;
  rows: number;
  /** Cross-entropy per target token. Absent with no rows. */
  loss?: number;
  /** The text measures are absent where there are too few rows to mean anything. */
  bleu1?: number;
  bleu2?: number;
  bleu3?: number;
  bleu4?: number;
  rougeL?: number;
  samples: { answer: string; reference: string; generated: string }[];
}

/** A learned task. */
export interface TaskSummary {
  name: string;
  /** When it was learned, in ISO 8601. */
  learnedAt: string;
  strategy: StrategyName;
  /** The penalty's weight, and the similarity behind it (Eq. 7). Both are 0 for a first task. */
  lambda: number;
  similarity: number;
  rows: { train: number; dev: number; test: number; replayed: number; kept: number };
  epochs: number;
  bestEpoch: number;
  devLoss?: number;
  /** The loss on this task's test rows before it was learned. */
  testLossBefore?: number;
  seconds: number;
  device: string;
  /** Every task learned so far, scored with this task's model. */
  scores: TaskScores[];
}

export type TrainEvent =
  | {
      event: 'start';
      task: string;
      model: string;
      device: string;
      rows: Omit<TaskSummary['rows'], 'kept'>;
      maxEpochs: number;
      similarity: number;
      lambda: number;
    }
  | { event: 'step'; epoch: number; step: number; loss: number; penalty: number; replayed: number }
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

export interface ReplayRow extends KeptRow {
  task: string;
}

/** What a training run would cost on one model. */
export interface TrainingCost {
  model: string;
  /** Absent when the model is already on this machine. */
  downloadBytes?: number;
  memoryBytes: number;
  /** The whole run, if it stops as early as it can and if it runs every epoch. */
  seconds: { least: number; most: number };
}

export interface TrainingEstimate {
  rows: number;
  /** The memory of this machine. */
  machineBytes: number;
  cost: TrainingCost;
  /** The same run on the small model. Present only while no task has fixed the project's model. */
  smaller?: TrainingCost;
}
