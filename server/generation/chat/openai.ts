// A server with OpenAI's chat API: OpenAI's own, Ollama, llama.cpp and their like.
import OpenAI, { APIConnectionError, APIError } from 'openai';
import { Agent, fetch } from 'undici';
import { dispatcherFor } from '../../models/hub/dispatcher';
import { currentRoute } from '../../models/hub/route';
import {
  type Chat,
  type ChatPrompt,
  type ChatReply,
  type ChatServer,
  isLoopback,
  LONGEST_REPLY,
} from '../../records/writer';
import { advice } from '../../system/advice';
import { ExpectedError, messageOf } from '../../system/errors';

/** Ollama's default is 1, at which a small model strays from the passage. */
const TEMPERATURE = 0.4;
const LONGEST_QUOTE = 300;

/** How a server names the settings that it may refuse. OpenAI's reasoning models take no temperature. */
const OPTIONAL = {
  temperature: /temperature/i,
  seed: /seed/i,
  response_format: /response.format|json.schema/i,
};
type Optional = keyof typeof OPTIONAL;

/**
 * No limit on tokens is sent: Ollama knows only `max_tokens`, which OpenAI's reasoning models refuse.
 * The reply is streamed instead, and dropped if it runs on.
 */
export async function chatWith(server: ChatServer, model: string, seed?: number): Promise<Chat> {
  const client = await clientFor(server);
  const refused = new Set<Optional>();
  const chat: Chat = async (prompt) => {
    const json_schema = { name: 'question', strict: true, schema: prompt.schema };
    const response_format = { type: 'json_schema', json_schema } as const;
    const settings = { temperature: TEMPERATURE, seed, response_format };
    for (const name of refused) Reflect.deleteProperty(settings, name);
    try {
      const body = { model, messages: messagesOf(prompt), ...settings };
      return await replyIn(await client.chat.completions.create({ ...body, stream: true }));
    } catch (error) {
      const setting = (Object.keys(settings) as Optional[]).find((name) => refuses(error, name));
      if (!setting) return failureOf(error, server);
      refused.add(setting);
      return chat(prompt);
    }
  };
  return chat;
}

/** The names of a server's models. No passage is sent. */
export async function modelsAt(server: ChatServer): Promise<string[]> {
  try {
    const { data } = await (await clientFor(server)).models.list();
    return data.map(({ id }) => id).sort();
  } catch (error) {
    if (error instanceof ExpectedError) throw error;
    throw new ExpectedError(`The writer ${failureOf(error, server).cause}`);
  }
}

async function clientFor({ url, key }: ChatServer): Promise<OpenAI> {
  // A proxy must not see what the author means to keep on this machine.
  const dispatcher = isLoopback(url) ? new Agent() : await dispatcherFor(currentRoute());
  // The library would add headers from the OPENAI_ variables, which are not for this server.
  const headers = {
    'content-type': 'application/json',
    ...(key && { authorization: `Bearer ${key}` }),
  };
  const send = (address: string, init: object): Promise<unknown> =>
    fetch(address, { ...init, headers, dispatcher, redirect: 'manual' });
  return new OpenAI({
    baseURL: new URL(url).pathname === '/' ? new URL('/v1', url).href : url,
    apiKey: 'unused',
    fetch: send as typeof globalThis.fetch,
    // Its own waits are silent, and have no upper bound.
    maxRetries: 0,
    logLevel: 'off',
  });
}

function messagesOf({ rules, turns }: ChatPrompt): OpenAI.ChatCompletionMessageParam[] {
  return [
    { role: 'system', content: rules },
    ...turns.map((content, at) => ({ role: at % 2 ? 'assistant' : 'user', content }) as const),
  ];
}

async function replyIn(chunks: AsyncIterable<OpenAI.ChatCompletionChunk>): Promise<ChatReply> {
  let [text, refusal] = ['', ''];
  let ending: string | null | undefined;
  for await (const { choices } of chunks) {
    // Chunks that report usage or filtering have no choice, or no delta.
    const choice: Partial<OpenAI.ChatCompletionChunk.Choice> | undefined = choices[0];
    text += choice?.delta?.content ?? '';
    refusal += choice?.delta?.refusal ?? '';
    ending ??= choice?.finish_reason;
    if (text.length > LONGEST_REPLY) return { kind: 'faulty', cause: 'wrote on without end' };
  }
  if (refusal) return { kind: 'faulty', cause: `refused (${refusal.slice(0, LONGEST_QUOTE)})` };
  if (ending === 'content_filter') return { kind: 'faulty', cause: 'refused, by its filter' };
  if (ending === 'length') return { kind: 'faulty', cause: 'was cut short by its limit on tokens' };
  return { kind: 'text', text };
}

function refuses(error: unknown, setting: Optional): boolean {
  const isInvalid = error instanceof APIError && (error.status === 400 || error.status === 422);
  return isInvalid && OPTIONAL[setting].test(error.message);
}

function failureOf(error: unknown, { url, key }: ChatServer): Exclude<ChatReply, { kind: 'text' }> {
  const { host } = new URL(url);
  // Some servers repeat the key that they refuse.
  const words = key ? rootOf(error).replaceAll(key, '[key]') : rootOf(error);
  const said = `(${words.replace(/\s+/g, ' ').slice(0, LONGEST_QUOTE)})`;
  const unusable = (cause: string): { kind: 'unusable'; cause: string } => ({
    kind: 'unusable',
    cause: `at ${host} ${cause}`,
  });
  if (error instanceof APIConnectionError) {
    return /other side closed|ECONNRESET/.test(words)
      ? { kind: 'faulty', cause: `dropped the connection ${said}` }
      : unusable(`cannot be reached ${said}. Check the address, and that the server is running.`);
  }
  const { status = 0, headers, code } = error instanceof APIError ? (error as APIError) : {};
  if (status >= 300 && status < 400)
    return unusable('redirects, and no redirect is followed. Give the final address.');
  if (status === 401 || status === 403) {
    const way = advice({ terminal: 'Put it in UQG_WRITER_KEY', editor: 'Run Choose Writer' });
    return unusable(`${key ? 'refuses the' : 'wants a'} key ${said}. ${way}.`);
  }
  if (status === 404 || status === 405) {
    return unusable(
      `was not found ${said}. Check the model's name, and the address, which often ends in /v1.`,
    );
  }
  // OpenAI answers 429 for a spent budget too, and no wait mends that.
  if (status === 402 || code === 'insufficient_quota')
    return unusable(`has no credit left ${said}. Add some, or choose another writer.`);
  // llama.cpp answers 503 while it loads its model, and Ollama when its queue is full.
  if (status === 429 || status === 503)
    return { kind: 'busy', cause: `is busy ${said}`, seconds: waitAskedBy(headers) };
  return { kind: 'faulty', cause: `failed ${said}` };
}

/** "Connection error." says less than the error behind it. */
function rootOf(error: unknown): string {
  const behind: unknown =
    error instanceof AggregateError ? error.errors[0] : error instanceof Error && error.cause;
  return behind ? rootOf(behind) : messageOf(error);
}

/** In seconds. `Retry-After` is a number of those, or a date. */
function waitAskedBy(headers?: Headers): number | undefined {
  const after = headers?.get('retry-after') ?? '';
  const seconds = [
    parseFloat(headers?.get('retry-after-ms') ?? '') / 1000,
    parseFloat(after),
    (Date.parse(after) - Date.now()) / 1000,
  ].find(Number.isFinite);
  return seconds === undefined ? undefined : Math.max(0, seconds);
}
