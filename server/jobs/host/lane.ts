import type { JobName } from '../wire';
import { cancelled } from './parent';
import { type Asking, Worker } from './worker';

/** A warm worker gives its memory back after this many milliseconds without work. */
const IDLE = 10 * 60_000;

interface Turn {
  /** A new one means that what the worker has loaded is stale, and it is replaced. */
  stamp: string;
  isLong?: boolean;
}

export class LaneWorkers {
  private readonly usual = new WarmWorker();
  /** Does the short jobs while a long one holds the first. */
  private readonly standIn = new WarmWorker();
  private longJobs = 0;

  async ask(
    name: JobName,
    request: unknown,
    listener: Asking,
    { stamp, isLong = false }: Turn,
  ): Promise<unknown> {
    const worker = isLong || this.longJobs === 0 ? this.usual : this.standIn;
    this.longJobs += Number(isLong);
    try {
      return await worker.ask(stamp, name, request, listener);
    } finally {
      if (isLong && --this.longJobs === 0) void this.standIn.release();
    }
  }

  release(): Promise<void> {
    return this.usual.release();
  }
}

/** A worker that is kept between requests, with what it has loaded. Requests take turns. */
class WarmWorker {
  private held?: { worker: Worker; stamp: string };
  private idle?: NodeJS.Timeout;
  private lastTurn: Promise<unknown> = Promise.resolve();

  ask(stamp: string, name: JobName, request: unknown, listener: Asking): Promise<unknown> {
    // A token that was cancelled before the request arrived never fires its event.
    if (listener.token?.isCancellationRequested) return Promise.reject(cancelled());
    let begun = false;
    const turn = this.lastTurn.then(async () => {
      begun = true;
      if (listener.token?.isCancellationRequested) throw cancelled();
      clearTimeout(this.idle);
      if (this.held?.stamp !== stamp || !this.held.worker.alive) {
        await this.held?.worker.stop();
        this.held = { worker: new Worker(), stamp };
      }
      const { worker } = this.held;
      return worker.ask(name, request, listener).finally(() => {
        this.idle = setTimeout(() => void worker.stop(), IDLE);
      });
    });
    this.lastTurn = turn.catch(() => undefined);
    return new Promise((resolve, reject) => {
      turn.then(resolve, reject);
      listener.token?.onCancellationRequested(() => {
        if (!begun) reject(cancelled());
      });
    });
  }

  /** Gives the worker's memory back, once the requests that were made before have had their turns. */
  release(): Promise<void> {
    const turn = this.lastTurn.then(() => this.held?.worker.stop());
    this.lastTurn = turn;
    return turn;
  }
}
