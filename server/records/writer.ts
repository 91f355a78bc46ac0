// A language model that writes in the local model's place, and what is said to it.

/** Any server with OpenAI's chat API. */
export interface ChatServer {
  url: string;
  /** It crosses between processes, and goes into no file, log or stamp. */
  key?: string;
}

export interface WriterChoice {
  /** The model's name, which is kept with each question. */
  name: string;
  /** Absent: the model is the editor's, and the job's listener speaks to it. */
  server?: ChatServer;
  /** What the author wants of the questions: "for 12-year-olds". */
  instruction?: string;
}

export interface ChatPrompt {
  rules: string;
  /** The author's and the model's turns, beginning and ending with the author's. */
  turns: string[];
  /** The JSON Schema of the reply. The rules show its shape too, as not every model is held to it. */
  schema: Record<string, unknown>;
}

/** Each `cause` completes "The writer …". */
export type ChatReply =
  | { kind: 'text'; text: string }
  /** Another try, or another passage, may do better. */
  | { kind: 'faulty'; cause: string }
  /** `seconds` is how long the server asked us to wait. */
  | { kind: 'busy'; cause: string; seconds?: number }
  /** No try will do better. The cause ends with its remedy. */
  | { kind: 'unusable'; cause: string };

export type Chat = (prompt: ChatPrompt) => Promise<ChatReply>;

/** A model that has written this many characters for one question is going round in circles. */
export const LONGEST_REPLY = 20_000;

/** Why a text is no address of a server. It is not quoted, as it may hold a key. */
export function faultOfAddress(text: string): string | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    return 'Give an address that starts with http:// or https://, such as http://localhost:11434/v1.';
  }
  return url.username || url.password || url.search || url.hash
    ? 'Give the address without a name, a password, a ? or a #. A key is given apart from it.'
    : undefined;
}

/** Whether what is sent to an address stays on this machine. */
export function isLoopback(address: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(address).hostname);
}
