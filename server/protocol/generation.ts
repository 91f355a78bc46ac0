import type { Origin } from '../project/reviews/reviews';
import type { SetSummary, Targets } from '../project/reviews/sets-state';
import type { Review } from '../project/reviews/state';
import type { Erased } from '../project/upkeep/erasure';
import type { Example, Format, Passage, PassedOver } from '../records/example';
import type { TextLayout } from '../records/read-options';
import type { ModelOptions } from '../records/options';
import type { Known, Question } from '../records/question';
import type { Dataset } from './datasets';
import { type Project, request, type Reviewer } from './requests';

export { FORMATS } from '../records/example';
export { DEFAULT_SET } from '../project/reviews/sets-state';
export type { Erased, PassedOver, SetSummary, Targets };

export type GenerationNotice =
  /** From a worker: a question that is not saved yet. The extension never sees one. */
  | { kind: 'question'; question: Question & Origin }
  /** A question that is now on the disk. */
  | { kind: 'review'; review: Review }
  /** A passage that yields no question. A job that goes over it again may tell of it again. */
  | { kind: 'passedOver'; passage: PassedOver };

/** Part of a document. The rest comes too, because a few words need their paragraph. */
export interface Selection {
  text: string;
  start: number;
  end: number;
  layout: TextLayout;
  /** The paragraphs that the range touches are meant, each as a whole. */
  paragraphs?: boolean;
  /** Absent for a document that is not on the disk. */
  file?: string;
}

/** An answer of the author's choosing, in a passage that is already plain text. */
export interface ChosenAnswer
  extends Origin, Pick<Example, 'format' | 'passage' | 'components' | 'split' | 'columns'> {
  source?: Passage['source'];
  /** `start` is its offset in the passage. */
  answer: { text: string; start?: number };
  /** Absent: a multi-choice question gets new ones. */
  distractors?: string[];
}

/** The rows of a dataset file that lie on some lines, counted from 1. */
export interface SelectedRows {
  dataset: Dataset;
  first: number;
  last: number;
  /** Where the selection stays inside one line: its text, and the selected columns. */
  within?: { line: string; start: number; end: number };
}

/** What to ask about. */
export type Subject =
  /** `count` questions, or one for every `wordsPerQuestion` words if that is more. */
  | { kind: 'selection'; selection: Selection; count: number; wordsPerQuestion: number }
  | { kind: 'answer'; chosen: ChosenAnswer }
  /** A document, or all those in a folder. */
  | { kind: 'documents'; path: string; count: number }
  /** The first `count` rows that the set has no question on. `blank`: nor has the row itself. */
  | { kind: 'dataset'; dataset: Dataset; blank: boolean; count: number }
  | { kind: 'rows'; rows: SelectedRows }
  /** What the set is `missing`, from the parts of these files and folders that it covers least. */
  | { kind: 'gaps'; sources: Dataset[]; missing: Record<Format, number> };

export interface Wanted {
  options: ModelOptions;
  subject: Subject;
  /** They take turns wherever the subject leaves the format open. */
  formats: Format[];
}

/** Asked before every job that opens a model, so that the author can refuse a download. */
export const DownloadNeeded = request<
  { options: ModelOptions; weights: boolean },
  { model: string; bytes: number } | null
>('model/download');

/** Streams `review` notices. `repeated` counts questions that the set already held. */
export const Generate = request<
  Wanted & Reviewer & { set: string },
  { added: number; repeated: number }
>('questions/generate');

/** A question that a set holds. */
export type Held = Known & { rejected?: boolean };

/** From the server to a worker: the part of `Generate` that needs a model. */
export const WriteQuestions = request<Wanted & { known: Held[] }, null>('work/generate');

/** What a file or folder holds to ask about. */
export interface Contents {
  documents: { files: number; passages: number; words: number };
  /** `blank` counts the rows that have no question. */
  datasets: { files: number; rows: number; blank: number };
}

export const Survey = request<Dataset, Contents>('questions/survey');

/** A question, or what it waits for. */
export interface Completion {
  question?: string;
  lacks?: 'answer' | 'model';
}

/** For one line of JSON Lines. It saves nothing, and downloads nothing. */
export const CompleteRow = request<
  { options: ModelOptions; dataset: Dataset; line: string },
  Completion
>('questions/complete');

/** By name. A set is listed once it has been created, or has a question. */
export const ListSets = request<Project, SetSummary[]>('sets/list');

/**
 * Creates the set if it is new. Without `targets`, those that it has stay. `replaced` are questions
 * whose rejection leaves no gap.
 */
export const SaveSet = request<
  Project & { set: string; targets?: Targets; replaced?: string[] },
  null
>('sets/save');
export const RenameSet = request<Project & Reviewer & { set: string; name: string }, null>(
  'sets/rename',
);
export const DeleteSet = request<Project & Reviewer & { set: string }, Erased>('sets/delete');

/** The files and folders that a set's questions came from, where they still exist. */
export const SourcesOfSet = request<Project & { set: string }, string[]>('sets/sources');
