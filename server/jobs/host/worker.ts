import { type ChildProcess, fork } from 'node:child_process';
import { join } from 'node:path';
import type { MessageConnection } from 'vscode-jsonrpc/node';
import { editorSection } from '../../models/hub/editor';
import { ExpectedError } from '../../system/errors';
import { ask, HttpSettings, type JobName, type Listener } from '../wire';
import { connect } from './connection';
import { cancelled } from './parent';

export interface Asking extends Listener {
  /** The work watches for a cancellation itself, and must not be killed before it has tidied up. */
  gentle?: boolean;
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

  get alive(): boolean {
    return !this.gone && this.child.connected && !this.child.killed;
  }

  async ask(
    name: JobName,
    request: unknown,
    { gentle, ...listener }: Asking = {},
  ): Promise<unknown> {
    const { token } = listener;
    if (token?.isCancellationRequested) throw cancelled();
    const cancellation = gentle
      ? undefined
      : token?.onCancellationRequested(() => void this.stop());
    try {
      // A warm worker outlives a change of the settings.
      const http = editorSection();
      if (http) await this.connection.sendNotification(HttpSettings, http);
      return await ask(this.connection, name, request as never, listener);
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

function obituary(cause: string): string {
  // The system kills a process that takes too much memory, and V8 aborts when its heap is full.
  const remedy = ['SIGKILL', 'SIGABRT'].includes(cause)
    ? 'It may have run out of memory: close other programs, or try a smaller model or file.'
    : 'The Unified QG output has its last words.';
  return `The worker process stopped (${cause}). Nothing that was saved is lost. ${remedy}`;
}
