import type { Example, Problem } from '../datasets/example';
import type { OutputLayout } from '../datasets/write';
import type { InspectedRow } from '../encoding/inspected-row';
import type { ModelOptions } from '../options';
import type { Decision, Written } from '../project/reviews';
import type { ReviewFilter, Tally } from '../project/reviews-filter';
import type { Review } from '../project/reviews-state';
import type { Dataset } from './datasets';
import { type Project, request, type Reviewer } from './requests';

export type { Edit } from '../project/reviews-edit';
export type { Finding, ReviewState } from '../project/reviews-filter';
export type { Verdict } from '../project/reviews-state';
export type { Decision, ReviewFilter, OutputLayout, Review, Tally, Written };

/** Oldest first. A page reads only those questions that it shows, however many there are. */
export const FindReviews = request<
  Project & { filter: ReviewFilter },
  { ids: string[]; tally: Tally; problems: Problem[] }
>('reviews/find');
export const ReadReviews = request<Project & { ids: string[] }, Review[]>('reviews/read');
export const CountReviews = request<Project & { filter: ReviewFilter }, Tally>('reviews/count');

/** How many questions one step changed, and the first of them. */
export interface ReviewStep {
  count: number;
  first?: Review;
}

// These are answered once their entries are on the disk.
export const Decide = request<Project & Reviewer & Decision, Review>('reviews/decide');
export const WriteByHand = request<Project & Reviewer & Written, Review>('reviews/write');
export const AcceptPassed = request<Project & Reviewer & { filter: ReviewFilter }, ReviewStep>(
  'reviews/bulk',
);
export const Undo = request<Project & Reviewer, ReviewStep>('reviews/undo');

export const EncodeRecord = request<{ options: ModelOptions; record: Example }, InspectedRow>(
  'reviews/encode',
);

/** A file that passages came from. `text` is what an editor holds of it, saved or not. */
export interface SourceFile extends Dataset {
  text?: string;
}

/** Where a passage now lies in its file. Only prose has offsets, and only text has lines. */
export interface PassagePlace {
  /** `changed`: the file has something much like it, which is `now`. `gone`: not even that. */
  state: 'same' | 'changed' | 'gone';
  now?: string;
  line?: number;
  start?: number;
  end?: number;
}

/** A paragraph or a row, and its questions that are not rejected. It is `changed` if any's passage is. */
export interface PassageMark extends PassagePlace {
  questions: (Pick<Review, 'status'> & Pick<Review['record'], 'id' | 'question'>)[];
}

/** The files that questions came from, relative to the project. */
export const SourceFiles = request<Project, string[]>('sources/list');
export const MarksIn = request<Project & { file: SourceFile }, PassageMark[]>('sources/marks');
export const PlaceOf = request<Project & { file: SourceFile; id: string }, PassagePlace>(
  'sources/place',
);

/** A passage to look for: as the author has it, then as it was taken if that differs. */
export interface Sought {
  texts: string[];
  line?: number;
}

/** From the server to a worker: the part of the two above that reads the file. */
export const Locate = request<{ file: SourceFile; sought: Sought[] }, PassagePlace[]>(
  'work/locate',
);

export interface ExportRequest extends Project {
  /** Absent: the accepted questions of `set`, or of every set. */
  dataset?: Dataset;
  set?: string;
  to: OutputLayout;
  /** A file, or with `splits` the folder for train, dev, test and a dataset card. */
  output: string;
  splits: boolean;
}

export interface Exported {
  rows: number;
  /** What the layout could not hold. */
  losses: string[];
  /** How many questions were left out for a dispute. */
  disputed: number;
}

export const Export = request<ExportRequest, Exported>('dataset/export');
