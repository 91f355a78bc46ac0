import * as z from 'zod';
import { ExpectedError } from '../../system/errors';
import { editorSection } from './editor';
import { variable } from './settings';

/** How requests leave this machine. */
export interface Route {
  /** An empty address means no proxy. An address may hold a password, so none is ever shown. */
  httpProxy: string;
  httpsProxy: string;
  noProxy: string;
  authorization?: string;
  /** Whether the certificates that a proxy presents are checked. */
  strictProxy: boolean;
  systemCertificates: boolean;
}

/** The editor only underlines a value of the wrong type. Here it counts as the default. */
const Http = z.object({
  proxy: z.string().trim().catch(''),
  noProxy: z.array(z.string().trim()).catch([]),
  proxyAuthorization: z.string().trim().catch(''),
  proxySupport: z.string().catch('override'),
  proxyStrictSSL: z.boolean().catch(true),
  systemCertificates: z.boolean().catch(true),
});

/** The editor never sends these to its proxy. */
const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];
const SCHEMES = ['http:', 'https:', 'socks:', 'socks5:'];

/** The editor's settings come before the environment's variables, as they do for the editor. */
export function currentRoute(): Route {
  const section = editorSection() ?? {};
  const { systemCertificates } = Http.parse(section);
  const http = Http.parse(followsEditorProxy() ? section : {});
  const chosen = http.proxy && checked(http.proxy, 'The setting http.proxy');
  const httpProxy = chosen || proxyIn('HTTP_PROXY');
  const exempt = http.noProxy.length ? http.noProxy : inEitherCase('NO_PROXY').split(/[,\s]+/);
  return {
    httpProxy,
    httpsProxy: chosen || proxyIn('HTTPS_PROXY') || httpProxy,
    noProxy: exempt.includes('*') ? '*' : [...exempt, ...(chosen ? LOOPBACK : [])].join(),
    authorization: http.proxyAuthorization || undefined,
    strictProxy: http.proxyStrictSSL,
    systemCertificates,
  };
}

/** With `http.proxySupport` off, the editor leaves an extension to find its own proxy. */
export function followsEditorProxy(): boolean {
  const section = editorSection();
  return section !== undefined && Http.parse(section).proxySupport !== 'off';
}

function proxyIn(name: string): string {
  const address = inEitherCase(name);
  return address && checked(address, `The environment variable ${name}`);
}

function inEitherCase(name: string): string {
  return variable(name.toLowerCase()) ?? variable(name) ?? '';
}

function checked(text: string, source: string): string {
  // undici always lets a SOCKS proxy resolve names, which is what the h asks for.
  const address = text.replace(/^socks5h:/i, 'socks5:');
  if (isProxy(address)) return address;
  throw new ExpectedError(
    `${source} is not the address of an HTTP, HTTPS or SOCKS5 proxy. Write it as ` +
      'http://host:port or http://user:password@host:port, with signs in the password ' +
      'percent-encoded.',
  );
}

function isProxy(address: string): boolean {
  try {
    const { protocol, pathname, search, hash, username, password } = new URL(address);
    decodeURIComponent(`${username}:${password}`);
    // A bare / ? or # in a password makes a host of the user's name, which errors would then show.
    return SCHEMES.includes(protocol) && !(pathname + search + hash).includes('@');
  } catch {
    return false;
  }
}
