import type { AugmentFilter, ReaderKind } from '../records/check';
import type { Problem } from '../records/example';
import type { ModelOptions } from '../records/options';
import type { ReaderScores, ReaderSummary } from '../records/reader-results';
import type { Dataset } from './datasets';
import { request } from './requests';

export { doubtOf } from '../records/check';
export type { AugmentFilter, ReaderScores, ReaderSummary };

/** A dataset row whose question did not pass the check. */
export interface Doubt extends Omit<Problem, 'outcome'> {
  outcome: 'doubted';
}

export type ReaderNotice = { kind: 'doubt'; doubt: Doubt };

interface Reading {
  options: ModelOptions;
}

/** What answering would download, or with `training`, what training that reader would. */
export const ReaderDownloads = request<
  Reading & { training?: ReaderKind },
  { model: string; bytes: number }[]
>('readers/downloads');

/** Streams `doubt` notices. */
export const CheckDataset = request<
  Reading & { dataset: Dataset },
  { rows: number; doubted: number; scores: ReaderScores[] }
>('readers/check');

export const AnswerQuestion = request<
  Reading & { passage: string; question: string },
  /** `start` is the answer's offset, where the passage has those words. */
  { predicted: string; reader: ReaderKind; start?: number }
>('readers/answer');

/** Cancelling takes a checkpoint, and before the last epoch ends leaves the project's reader as it was. */
export const TrainReader = request<
  Reading & { dataset: Dataset; reader: ReaderKind },
  ReaderSummary
>('readers/train');

/** Writes the dataset's rows and the new ones to `output`, as JSON Lines. */
export const Augment = request<
  Reading & { dataset: Dataset; filter: AugmentFilter; output: string },
  { rows: number; added: number }
>('readers/augment');
