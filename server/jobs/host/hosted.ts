import type { PassedOver } from '../../records/example';
import type { Job, Running } from '../job';
import { Loaded } from '../loaded';
import type { Notice } from '../notices';
import * as table from '../table';
import type { JobName, Listener } from '../wire';
import type { Handler } from './parent';

/** A file that is wrong on every line must not flood the editor. */
const MOST_PROBLEMS = 1000;
/** Nor must a download. In milliseconds. */
const PROGRESS_INTERVAL = 100;

const JOBS: Record<JobName, Job<unknown, unknown>> = table;
const loaded = new Loaded();

export function placeOf(name: JobName): Job<unknown, unknown>['place'] {
  return JOBS[name].place;
}

/** Does jobs in this process. Those that they ask for go to `delegate`. */
export function runningHere(delegate: Handler): Handler {
  return async (name, request, listener) =>
    await JOBS[name].run(request, new Hosted(listener, delegate));
}

/** A job that speaks to another process, in notices. */
class Hosted implements Running {
  readonly stop: AbortSignal;
  private problems = 0;
  private told = { activity: '', at: 0, done: 0 };

  constructor(
    private readonly listener: Required<Listener>,
    private readonly delegate: Handler,
  ) {
    const stop = new AbortController();
    if (listener.token.isCancellationRequested) stop.abort();
    listener.token.onCancellationRequested(() => stop.abort());
    this.stop = stop.signal;
  }

  notify(notice: Notice): void {
    this.listener.onNotice(notice);
  }

  ask: Running['ask'] = (job, request, hear) => {
    const name = (Object.keys(JOBS) as JobName[]).find((each) => JOBS[each] === job)!;
    const onNotice = (notice: Notice): void => {
      if (!hear?.(notice)) this.notify(notice);
    };
    return this.delegate(name, request, { ...this.listener, onNotice }) as Promise<never>;
  };

  chat: Running['chat'] = (prompt) => this.listener.chat(prompt);

  keep: Running['keep'] = (open, options) => loaded.keep(open, options, this);

  progress: Running['progress'] = (progress) => {
    const { activity, done, total } = progress;
    // Questions come in bursts, and the last of one is what shows until the next.
    const gained = done - this.told.done >= total / 100;
    const due = gained || Date.now() - this.told.at >= PROGRESS_INTERVAL;
    if (!due && activity === this.told.activity && done < total) return;
    this.told = { activity, at: Date.now(), done };
    this.notify({ kind: 'progress', progress });
  };

  warn = (message: string): void => this.notify({ kind: 'warning', message });

  splits = (message: string): void => this.notify({ kind: 'splits', message });

  passedOver = (passage: PassedOver): void => this.notify({ kind: 'passedOver', passage });

  problem: Running['problem'] = (problem) => {
    if (++this.problems <= MOST_PROBLEMS) this.notify({ kind: 'problem', problem });
    if (this.problems === MOST_PROBLEMS + 1) {
      this.warn(`Only the first ${MOST_PROBLEMS} problems are listed. Mend those to see the rest.`);
    }
  };
}
