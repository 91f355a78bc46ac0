// The side of the server, and of a worker, that faces the process that forked it.
import {
  type CancellationToken,
  createMessageConnection,
  ErrorCodes,
  IPCMessageReader,
  IPCMessageWriter,
  ResponseError,
} from 'vscode-jsonrpc/node';
import { AmbiguousKeyError, UnknownColumnsError } from '../../datasets/row';
import { ForeignFilesError } from '../../files/outputs';
import { followEditor } from '../../models/hub/editor';
import { speakTo } from '../../system/advice';
import { ExpectedError, messageOf, StoppedError } from '../../system/errors';
import * as table from '../table';
import {
  chatOf,
  type Envelope,
  Failure,
  HttpSettings,
  type JobName,
  type Listener,
  Notices,
  type OpenChoice,
} from '../wire';

export type Handler = (
  name: JobName,
  request: unknown,
  listener: Required<Listener>,
) => Promise<unknown>;

/** Answers the parent's requests for any job of the table. */
export function answerParent(handle: Handler): void {
  const connection = createMessageConnection(
    new IPCMessageReader(process),
    new IPCMessageWriter(process),
  );
  for (const name of Object.keys(table) as JobName[]) {
    connection.onRequest(name, ({ id, request }: Envelope, token: CancellationToken) =>
      handle(name, request, {
        onNotice: (notice) => void connection.sendProgress(Notices, id, notice),
        chat: (prompt) => connection.sendRequest(chatOf({ id }), prompt),
        token,
      }).catch((error: unknown) => Promise.reject(failureOf(error))),
    );
  }
  connection.onNotification(HttpSettings, followEditor);
  speakTo('editor');
  connection.listen();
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
