// Every message between the extension and the server. The server speaks the same ones to its
// workers. Requests go down; while one is open, notices about it come back up.
import { randomUUID } from 'node:crypto';
import {
  CancellationToken,
  type MessageConnection,
  ProgressType,
  RequestType,
} from 'vscode-jsonrpc';
import type { Format, Problem } from './datasets/example';
import type { KeyStyle, ReadOptions } from './datasets/reading';
import type { OutputLayout } from './datasets/write';
import type { InspectedRow } from './encoding/inspected-row';
import type { Group, Summary } from './encoding/summary';
import type { Question } from './generation/question';
import type { TaskSummary, TrainEvent, TrainingEstimate, TrainRequest } from './learning/task';
import type { ModelOptions } from './options';
import type { Decision } from './project/reviews';
import type { Review } from './project/reviews-state';
import type { Progress } from './reporter';

export type { ColumnMap } from './datasets/reading';
export type { Piece } from './encoding/inspected-row';
export type { TrainingCost } from './learning/task';
export type { Edit, Verdict } from './project/reviews-state';
export type { Decision, Format, Group, InspectedRow, KeyStyle, ModelOptions, OutputLayout };
export type { Problem, Progress, Review, Summary, TaskSummary, TrainingEstimate };
export { DEFAULT_MODEL, SMALL_MODEL } from './options';

/** What an author has settled about a dataset that its content leaves open. */
export type ReadChoices = Pick<ReadOptions, 'map' | 'key'>;

export interface Dataset {
  path: string;
  read?: ReadChoices;
}

/** Part of a document. The rest comes too, because a few words need their paragraph. */
export interface Selection {
  text: string;
  start: number;
  end: number;
  markdown: boolean;
  /** Absent for a document that is not on the disk. */
  file?: string;
}

interface Project {
  project: string;
}

/** Absent: git's user name, or else the login name. */
interface Reviewer {
  reviewer?: string;
}

export type Notice =
  | { kind: 'progress'; progress: Progress }
  | { kind: 'warning'; message: string }
  | { kind: 'problem'; problem: Problem }
  /** From a worker: a question that is not saved yet. The extension never sees one. */
  | { kind: 'question'; question: Question }
  /** A question that is now on the disk. */
  | { kind: 'review'; review: Review }
  | { kind: 'training'; event: TrainEvent }
  | { kind: 'summary'; summary: Summary };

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

export const ListReviews = request<Project, { reviews: Review[]; problems: Problem[] }>(
  'reviews/list',
);

/** Answered once the decision is on the disk. */
export const Decide = request<Project & Reviewer & Decision, Review>('reviews/decide');

/** What there is to train on or look at. `waiting` counts accepted questions not yet learned. */
export const Overview = request<
  Project,
  { tasks: TaskSummary[]; accepted: number; waiting: number }
>('project/overview');

/** With no dataset, the task is the accepted questions that are not yet learned. */
export interface Task {
  options: ModelOptions;
  name: string;
  dataset?: Dataset;
}

export const Estimate = request<Task, TrainingEstimate>('task/estimate');

/** Streams `training` notices. Cancelling leaves the project as it was. */
export const Train = request<Task, TaskSummary>('task/train');

/** The texts of the read-only documents. With no task, every replay set is listed. */
export const TasksText = request<Project, string>('text/tasks');
export const ReplayText = request<Project & { task?: string }, string>('text/replay');

/** Streams `summary` notices, and stays open, holding the rows, until it is cancelled. */
export const Inspect = request<
  { inspection: string; options: ModelOptions; dataset: Dataset },
  null
>('dataset/inspect');

export const InspectedRows = request<
  { inspection: string; group: Group; start: number; count: number },
  InspectedRow[]
>('dataset/rows');

/** For a hover: the first rows that start on a line, counted from 1. */
export const RowsAtLine = request<
  { options: ModelOptions; dataset: Dataset; line: number; count: number },
  InspectedRow[]
>('dataset/line');

/** For the column picker. Empty where the layout has no columns to choose. */
export const Columns = request<{ path: string }, string[]>('dataset/columns');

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

/** From the server to its workers: the parts of the requests above that need a model. */
export const Work = {
  Generate: request<Wanted, null>('work/generate'),
  Estimate: request<TrainRequest, TrainingEstimate>('work/estimate'),
  Train: request<TrainRequest, TaskSummary>('work/train'),
};

/** The codes of a `ResponseError`. Any other is a bug, and its data is the stack. */
export const Failure = {
  /** The message says what went wrong and what to do. The data may be an `OpenChoice`. */
  expected: 1,
  cancelled: 2,
} as const;

/** A dataset cannot be read until the author picks from these. */
export type OpenChoice = { columns: string[] } | { keyStyles: KeyStyle[] };

export const Notices = new ProgressType<Notice>();

/** A request's notices carry its `job` as their progress token. */
export type Request<P, R> = RequestType<{ job: string; params: P }, R, unknown>;

export interface Listener {
  onNotice?: (notice: Notice) => void;
  token?: CancellationToken;
}

export async function ask<P, R>(
  connection: MessageConnection,
  type: Request<P, R>,
  params: P,
  { onNotice = () => undefined, token = CancellationToken.None }: Listener = {},
): Promise<R> {
  const job = randomUUID();
  const notices = connection.onProgress(Notices, job, onNotice);
  try {
    return await connection.sendRequest(type, { job, params }, token);
  } finally {
    notices.dispose();
  }
}

function request<P, R>(method: string): Request<P, R> {
  return new RequestType(method);
}
