// What an entry of the job table is: a piece of work, and where it runs.
import type { ModelOptions } from '../records/options';
import type { Chat } from '../records/writer';
import type { Reporter } from '../system/reporter';
import type { Notice } from './notices';

/** A job while it runs. A terminal, the server and a worker each supply one. */
export interface Running extends Reporter {
  notify(notice: Notice): void;
  /** Aborted when the author cancels. A job that is not `gentle` may be killed before it sees that. */
  readonly stop: AbortSignal;
  /** Speaks to the editor's language model. A terminal has none. */
  readonly chat?: Chat;
  /** Has another job done, in its own place. `hear` returns true for a notice that ends there. */
  ask<Request, Result>(
    job: Job<Request, Result>,
    request: Request,
    hear?: (notice: Notice) => boolean,
  ): Promise<Result>;
  /** What `open` gave the first time. A lane's worker is replaced once the options' model is stale. */
  keep<Loaded>(open: Opener<Loaded>, options: ModelOptions): Promise<Loaded>;
}

export type Opener<Loaded> = (options: ModelOptions, reporter: Reporter) => Promise<Loaded>;

/** Workers that stay, with what they have loaded. The jobs of one lane take turns. */
export type Lane = 'writer' | 'reader' | 'encoder' | 'explainer' | 'replay' | 'sources' | 'status';

/** Where a job runs for the editor. `uqg` runs them all in its own process. */
export type Place<Request> =
  | {
      /** Quick work only: the server's thread must stay free for reviews. */
      in: 'server';
      /** These lanes first give their memory back. */
      frees?: Lane[];
    }
  /** A process that takes a checkpoint when it is cancelled. */
  | { in: 'trainer' }
  | {
      /** A process of its own, which a cancellation kills. */
      in: 'worker';
      /** The job watches `stop` itself, and is not killed. */
      gentle?: true;
      /** Names the process for jobs that need its `company`. */
      key?(request: Request): string;
      /** Runs in the server once the process is gone, however it ended. */
      tidy?(request: Request): Promise<void>;
    }
  /** In the process of the running job that has this key. Without one, it is cancelled. */
  | { in: 'company'; key(request: Request): string }
  | {
      in: Lane;
      gentle?: true;
      /** While a long job holds the lane, short ones go to a second worker. */
      isLong?(request: Request): boolean;
    };

export interface Job<Request, Result> {
  place: Place<Request>;
  run(request: Request, running: Running): Result | Promise<Result>;
}

/** The request and the result cross between processes, so both are plain JSON. */
export function job<Request, Result>(
  place: Place<NoInfer<Request>> | 'server' | 'trainer' | 'worker' | Lane,
  run: (request: Request, running: Running) => Result | Promise<Result>,
): Job<Request, Result> {
  return { place: typeof place === 'string' ? { in: place } : place, run };
}

export interface InProject {
  project: string;
}

export interface ByReviewer extends InProject {
  /** Absent: git's user name, or else the login name. */
  reviewer?: string;
}

export interface OnModel {
  options: ModelOptions;
}
