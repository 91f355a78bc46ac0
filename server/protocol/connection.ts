import type { ChildProcess } from 'node:child_process';
import {
  createMessageConnection,
  IPCMessageReader,
  IPCMessageWriter,
  type MessageConnection,
  NotificationType,
} from 'vscode-jsonrpc/node';
import type { HttpSection } from '../models/hub/editor';

/**
 * The editor sends this when it forks the server and when the settings change, and the server passes
 * it on to its workers. It may hold a password, which is why it is not in their environment.
 */
export const HttpSettings = new NotificationType<HttpSection>('httpSettings');

/** A listening connection to a forked server or worker. */
export function connect(child: ChildProcess): MessageConnection {
  const connection = createMessageConnection(
    new IPCMessageReader(child),
    new IPCMessageWriter(child),
  );
  connection.listen();
  return connection;
}
