import { createHash } from 'node:crypto';
import { once } from 'node:events';
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type Server,
  type ServerResponse,
} from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { onTestFinished } from 'vitest';

export const MODEL = 'maker/tiny-t5';
export const COMMIT = 'c0ffee'.padEnd(40, '0');

export interface Seen {
  host: 'hub' | 'storage';
  method: string;
  file: string;
  headers: IncomingHttpHeaders;
}

export interface StandIn {
  url: string;
  requests: Seen[];
  /** Answers in the stand-in's place by returning true. */
  fault?: (request: Seen, response: ServerResponse) => boolean;
}

export function hashOf(file: string, content: Buffer): string {
  const digest = isLarge(file)
    ? createHash('sha256')
    : createHash('sha1').update(`blob ${content.length}\0`);
  return digest.update(content).digest('hex');
}

/**
 * A hub on loopback that redirects as the real one does: small files to a path of its own, with no
 * size on the redirect, and weights to a storage host whose ETag is not their hash.
 */
export async function startHub(files: Record<string, Buffer>): Promise<StandIn> {
  const serve = (host: Seen['host']) => (request: IncomingMessage, response: ServerResponse) => {
    const path = request.url!;
    const file = path.split('/').at(-1)!;
    const seen = { host, method: request.method!, file, headers: request.headers };
    standIn.requests.push(seen);
    if (standIn.fault?.(seen, response)) return;

    const content = files[file];
    const refuse = (code: string, more = {}) =>
      void response.writeHead(404, { 'x-error-code': code, ...more }).end();
    if (path.startsWith('/content/')) return sendContent(content!, request, response);
    if (!path.startsWith(`/${MODEL}/`)) return refuse('RepoNotFound');
    if (!['main', COMMIT].includes(path.split('/').at(-2)!)) return refuse('RevisionNotFound');
    if (!content) return refuse('EntryNotFound', { 'x-repo-commit': COMMIT });
    response.writeHead(isLarge(file) ? 302 : 307, {
      'x-repo-commit': COMMIT,
      'x-linked-etag': `"${hashOf(file, content)}"`,
      location: `${isLarge(file) ? storage : ''}/content/${file}`,
      ...(isLarge(file) ? { 'x-linked-size': content.length } : {}),
    });
    response.end('Redirecting');
  };
  const storage = await listen(createServer(serve('storage')));
  const standIn: StandIn = { url: await listen(createServer(serve('hub'))), requests: [] };
  return standIn;
}

/** A tunnelling proxy that reaches loopback only, and lists where it was asked to go. */
export async function startProxy(): Promise<{ url: string; tunnels: string[] }> {
  const tunnels: string[] = [];
  const proxy = createServer().on('connect', (request, client) => {
    tunnels.push(request.url!);
    const target = connect(Number(request.url!.split(':')[1]), '127.0.0.1', () => {
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(target).pipe(client);
    });
    client.on('error', () => target.destroy());
    target.on('error', () => client.destroy());
  });
  return { url: await listen(proxy), tunnels };
}

function sendContent(content: Buffer, request: IncomingMessage, response: ServerResponse): void {
  const from = Number(/^bytes=(\d+)-$/.exec(request.headers.range ?? '')?.[1] ?? 0);
  response.writeHead(from ? 206 : 200, { 'content-length': content.length - from, etag: '"x"' });
  response.end(content.subarray(from));
}

function isLarge(file: string): boolean {
  return /\.(safetensors|bin)$/.test(file);
}

async function listen(server: Server): Promise<string> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
