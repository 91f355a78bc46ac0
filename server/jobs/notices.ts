// What a job says while it runs.
import type { Summary } from '../authoring/inspection/summary';
import type { Sighting } from '../authoring/sources/watched';
import type { RunEvent } from '../experiment/runner';
import type { ReaderEvent } from '../learning/reader/train-reader';
import type { Origin } from '../project/reviews/reviews';
import type { Review } from '../project/reviews/state';
import type { Run } from '../project/tasks/run-log';
import type { PassedOver, Problem } from '../records/example';
import type { Question } from '../records/question';
import type { TrainEvent } from '../records/run-events';
import type { Progress } from '../system/reporter';

/** A dataset row whose question did not pass the check. */
export interface Doubt extends Omit<Problem, 'outcome'> {
  outcome: 'doubted';
}

export type Notice =
  | { kind: 'progress'; progress: Progress }
  | { kind: 'warning'; message: string }
  /** Which of a folder's files went to which split. */
  | { kind: 'splits'; message: string }
  | { kind: 'problem'; problem: Problem }
  /** A passage that yields no question. A job that goes over it again may tell of it again. */
  | { kind: 'passedOver'; passage: PassedOver }
  | { kind: 'summary'; summary: Summary }
  /** A question that is in no set, or not yet. */
  | { kind: 'question'; question: Question & Origin }
  /** The sources that questions are about to be written from. */
  | { kind: 'sightings'; sightings: Sighting[] }
  /** A question that is now on the disk. */
  | { kind: 'review'; review: Review }
  | { kind: 'doubt'; doubt: Doubt }
  | { kind: 'training'; event: TrainEvent }
  | { kind: 'readerTraining'; event: ReaderEvent }
  | { kind: 'experiment'; event: RunEvent }
  /** The project's latest run, whoever started it. Absent where there is none. */
  | { kind: 'run'; run?: Run }
  /** The learned tasks have changed. */
  | { kind: 'tasks' };
