import { type ChildProcess, fork } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import {
  createMessageConnection,
  IPCMessageReader,
  IPCMessageWriter,
  type MessageConnection,
} from 'vscode-jsonrpc/node';
import {
  ask,
  type JobName,
  type Listener,
  noRuntimeText,
  type RequestOf,
  type ResultOf,
  runtimeFolder,
} from '../../server/protocol';
import { shareHttpSettings } from './http-settings';
import { Refusal, warn } from './notify';
import { nodePath } from './settings';

/** A server that dies this often in so many minutes would only go on dying. */
const LIMIT = { deaths: 3, minutes: 5 };

interface Running {
  child: ChildProcess;
  connection: MessageConnection;
  /** How many requests somebody is waiting on. */
  awaited: number;
  /** Set once the process is gone. */
  obituary?: string;
}

/** The forked server. It starts at the first request, and again at the next one if it has died. */
export class Server implements vscode.Disposable {
  private running?: Running;
  /** When it died of late. */
  private deaths: number[] = [];
  private disposed = false;

  /** `folder` holds the bundles. */
  constructor(
    private readonly folder: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  async ask<Name extends JobName>(
    name: Name,
    request: RequestOf<Name>,
    listener?: Listener,
  ): Promise<ResultOf<Name>> {
    if (this.disposed) throw new vscode.CancellationError();
    if (this.deaths.length >= LIMIT.deaths) throw new Refusal(this.running?.obituary);
    if (!this.running || this.running.obituary) this.running = this.start();
    const running = this.running;
    const awaited = Number(name !== 'follow');
    running.awaited += awaited;
    try {
      return await ask(running.connection, name, request, listener);
    } catch (error) {
      throw running.obituary ? new Refusal(running.obituary) : error;
    } finally {
      running.awaited -= awaited;
    }
  }

  /** Stops the server and its jobs. The next request starts another, however often it has died. */
  reset(): void {
    this.deaths = [];
    if (!this.running) return;
    this.running.obituary ??= 'The server was restarted. Saved work is safe.';
    this.running.child.kill();
  }

  dispose(): void {
    this.disposed = true;
    this.reset();
  }

  private start(): Running {
    if (!this.running && !existsSync(join(this.folder, 'node_modules', runtimeFolder()))) {
      warn(noRuntimeText());
    }
    const program = nodePath();
    const child = fork(join(this.folder, 'server.js'), {
      execPath: program ?? process.execPath,
      // The extension host's own flags, such as its debugging port, are not for the server.
      execArgv: [],
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', ORT_DISABLE_TELEMETRY: '1' },
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    });
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => this.log.info(text.trimEnd()));
    }
    const connection = createMessageConnection(
      new IPCMessageReader(child),
      new IPCMessageWriter(child),
    );
    connection.listen();
    const sharing = shareHttpSettings(connection);

    const running: Running = { child, connection, awaited: 0 };
    const end = (cause: string): void => {
      running.obituary ??= this.mourn(running, cause, program);
      sharing.dispose();
      connection.dispose();
    };
    child.on('error', (error) => end(error.message));
    child.on('exit', (code, signal) => end(signal ?? `exit code ${String(code)}`));
    return running;
  }

  /** Counts a death, and tells the author unless a failing request is about to. */
  private mourn({ awaited }: Running, cause: string, program: string | undefined): string {
    const now = Date.now();
    this.deaths = [...this.deaths.filter((at) => now - at < LIMIT.minutes * 60_000), now];
    const obituary = [
      `The server stopped (${cause}). Saved work is safe.`,
      this.deaths.length < LIMIT.deaths
        ? 'It restarts by itself.'
        : `That makes ${LIMIT.deaths} times in ${LIMIT.minutes} minutes, so it stays down. The ` +
          'Unified QG output may say why, and Restart Server tries again.',
      ...(program
        ? [`Check that the setting unifiedQg.nodePath (${program}) names Node.js 20.19 or later.`]
        : []),
    ].join(' ');
    this.log.error(obituary);
    if (awaited === 0) warn(obituary);
    return obituary;
  }
}
