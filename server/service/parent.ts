import {
  type CancellationToken,
  createMessageConnection,
  ErrorCodes,
  IPCMessageReader,
  IPCMessageWriter,
  type NotificationType,
  ResponseError,
} from 'vscode-jsonrpc/node';
import { AmbiguousKeyError, UnknownColumnsError } from '../datasets/row';
import { ForeignFilesError } from '../files/outputs';
import { Failure, type Notice, Notices, type OpenChoice, type Request } from '../protocol';
import type { PassedOver } from '../records/example';
import { speakTo } from '../system/advice';
import { ExpectedError, messageOf, StoppedError } from '../system/errors';
import type { Reporter } from '../system/reporter';

/** A file that is wrong on every line must not flood the editor. */
const MOST_PROBLEMS = 1000;
/** Nor must a download. In milliseconds. */
const PROGRESS_INTERVAL = 100;

/** One open request: how its handler speaks, and how it hears of a cancellation. */
export class Job implements Reporter {
  private problems = 0;
  private told = { activity: '', at: 0, done: 0 };

  constructor(
    readonly onNotice: (notice: Notice) => void,
    readonly token: CancellationToken,
  ) {}

  /** The cancellation, for a run that takes a checkpoint first. */
  get stop(): AbortSignal {
    const stop = new AbortController();
    this.token.onCancellationRequested(() => stop.abort());
    return stop.signal;
  }

  progress: Reporter['progress'] = (progress) => {
    const { activity, done, total } = progress;
    // Questions come in bursts, and the last of one is what shows until the next.
    const gained = done - this.told.done >= total / 100;
    const due = gained || Date.now() - this.told.at >= PROGRESS_INTERVAL;
    if (!due && activity === this.told.activity && done < total) return;
    this.told = { activity, at: Date.now(), done };
    this.onNotice({ kind: 'progress', progress });
  };

  warn: Reporter['warn'] = (message) => this.onNotice({ kind: 'warning', message });

  splits = (message: string): void => this.onNotice({ kind: 'splits', message });

  passedOver = (passage: PassedOver): void => this.onNotice({ kind: 'passedOver', passage });

  problem: Reporter['problem'] = (problem) => {
    if (++this.problems <= MOST_PROBLEMS) this.onNotice({ kind: 'problem', problem });
    if (this.problems === MOST_PROBLEMS + 1) {
      this.warn(`Only the first ${MOST_PROBLEMS} problems are listed. Mend those to see the rest.`);
    }
  };
}

/** The process that forked this one, and sends it requests. */
export class Parent {
  private readonly connection = createMessageConnection(
    new IPCMessageReader(process),
    new IPCMessageWriter(process),
  );

  answer<P, R>(type: Request<P, R>, handler: (params: P, job: Job) => R | Promise<R>): void {
    this.connection.onRequest(
      type.method,
      async ({ job, params }: { job: string; params: P }, token: CancellationToken) => {
        const send = (notice: Notice): void =>
          void this.connection.sendProgress(Notices, job, notice);
        try {
          return await handler(params, new Job(send, token));
        } catch (error) {
          throw failureOf(error);
        }
      },
    );
  }

  hear<P>(type: NotificationType<P>, handler: (params: P) => void): void {
    this.connection.onNotification(type, handler);
  }

  listen(): void {
    speakTo('editor');
    this.connection.listen();
  }
}

export function cancelled(): Error {
  return new ResponseError(Failure.cancelled, 'Cancelled.');
}

function failureOf(error: unknown): Error {
  if (error instanceof ResponseError) return error;
  if (error instanceof StoppedError) return cancelled();
  if (error instanceof ExpectedError) {
    return new ResponseError(Failure.expected, error.message, choiceIn(error));
  }
  const stack = error instanceof Error ? error.stack : undefined;
  return new ResponseError(ErrorCodes.InternalError, messageOf(error), stack);
}

function choiceIn(error: ExpectedError): OpenChoice | undefined {
  if (error instanceof ForeignFilesError) return { files: error.files };
  if (error instanceof UnknownColumnsError) return { columns: error.columns };
  return error instanceof AmbiguousKeyError ? { keyStyles: error.styles } : undefined;
}
