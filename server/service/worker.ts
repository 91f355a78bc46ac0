import { type ChildProcess, fork } from 'node:child_process';
import { join } from 'node:path';
import type { MessageConnection } from 'vscode-jsonrpc/node';
import { editorSection } from '../models/hub/editor';
import { ask, HttpSettings, type Listener, type Request } from '../protocol';
import { connect } from '../protocol/connection';
import { ExpectedError } from '../system/errors';
import { cancelled } from './parent';

/** A warm worker gives its memory back after this many milliseconds without work. */
const IDLE = 10 * 60_000;

interface Asking extends Listener {
  /** The work watches for a cancellation itself, and must not be killed before it has tidied up. */
  gently?: boolean;
}

/** A process for work that blocks its thread. It cannot listen then, so cancelling kills it. */
export class Worker {
  private readonly child: ChildProcess;
  private readonly connection: MessageConnection;
  /** Resolves, with how, once the process is gone. */
  private readonly ended: Promise<string>;
  private gone = false;

  constructor() {
    this.child = fork(join(__dirname, 'worker.js'), [String(process.pid)], {
      env: { ...process.env, ORT_DISABLE_TELEMETRY: '1' },
      execArgv: [],
    });
    this.ended = new Promise((resolve) => {
      this.child.on('exit', (code, signal) => resolve(signal ?? `exit code ${String(code)}`));
      this.child.on('error', (error) => resolve(error.message));
    });
    this.connection = connect(this.child);
    void this.ended.then(() => {
      this.gone = true;
      this.connection.dispose();
    });
  }

  /** Runs one request in a process of its own, which is gone by the time that this settles. */
  static async once<P, R>(type: Request<P, R>, params: P, listener: Asking): Promise<R> {
    const worker = new Worker();
    try {
      return await worker.ask(type, params, listener);
    } finally {
      await worker.stop();
    }
  }

  get alive(): boolean {
    return !this.gone && this.child.connected && !this.child.killed;
  }

  async ask<P, R>(
    type: Request<P, R>,
    params: P,
    { onNotice, token, gently }: Asking = {},
  ): Promise<R> {
    if (token?.isCancellationRequested) throw cancelled();
    const cancellation = gently
      ? undefined
      : token?.onCancellationRequested(() => void this.stop());
    try {
      // A warm worker outlives a change of the settings.
      const http = editorSection();
      if (http) await this.connection.sendNotification(HttpSettings, http);
      return await ask(this.connection, type, params, { onNotice, token });
    } catch (error) {
      if (this.alive) throw error;
      if (this.child.killed) throw cancelled();
      throw new ExpectedError(obituary(await this.ended));
    } finally {
      cancellation?.dispose();
    }
  }

  async stop(): Promise<void> {
    this.child.kill('SIGKILL');
    await this.ended;
  }
}

/** A worker that is kept between requests, with what it has loaded. Requests take turns. */
export class WarmWorker {
  private held?: { worker: Worker; stamp: string };
  private idle?: NodeJS.Timeout;
  private lastTurn: Promise<unknown> = Promise.resolve();

  /** A new `stamp` means that what the worker has loaded is stale, and it is replaced. */
  ask<P, R>(stamp: string, type: Request<P, R>, params: P, listener: Listener): Promise<R> {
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
      return worker.ask(type, params, listener).finally(() => {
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

function obituary(cause: string): string {
  // The system kills a process that takes too much memory, and V8 aborts when its heap is full.
  const remedy = ['SIGKILL', 'SIGABRT'].includes(cause)
    ? 'It may have run out of memory: close other programs, or try a smaller model or file.'
    : 'The Unified QG output has its last words.';
  return `The worker process stopped (${cause}). Nothing that was saved is lost. ${remedy}`;
}
