// How any request is sent, heard and failed.
import { randomUUID } from 'node:crypto';
import {
  CancellationToken,
  type MessageConnection,
  NotificationType,
  ProgressType,
  RequestType,
} from 'vscode-jsonrpc';
import type { HttpSection } from '../models/hub/editor';
import type { Problem } from '../records/example';
import type { KeyStyle } from '../records/read-options';
import type { Progress } from '../system/reporter';
import type { DatasetNotice } from './datasets';
import type { GenerationNotice } from './generation';
import type { LearningNotice } from './learning';
import type { ReaderNotice } from './readers';

export interface Project {
  project: string;
}

/** Absent: git's user name, or else the login name. */
export interface Reviewer {
  reviewer?: string;
}

export type Notice =
  | { kind: 'progress'; progress: Progress }
  | { kind: 'warning'; message: string }
  /** Which of a folder's files went to which split. */
  | { kind: 'splits'; message: string }
  | { kind: 'problem'; problem: Problem }
  | DatasetNotice
  | GenerationNotice
  | LearningNotice
  | ReaderNotice;

/** The codes of a `ResponseError`. Any other is a bug, and its data is the stack. */
export const Failure = {
  /** The message says what went wrong and what to do. The data may be an `OpenChoice`. */
  expected: 1,
  cancelled: 2,
} as const;

/** A dataset cannot be read until the author picks from these, or written until they give these up. */
export type OpenChoice = { columns: string[] } | { keyStyles: KeyStyle[] } | { files: string[] };

/**
 * The editor sends this when it forks the server and when the settings change, and the server passes
 * it on to its workers. It may hold a password, which is why it is not in their environment.
 */
export const HttpSettings = new NotificationType<HttpSection>('httpSettings');

export const Notices = new ProgressType<Notice>();

/** A request's notices carry its `job` as their progress token. */
export type Request<P, R> = RequestType<{ job: string; params: P }, R, unknown>;

export interface Listener {
  onNotice?: (notice: Notice) => void;
  token?: CancellationToken;
}

export async function ask<P, R>(
  connection: MessageConnection,
  type: Request<P, R>,
  params: P,
  { onNotice = () => undefined, token = CancellationToken.None }: Listener = {},
): Promise<R> {
  const job = randomUUID();
  const notices = connection.onProgress(Notices, job, onNotice);
  try {
    return await connection.sendRequest(type, { job, params }, token);
  } finally {
    notices.dispose();
  }
}

export function request<P, R>(method: string): Request<P, R> {
  return new RequestType(method);
}
