import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type Server,
  type ServerResponse,
} from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { type AddressInfo, connect, createServer as createTcpServer } from 'node:net';
import { join } from 'node:path';
import { Server as TlsServer } from 'node:tls';
import { onTestFinished, vi } from 'vitest';
import { scratch } from '../support/scratch';

export const MODEL = 'maker/tiny-t5';
export const COMMIT = 'c0ffee'.padEnd(40, '0');

/** On loopback, yet not among the addresses that the editor keeps from its proxy. */
export const BEHIND_PROXY = '127.0.0.2';

const ourPorts = new Set<number>();

export interface Certificate {
  file: string;
  cert: Buffer;
  key: Buffer;
}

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

/** Hides this machine's hub, cache, token and proxy, and returns the empty `HF_HOME`. */
export function isolateFromHub(): string {
  for (const name of Object.keys(process.env)) {
    if (/^(HF_|HUGGINGFACE_|XDG_CACHE_HOME)|_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  }
  const home = scratch();
  vi.stubEnv('HF_HOME', home);
  return home;
}

/** One that signs itself, so that nobody trusts it yet. */
export function makeCertificate(): Certificate {
  const folder = scratch();
  const request = `req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=stand-in -keyout key.pem
    -out cert.pem -addext subjectAltName=DNS:localhost,DNS:hub.test,IP:127.0.0.1`;
  execFileSync('openssl', request.split(/\s+/), { cwd: folder, stdio: 'pipe' });
  const file = join(folder, 'cert.pem');
  return { file, cert: readFileSync(file), key: readFileSync(join(folder, 'key.pem')) };
}

export function filesIn(folder: string): Record<string, Buffer> {
  return Object.fromEntries(
    readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]),
  );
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
export async function startHub(files: Record<string, Buffer>, tls?: Certificate): Promise<StandIn> {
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
  const storage = await listen(serverWith(tls).on('request', serve('storage')));
  const standIn: StandIn = {
    url: await listen(serverWith(tls).on('request', serve('hub'))),
    requests: [],
  };
  return standIn;
}

interface Rules {
  /** The `Proxy-Authorization` that it demands. */
  authorization?: string;
  /** The status with which it refuses every tunnel. */
  refusal?: number;
  tls?: Certificate;
}

/** A tunnelling proxy that reaches the stand-ins only, and lists where it was asked to go. */
export async function startProxy(rules: Rules = {}): Promise<{ url: string; tunnels: string[] }> {
  const tunnels: string[] = [];
  const proxy = serverWith(rules.tls).on('connect', (request, client) => {
    const refuse = (status: number) =>
      void client.on('error', () => client.destroy()).end(`HTTP/1.1 ${status} Refused\r\n\r\n`);
    // A desktop editor that is given this proxy sends it requests of its own.
    const port = Number(request.url!.split(':').at(-1));
    if (!ourPorts.has(port)) return refuse(502);
    tunnels.push(request.url!);
    if (request.headers['proxy-authorization'] !== rules.authorization) return refuse(407);
    if (rules.refusal) return refuse(rules.refusal);
    const target = connect(port, '127.0.0.1', () => {
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(target).pipe(client);
    });
    client.on('error', () => target.destroy());
    target.on('error', () => client.destroy());
  });
  return { url: await listen(proxy), tunnels };
}

/** A SOCKS5 proxy with no password, likewise. */
export async function startSocksProxy(): Promise<{ url: string; tunnels: number[] }> {
  const tunnels: number[] = [];
  const proxy = createTcpServer(async (client) => {
    client.on('error', () => client.destroy());
    await once(client, 'data');
    client.write(Buffer.from([5, 0]));
    const [request] = (await once(client, 'data')) as [Buffer];
    const port = request.readUInt16BE(request.length - 2);
    if (!ourPorts.has(port)) return void client.destroy();
    tunnels.push(port);
    client.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    client.pipe(connect(port, '127.0.0.1').on('error', () => client.destroy())).pipe(client);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  return { url: `socks5h://127.0.0.1:${(proxy.address() as AddressInfo).port}`, tunnels };
}

function sendContent(content: Buffer, request: IncomingMessage, response: ServerResponse): void {
  const from = Number(/^bytes=(\d+)-$/.exec(request.headers.range ?? '')?.[1] ?? 0);
  response.writeHead(from ? 206 : 200, { 'content-length': content.length - from, etag: '"x"' });
  response.end(content.subarray(from));
}

function isLarge(file: string): boolean {
  return /\.(safetensors|bin)$/.test(file);
}

function serverWith(tls?: Certificate): Server {
  return tls ? createSecureServer(tls) : createServer();
}

async function listen(server: Server): Promise<string> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  ourPorts.add(port);
  onTestFinished(() => {
    ourPorts.delete(port);
    server.close();
    server.closeAllConnections();
  });
  return `${server instanceof TlsServer ? 'https' : 'http'}://127.0.0.1:${port}`;
}
