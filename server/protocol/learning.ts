import type { ReplayListing, ReplayRange } from '../learning/results/replay-listing';
import type { ExportedModel, ImportedModel } from '../models/manifest';
import type { Rollback } from '../project/tasks/rollback';
import type { Run } from '../project/tasks/run-log';
import type { Example } from '../records/example';
import type { ModelOptions } from '../records/options';
import type { Curve, TrainEvent } from '../records/run-events';
import type { Explanation, ReplayMark, TaskSummary } from '../records/task';
import type {
  Displacing,
  RebuildRequest,
  TrainingEstimate,
  TrainRequest,
} from '../records/training-requests';
import type { Dataset } from './datasets';
import { type Project, request } from './requests';

export type { ListedRow, ReplayGroup } from '../learning/results/replay-listing';
export type { Sample, Setback, TaskScores } from '../records/task';
export type { Expense, TrainingCost } from '../records/training-requests';
export type { Curve, Displacing, Explanation, ReplayMark, ReplayListing, ReplayRange, Run };
export type { TaskSummary, TrainingEstimate };

export type LearningNotice =
  | { kind: 'training'; event: TrainEvent }
  /** The project's latest run, whoever started it. Absent where there is none. */
  | { kind: 'run'; run?: Run }
  /** The learned tasks have changed. */
  | { kind: 'tasks' };

export interface TaskEntry extends TaskSummary {
  /** The replay set as the next task would find it. */
  replay: { rows: number; pinned: number; excluded: number };
  /** Whether the weights from before it are still there. */
  canRollBack: boolean;
}

export interface ProjectOverview {
  /** The base model, once a task has fixed it. */
  model?: string;
  tasks: TaskEntry[];
  /** The accepted questions that are not yet learned: in all, and in each set that has any. */
  waiting: number;
  sets: { name: string; waiting: number }[];
  /** Those that no task took or will take, as their passages are held out. */
  heldOut: number;
  /** In a clone that has learned no task: the questions that other clones accepted. */
  inherited: number;
  /** A task that was started and is not learned. It may be running. */
  unfinished?: { name: string; hasCheckpoint: boolean; resumesFrom: string };
}

export const Overview = request<Project, ProjectOverview>('project/overview');

/** Streams `run` and `tasks` notices until it is cancelled. */
export const Follow = request<Project, null>('project/follow');

export interface DeviceInUse {
  device: string;
  /** Why `auto` took the CPU. */
  reason?: string;
}

/** The device that these options lead to. It loads the runtime, and no model. */
export const Device = request<ModelOptions, DeviceInUse>('model/device');

/** With no dataset, the task is the accepted questions not yet learned, of one set or of all. */
export interface Task extends Displacing {
  options: ModelOptions;
  name: string;
  dataset?: Dataset;
  set?: string;
  /** A time budget. */
  minutes?: number;
}

export const Estimate = request<Task, TrainingEstimate>('task/estimate');

/** Streams `training` notices. Cancelling takes a checkpoint, and leaves the model as it was. */
export const Train = request<Task, TaskSummary>('task/train');
export const Resume = request<ModelOptions, TaskSummary>('task/resume');

export const EstimateRebuild = request<RebuildRequest, TrainingEstimate>('task/estimateRebuild');

/** Like `Train`, for every learned task in turn, on another model. */
export const Rebuild = request<RebuildRequest, TaskSummary[]>('task/rebuild');

export const ExportModel = request<
  { options: ModelOptions & { continuable: boolean }; folder: string },
  ExportedModel
>('model/export');
export const ImportModel = request<Project & Displacing & { folder: string }, ImportedModel>(
  'model/import',
);

type OfTask = Project & { task: string };

export const TaskCurve = request<OfTask, Curve | null>('task/curve');
export const RollBack = request<OfTask, Rollback>('task/rollBack');

export const ListReplay = request<OfTask & ReplayRange, ReplayListing>('replay/list');

/** Gives a row the mark, or takes it off. A page cannot say which: its last change may be on its way. */
export const ToggleMark = request<OfTask & { id: string; mark: ReplayMark }, null>('replay/mark');

/** Runs the project's model on some rows. It stays loaded until `ReleaseReplay`. */
export const ExplainRows = request<{ options: ModelOptions; rows: Example[] }, Explanation[]>(
  'replay/explain',
);
export const ReleaseReplay = request<null, null>('replay/release');

/** From the server to its workers, where that is not the editor's own request passed on. */
export const Work = {
  Estimate: request<TrainRequest, TrainingEstimate>('work/estimate'),
  Train: request<TrainRequest, TaskSummary>('work/train'),
};
