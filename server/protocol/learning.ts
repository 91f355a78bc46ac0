import type { TaskSummary, TrainEvent, TrainingEstimate, TrainRequest } from '../learning/task';
import type { ModelOptions } from '../options';
import type { Dataset } from './datasets';
import { type Project, request } from './requests';

export type { TrainingCost } from '../learning/task';
export type { TaskSummary, TrainingEstimate };

export type LearningNotice = { kind: 'training'; event: TrainEvent };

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

/** From the server to its workers: the parts of the requests above that need a model. */
export const Work = {
  Estimate: request<TrainRequest, TrainingEstimate>('work/estimate'),
  Train: request<TrainRequest, TaskSummary>('work/train'),
};
