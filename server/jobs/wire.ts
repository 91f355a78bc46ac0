// How a job is asked for in another process. Requests go down; while one is open, notices come up.
import { randomUUID } from 'node:crypto';
import {
  CancellationToken,
  type MessageConnection,
  NotificationType,
  ProgressType,
  RequestType,
} from 'vscode-jsonrpc';
import type { HttpSection } from '../models/hub/editor';
import type { KeyStyle } from '../records/read-options';
import type { Chat, ChatPrompt, ChatReply } from '../records/writer';
import type { Notice } from './notices';
import type * as table from './table';

export type JobName = keyof typeof table;
export type RequestOf<Name extends JobName> = Parameters<(typeof table)[Name]['run']>[0];
export type ResultOf<Name extends JobName> = Awaited<ReturnType<(typeof table)[Name]['run']>>;

/** A request's notices carry its `id` as their progress token. */
export interface Envelope {
  id: string;
  request: unknown;
}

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

/** The one request that goes up: only the extension can reach the editor's language models. */
export function chatOf({ id }: Pick<Envelope, 'id'>): RequestType<ChatPrompt, ChatReply, void> {
  return new RequestType(`chat/${id}`);
}

export interface Listener {
  chat?: Chat;
  onNotice?: (notice: Notice) => void;
  token?: CancellationToken;
}

export async function ask<Name extends JobName>(
  connection: MessageConnection,
  name: Name,
  request: RequestOf<Name>,
  { onNotice = () => undefined, token = CancellationToken.None, chat }: Listener = {},
): Promise<ResultOf<Name>> {
  const envelope: Envelope = { id: randomUUID(), request };
  const notices = connection.onProgress(Notices, envelope.id, onNotice);
  const chats = chat && connection.onRequest(chatOf(envelope), (prompt) => chat(prompt));
  try {
    return await connection.sendRequest<ResultOf<Name>>(name, envelope, token);
  } finally {
    notices.dispose();
    chats?.dispose();
  }
}
