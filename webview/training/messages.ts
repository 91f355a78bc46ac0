import type { Curve, KeepRate, ProjectOverview, Run, TaskEntry } from '../../server/protocol';

export interface TrainingView {
  tasks: TaskEntry[];
  keepRates: KeepRate[];
  /** Why the project cannot be read. */
  failure?: string;
  run?: Run;
  /** The task that was started and is not learned. */
  unfinished?: ProjectOverview['unfinished'];
  /** The job that this window is running, and so can cancel. */
  ownJob?: string;
  /** It has been cancelled, and is taking its checkpoint. */
  stopping?: boolean;
  /** The learned task that the author asked to see. */
  chosen?: string;
  /** A task whose command was copied, and whose run has yet to begin. */
  awaited?: string;
}

export type ToTraining =
  { type: 'view'; view: TrainingView } | { type: 'curve'; learnedAt: string; curve: Curve };

export type FromTraining =
  | { type: 'ready' }
  | { type: 'cancel' }
  | { type: 'choose' | 'train' | 'resume' | 'replay' | 'rollBack'; task?: string };
