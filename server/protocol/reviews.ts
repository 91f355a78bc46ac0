import type { Problem } from '../datasets/example';
import type { OutputLayout } from '../datasets/write';
import type { Decision } from '../project/reviews';
import type { Review } from '../project/reviews-state';
import type { Dataset } from './datasets';
import { type Project, request, type Reviewer } from './requests';

export type { Edit } from '../project/reviews-edit';
export type { Verdict } from '../project/reviews-state';
export type { Decision, OutputLayout, Review };

export const ListReviews = request<Project, { reviews: Review[]; problems: Problem[] }>(
  'reviews/list',
);

/** Answered once the decision is on the disk. */
export const Decide = request<Project & Reviewer & Decision, Review>('reviews/decide');

export interface ExportRequest extends Project {
  /** Absent: the accepted questions. */
  dataset?: Dataset;
  to: OutputLayout;
  /** A file, or with `splits` the folder for train, dev, test and a dataset card. */
  output: string;
  splits: boolean;
}

/** `losses` says what the layout could not hold. */
export const Export = request<ExportRequest, { rows: number; losses: string[] }>('dataset/export');
