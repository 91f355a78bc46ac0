import { type Dispatcher, request } from 'undici';
import { ExpectedError, messageOf } from '../../system/errors';
import { dispatcherFor } from './dispatcher';
import { explain, explainSilence, networkSettings } from './refusals';
import { PassingError, withRetries } from './retries';
import { currentRoute } from './route';
import { COMMIT, endpoint, type Token, token } from './settings';

/** A file on the hub. */
export interface HubFile {
  name: string;
  commit: string;
  /** SHA-256 for a large (LFS) file, else git's SHA-1 of the blob. */
  hash: string;
  size: number;
}

/** `absent`: the hub vouches that the commit has no such file. `unknown`: a bare 404. */
export type Lookup = HubFile | 'absent' | 'unknown';

type Reply = Dispatcher.ResponseData & { url: URL };

const HASH = /^([0-9a-f]{40}|[0-9a-f]{64})$/;
const MOST_REDIRECTS = 10;

/** Speaks to the hub about one model. This is the only code of the product that uses the network. */
export class HubClient {
  private constructor(
    readonly model: string,
    private readonly endpoint: string,
    private readonly token: Token | undefined,
    private readonly dispatcher: Dispatcher,
    readonly signal?: AbortSignal,
  ) {}

  static async open(model: string, signal?: AbortSignal): Promise<HubClient> {
    return new HubClient(model, endpoint(), token(), await dispatcherFor(currentRoute()), signal);
  }

  /** Looks up a file that every model has, so that a bare 404 means there is no such model. */
  async commitOf(revision: string): Promise<string> {
    const replies = await this.head('config.json', revision);
    const commit = firstHeader(replies, 'x-repo-commit');
    if (commit !== undefined && COMMIT.test(commit)) return commit;
    const last = replies.at(-1)!;
    throw last.statusCode === 404 ? this.refusal(last) : this.notAHub('a commit');
  }

  async lookUp(name: string, commit: string): Promise<Lookup> {
    const replies = await this.head(name, commit);
    const last = replies.at(-1)!;
    if (last.statusCode === 404) {
      return header(last, 'x-error-code') === 'EntryNotFound' ? 'absent' : 'unknown';
    }
    const tag = firstHeader(replies, 'x-linked-etag') ?? header(last, 'etag') ?? '';
    const hash = tag.replace(/^W\/|"/g, '');
    const size = Number(firstHeader(replies, 'x-linked-size') ?? header(last, 'content-length'));
    if (!HASH.test(hash) || !Number.isSafeInteger(size)) {
      throw this.notAHub(`the hash and size of ${name}`);
    }
    return { name, commit, hash, size };
  }

  /** A file's bytes from `offset` on, each chunk with its place: a server may start from 0. */
  async *chunks(file: HubFile, offset: number): AsyncGenerator<{ bytes: Buffer; at: number }> {
    const range: Record<string, string> = offset > 0 ? { range: `bytes=${offset}-` } : {};
    const reply = (await this.follow('GET', file.name, file.commit, range)).at(-1)!;
    if (reply.statusCode >= 300) throw this.refusal(reply);
    let at = reply.statusCode === 206 ? offset : 0;
    let cause = 'it closed early';
    try {
      for await (const bytes of reply.body as AsyncIterable<Buffer>) {
        yield { bytes, at };
        at += bytes.length;
      }
    } catch (error) {
      this.signal?.throwIfAborted();
      cause = messageOf(error);
    }
    if (at >= file.size) return;
    throw new PassingError(
      `The connection to ${reply.url.host} dropped at byte ${at} of ${file.size} of ` +
        `${this.model}'s ${file.name} (${cause}). Try again: the download resumes there.`,
    );
  }

  text(file: HubFile): Promise<string> {
    return withRetries(async () => {
      const parts: Buffer[] = [];
      for await (const { bytes } of this.chunks(file, 0)) parts.push(bytes);
      return Buffer.concat(parts).toString('utf8');
    }, this.signal);
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }

  private head(name: string, revision: string): Promise<Reply[]> {
    return withRetries(async () => {
      const replies = await this.follow('HEAD', name, revision);
      const last = replies.at(-1)!;
      const missingFile = [undefined, 'EntryNotFound'].includes(header(last, 'x-error-code'));
      if (last.statusCode < 400 || (last.statusCode === 404 && missingFile)) return replies;
      throw this.refusal(last);
    }, this.signal);
  }

  /** Every reply along a chain of redirects: the hub describes a file on the redirect itself. */
  private async follow(
    method: 'GET' | 'HEAD',
    name: string,
    revision: string,
    headers: Record<string, string> = {},
  ): Promise<Reply[]> {
    const path = `${this.model}/resolve/${encodeURIComponent(revision)}/${name}`;
    const replies: Reply[] = [];
    for (let url = new URL(`${this.endpoint}/${path}`); replies.length <= MOST_REDIRECTS;) {
      const reply = await this.send(method, url, headers);
      replies.push(reply);
      if (method === 'HEAD' || reply.statusCode >= 300) await reply.body.dump();
      const location = header(reply, 'location');
      const described = method === 'HEAD' && header(reply, 'x-linked-size') !== undefined;
      if (Math.floor(reply.statusCode / 100) !== 3 || !location || described) return replies;
      url = new URL(location, url);
    }
    throw this.notAHub('an end to its redirects');
  }

  private async send(
    method: 'GET' | 'HEAD',
    url: URL,
    extra: Record<string, string>,
  ): Promise<Reply> {
    const { dispatcher, signal } = this;
    const headers = { ...extra, 'user-agent': 'unified-qg', 'accept-encoding': 'identity' };
    // Large files redirect to storage hosts, which must never see the token.
    const token = this.isEndpoint(url) ? this.token : undefined;
    const credentials = token ? { authorization: `Bearer ${token.value}` } : {};
    try {
      const options = { method, headers: { ...headers, ...credentials }, dispatcher, signal };
      return { ...(await request(url, options)), url };
    } catch (error) {
      signal?.throwIfAborted();
      throw explainSilence(this.model, url.host, error);
    }
  }

  private isEndpoint(url: URL): boolean {
    return url.origin === new URL(this.endpoint).origin;
  }

  private refusal(reply: Reply): Error {
    return explain({
      model: this.model,
      host: reply.url.host,
      atEndpoint: this.isEndpoint(reply.url),
      status: reply.statusCode,
      header: (name) => reply.headers[name]?.toString(),
      token: this.token,
    });
  }

  private notAHub(missing: string): Error {
    return new ExpectedError(
      `${new URL(this.endpoint).host} did not give ${missing} for ${this.model}, as a Hugging ` +
        `Face hub would. See whether a sign-in page is in the way, and check ${networkSettings()}.`,
    );
  }
}

function header({ headers }: Reply, name: string): string | undefined {
  return [headers[name]].flat()[0];
}

function firstHeader(replies: Reply[], name: string): string | undefined {
  return replies.map((reply) => header(reply, name)).find((value) => value !== undefined);
}
