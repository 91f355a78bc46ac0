import { type ChildProcess, fork } from 'node:child_process';
import type * as vscode from 'vscode';
import {
  createMessageConnection,
  IPCMessageReader,
  IPCMessageWriter,
  type MessageConnection,
} from 'vscode-jsonrpc/node';
import { ask, type Listener, type Request } from '../server/protocol';
import { Refusal } from './notify';
import { nodePath } from './settings';

interface Running {
  child: ChildProcess;
  connection: MessageConnection;
  /** Set once the process is gone. */
  obituary?: string;
}

/** The forked server. It starts at the first request, and again at the next one if it has died. */
export class Server implements vscode.Disposable {
  private running?: Running;

  constructor(
    private readonly script: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  async ask<P, R>(type: Request<P, R>, params: P, listener?: Listener): Promise<R> {
    if (!this.running || this.running.obituary) this.running = this.start();
    const running = this.running;
    try {
      return await ask(running.connection, type, params, listener);
    } catch (error) {
      throw running.obituary ? new Refusal(running.obituary) : error;
    }
  }

  dispose(): void {
    this.running?.child.kill();
  }

  private start(): Running {
    const program = nodePath();
    const child = fork(this.script, {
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

    const running: Running = { child, connection };
    const end = (cause: string): void => {
      const remedy = program
        ? `Check that the setting unifiedQg.nodePath (${program}) names Node.js 20.19 or later.`
        : 'Run the command again to restart it.';
      running.obituary ??= `The server stopped (${cause}). Saved work is safe. ${remedy}`;
      connection.dispose();
    };
    child.on('error', (error) => end(error.message));
    child.on('exit', (code, signal) => end(signal ?? `exit code ${String(code)}`));
    return running;
  }
}
