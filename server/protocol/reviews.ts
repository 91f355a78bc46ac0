import type { InspectedRow } from '../authoring/inspection/inspected-row';
import type { OutputLayout } from '../datasets/write';
import type { ReviewFilter, Tally } from '../project/reviews/filter';
import type { Decision, Written } from '../project/reviews/reviews';
import type { Review } from '../project/reviews/state';
import type { Erased } from '../project/upkeep/erasure';
import type { Example, Problem } from '../records/example';
import type { ModelOptions } from '../records/options';
import type { Dataset } from './datasets';
import { type Project, request, type Reviewer } from './requests';

export type { Edit } from '../project/reviews/edit';
export type { Finding, ReviewState } from '../project/reviews/filter';
export type { Verdict } from '../project/reviews/state';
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
  /**
   * `changed`: the file has something much like it, which is `now`. `gone`: not even that.
   * `missing`: the file is not there.
   */
  state: 'same' | 'changed' | 'gone' | 'missing';
  now?: string;
  line?: number;
  start?: number;
  end?: number;
}

/** A paragraph or a row, and its questions that are not rejected. It is `changed` if any's passage is. */
export interface PassageMark extends PassagePlace {
  questions: (Pick<Review, 'status'> & Pick<Review['record'], 'id' | 'question'>)[];
}

export interface SourceSummary {
  /** From the project, or else absolute. Absent: these questions have no source. */
  file?: string;
  questions: number;
  /** Those that are kept out of git. */
  local: number;
}

export const ListSources = request<Project, SourceSummary[]>('sources/list');

/** A file or a folder. Absent: the questions that have no source are meant. */
type OfSource = Project & Reviewer & { path?: string };

export const ForgetSource = request<OfSource, Erased>('sources/forget');
/** These two say how many questions they changed. */
export const ShareSource = request<OfSource, number>('sources/share');
export const MoveSource = request<OfSource & { path: string; to: string }, number>('sources/move');

export const MarksIn = request<Project & { file: SourceFile }, PassageMark[]>('sources/marks');
export const PlaceOf = request<Project & { file: SourceFile; id: string }, PassagePlace>(
  'sources/place',
);

/** A passage to look for: as the author has it, then as it was taken if that differs. */
export interface Sought {
  texts: string[];
  line?: number;
  /** These tell a dataset's row from others on the same passage. */
  rowId?: string;
  answer?: string;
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
  /** The author has agreed to lose the files that are there. */
  force?: boolean;
}

export interface Exported {
  rows: number;
  /** What the layout could not hold. */
  losses: string[];
  /** How many questions were left out for a dispute. */
  disputed: number;
}

export const Export = request<ExportRequest, Exported>('dataset/export');
