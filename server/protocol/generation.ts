import type { Format } from '../datasets/example';
import type { Question } from '../generation/question';
import type { ModelOptions } from '../options';
import type { Review } from '../project/reviews-state';
import { request, type Reviewer } from './requests';

export type GenerationNotice =
  /** From a worker: a question that is not saved yet. The extension never sees one. */
  | { kind: 'question'; question: Question }
  /** A question that is now on the disk. */
  | { kind: 'review'; review: Review };

/** Part of a document. The rest comes too, because a few words need their paragraph. */
export interface Selection {
  text: string;
  start: number;
  end: number;
  markdown: boolean;
  /** Absent for a document that is not on the disk. */
  file?: string;
}

/** Asked before every job that opens a model, so that the author can refuse a download. */
export const DownloadNeeded = request<
  { options: ModelOptions; weights: boolean },
  { model: string; bytes: number } | null
>('model/download');

export interface Wanted {
  options: ModelOptions;
  selection: Selection;
  formats: Format[];
  count: number;
}

/** Streams `review` notices. `repeated` counts questions that the set already held. */
export const Generate = request<Wanted & Reviewer, { added: number; repeated: number }>(
  'questions/generate',
);

/** From the server to a worker: the part of `Generate` that needs a model. */
export const WriteQuestions = request<Wanted, null>('work/generate');
