import { createSecureContext } from 'node:tls';
import { buildConnector, type Dispatcher, EnvHttpProxyAgent } from 'undici';
import { trustedCertificates } from './certificates';
import type { Route } from './route';

const SILENCE_MS = 120_000;

export async function dispatcherFor(route: Route): Promise<Dispatcher> {
  const { httpProxy, httpsProxy, noProxy, authorization } = route;
  const ca = await trustedCertificates({ system: route.systemCertificates });
  const verified = { secureContext: createSecureContext({ ca }) };
  const proxied = route.strictProxy ? verified : { rejectUnauthorized: false };
  return new EnvHttpProxyAgent({
    httpProxy,
    httpsProxy,
    noProxy,
    token: authorization,
    // Given this, undici would speak TLS to a SOCKS proxy too.
    proxyTls: [httpProxy, httpsProxy].some((proxy) => /^https:/i.test(proxy)) ? proxied : undefined,
    requestTls: proxied,
    // As a function it serves direct connections alone, which are verified whatever a proxy is spared.
    connect: buildConnector(verified),
    headersTimeout: SILENCE_MS,
    bodyTimeout: SILENCE_MS,
  });
}
