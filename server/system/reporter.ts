import {
  type Example,
  type PassedOver,
  placeOf,
  placeText,
  type Problem,
} from '../records/example';
import type { Listeners } from '../records/read-options';
import { InputError, quoted } from './errors';

export interface Progress {
  /** What is being done, as a short phrase: "Downloading google/flan-t5-base". */
  activity: string;
  done: number;
  total: number;
  unit: 'bytes' | 'rows' | 'steps';
}

/** How a long job speaks while it runs. The command line and the editor each supply one. */
export interface Reporter {
  progress(progress: Progress): void;
  /** Something the author should know that does not stop the job. */
  warn(message: string): void;
  /** Something that the author may like to know, and need not be shown. */
  note?(message: string): void;
  /** A dataset row that was mended or left out. */
  problem(problem: Problem): void;
  passedOver?(passage: PassedOver): void;
  /** Which of a folder's files went to which split. */
  splits?(account: string): void;
}

export const silent: Reporter = {
  progress: () => undefined,
  warn: () => undefined,
  problem: () => undefined,
};

/** A plain copy of a reporter, some of whose methods may then be replaced. */
export function forwardingTo(reporter: Reporter): Required<Reporter> {
  return {
    progress: (progress) => reporter.progress(progress),
    warn: (message) => reporter.warn(message),
    note: (message) => reporter.note?.(message),
    problem: (problem) => reporter.problem(problem),
    passedOver: (passage) => reporter.passedOver?.(passage),
    splits: (account) => reporter.splits?.(account),
  };
}

/** The options that have a dataset's reader speak to `reporter`. */
export function reportingTo(reporter: Reporter): Listeners {
  return {
    onProblem: (problem) => reporter.problem(problem),
    onWarning: (message) => reporter.warn(message),
    onSplits: (account) => reporter.splits?.(account),
  };
}

/** For a second pass over rows whose problems are reported elsewhere. */
export function progressOf(reporter: Reporter): Reporter {
  return { ...silent, progress: (progress) => reporter.progress(progress) };
}

/** Reports a row that is left out. Under `strict`, that is fatal. */
export function leaveOut(
  example: Example,
  cause: string,
  reporter: Reporter,
  strict = false,
): void {
  const place = placeOf(example) ?? { file: `row ${example.id}` };
  const message = place.column ? `${cause} Its id is ${quoted(example.id)}.` : cause;
  if (strict) throw new InputError(`${placeText(place)}: ${message}`);
  reporter.problem({ ...place, outcome: 'skipped', message });
}
