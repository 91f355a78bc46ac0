import { execFile } from 'node:child_process';
import dns from 'node:dns';
import { existsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import sinon from 'sinon';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { jsonLines, taskAbout } from '../../harness/tasks';
import { writeTinyModel } from '../../harness/tiny-model';
import { connect } from '../../server/jobs/host/connection';
import { followEditor as follow, type HttpSection } from '../../server/models/hub/editor';
import { locateModel } from '../../server/models/hub/locate';
import { HttpSettings } from '../../server/protocol';
import { speakTo } from '../../server/system/advice';
import { ExpectedError } from '../../server/system/errors';
import { silent } from '../../server/system/reporter';
import { forkServer } from '../jobs/forked';
import { CLI } from '../support/command-line';
import { needsLinux } from '../support/needs';
import { scratch } from '../support/scratch';
import {
  BEHIND_PROXY,
  type Certificate,
  filesIn,
  isolateFromHub,
  makeCertificate,
  MODEL,
  startHub,
  startProxy,
  startSocksProxy,
} from './hub-stand-in';

function followEditor(http: HttpSection | undefined) {
  follow(http);
  speakTo(http ? 'editor' : 'terminal');
}

const FILES = filesIn(await writeTinyModel(scratch()));
const CERTIFICATE = makeCertificate();
const BASIC = `Basic ${btoa('ada:s3/cret')}`;

let home: string;
beforeEach(() => {
  home = isolateFromHub();
  // The hub needs a name that is not loopback's, and no resolver is asked about any name.
  const { lookup } = dns;
  sinon
    .stub(dns, 'lookup')
    .callsFake((_name: string, ...rest: unknown[]) =>
      Reflect.apply(lookup, dns, ['127.0.0.1', ...rest]),
    );
});
afterEach(() => {
  followEditor(undefined);
  sinon.restore();
  vi.unstubAllEnvs();
});

async function hubAt(host = 'hub.test', tls?: Certificate) {
  const hub = await startHub(FILES, tls);
  vi.stubEnv('HF_ENDPOINT', hub.url.replace('127.0.0.1', host));
  return hub;
}

/** Into a new cache, so that each call uses the network. */
async function download() {
  vi.stubEnv('HF_HUB_CACHE', scratch());
  const { folder } = await locateModel(MODEL, { weights: true, reporter: silent });
  expect(existsSync(join(folder, 'model.safetensors'))).toBe(true);
}

async function failure() {
  const error = await download().catch((error: unknown) => error);
  expect(error).toBeInstanceOf(ExpectedError);
  return (error as Error).message;
}

function rowsIn(project: string) {
  const path = join(project, 'rows.jsonl');
  writeFileSync(path, jsonLines(taskAbout('bridge')));
  return path;
}

describe("the editor's proxy", () => {
  it.each([
    ['setting', {}, ''],
    ['setting', { proxySupport: 'on' }, ''],
    ['setting', { proxySupport: 'fallback' }, ''],
    ['setting', { noProxy: ['other.test'] }, 'hub.test'],
    ['setting', { noProxy: 7, proxyAuthorization: null, proxyStrictSSL: 'no' }, ''],
    ['variable', { proxy: ' ' }, ''],
    ['variable', { proxySupport: 'off', noProxy: ['*'], proxyAuthorization: BASIC }, ''],
    ['neither', { noProxy: ['.test'] }, ''],
    ['neither', { noProxy: ['other.test', '*'] }, ''],
    ['neither', { noProxy: [] }, 'hub.test'],
  ])('is the %s with %j and NO_PROXY=%s', async (used, http, exempt) => {
    await hubAt();
    const proxies = { setting: await startProxy(), variable: await startProxy() };
    vi.stubEnv('HTTP_PROXY', proxies.variable.url);
    vi.stubEnv('NO_PROXY', exempt);
    followEditor({ proxy: proxies.setting.url, ...http });
    await download();
    const busy = Object.entries(proxies).filter(([, { tunnels }]) => tunnels.length > 0);
    expect(busy.map(([name]) => name).join() || 'neither').toBe(used);
  });

  it('may speak SOCKS5', async () => {
    await hubAt('hub.test', CERTIFICATE);
    vi.stubEnv('NODE_EXTRA_CA_CERTS', CERTIFICATE.file);
    const proxy = await startSocksProxy();
    followEditor({ proxy: proxy.url });
    await download();
    expect(proxy.tunnels).not.toEqual([]);
  });

  it('is not used for a mirror on this machine', async () => {
    await hubAt('localhost');
    const proxy = await startProxy();
    followEditor({ proxy: proxy.url });
    await download();
    expect(proxy.tunnels).toEqual([]);
  });

  it.each(['address', 'header'])('alone is shown the password in its %s', async (place) => {
    const hub = await hubAt();
    const { url, tunnels } = await startProxy({ authorization: BASIC });
    followEditor(
      place === 'address'
        ? { proxy: url.replace('//', '//ada:s3%2Fcret@') }
        : { proxy: url, proxyAuthorization: BASIC },
    );
    await download();
    expect(tunnels).not.toEqual([]);
    expect(JSON.stringify(hub.requests)).not.toContain(BASIC);
  });

  it.each([
    ['http://ada:s3cret@HOST', undefined, /wants a valid name and password/],
    ['http://HOST', 'Basic s3cret\nada', /Cannot reach/],
    ['http://ada:80/s3cret@HOST', undefined, /percent-encoded/],
    ['http://ada:s3cret%@HOST', undefined, /percent-encoded/],
    ['ada:s3cret@HOST', undefined, /http\.proxy is not the address/],
    ['socks4://ada:s3cret@HOST', undefined, /SOCKS5/],
  ])('keeps its password out of the failure of %s', async (address, header, expected) => {
    await hubAt();
    const { host } = new URL((await startProxy({ authorization: BASIC })).url);
    followEditor({ proxy: address.replace('HOST', host), proxyAuthorization: header });
    const message = await failure();
    expect(message).toMatch(expected);
    expect(message).not.toMatch(/\bada\b|s3cret/);
  });

  it('is not asked again for a host that it blocks', async () => {
    await hubAt();
    const proxy = await startProxy({ refusal: 403 });
    followEditor({ proxy: proxy.url });
    expect(await failure()).toMatch(/the proxy refused \(403\).*allow hub\.test/);
    expect(proxy.tunnels).toHaveLength(1);
  });

  it('reaches a warm worker when it changes', async () => {
    await hubAt(BEHIND_PROXY);
    const [closed, open] = [await startProxy({ refusal: 403 }), await startProxy()];
    const server = forkServer();
    const options = { project: scratch(), model: MODEL };
    const line = { options, dataset: { path: rowsIn(options.project) }, line: 1, count: 1 };
    const editor = connect(server.child);
    await editor.sendNotification(HttpSettings, { proxy: closed.url });
    await expect(server.ask('rowsAtLine', line)).rejects.toThrow(/refused.*http\.proxy/);
    await editor.sendNotification(HttpSettings, { proxy: open.url });
    await server.ask('rowsAtLine', line);
    expect(open.tunnels).not.toEqual([]);
  });
});

describe('a certificate', () => {
  it('that nobody trusts is refused, until NODE_EXTRA_CA_CERTS names it', async () => {
    const hub = await hubAt('hub.test', CERTIFICATE);
    expect(await failure()).toMatch(/not trusted.*NODE_EXTRA_CA_CERTS/);
    expect(hub.requests).toEqual([]);
    vi.stubEnv('NODE_EXTRA_CA_CERTS', CERTIFICATE.file);
    await download();
  });

  it('is trusted for a proxy, and for the hub behind it', async () => {
    await hubAt('hub.test', CERTIFICATE);
    const proxy = await startProxy({ tls: CERTIFICATE });
    vi.stubEnv('NODE_EXTRA_CA_CERTS', CERTIFICATE.file);
    followEditor({ proxy: proxy.url.replace('127.0.0.1', 'localhost') });
    await download();
    expect(proxy.tunnels).not.toEqual([]);
  });

  it('goes unchecked without http.proxyStrictSSL, but only through the proxy', async () => {
    await hubAt('hub.test', CERTIFICATE);
    const proxy = (await startProxy({ tls: CERTIFICATE })).url.replace('127.0.0.1', 'localhost');
    const smallFiles = () => locateModel(MODEL, { weights: false, reporter: silent });
    followEditor({ proxy });
    await expect(smallFiles()).rejects.toThrow(/not trusted/);
    followEditor({ proxy, proxyStrictSSL: false, noProxy: ['hub.test'] });
    await expect(smallFiles()).rejects.toThrow(/not trusted/);
    followEditor({ proxy, proxyStrictSSL: false });
    expect(await smallFiles()).toMatchObject({ name: MODEL });
  });

  // Only there can a test give a process a store of its own. Node reads it once, so each is new.
  describe("in the system's store", needsLinux, () => {
    it.each([
      ['SSL_CERT_FILE', CERTIFICATE.file],
      ['SSL_CERT_DIR', dirname(CERTIFICATE.file)],
    ])('is trusted by uqg, from %s', async (name, path) => {
      await hubAt('127.0.0.1', CERTIFICATE);
      vi.stubEnv(name, path);
      const folder = scratch();
      const words = [CLI, 'encode', rowsIn(folder), '--model', MODEL];
      const { stdout } = await promisify(execFile)(process.execPath, words, { cwd: folder });
      expect(stdout).toContain('Passage:');
    });

    it('is trusted by the editor while http.systemCertificates is on', async () => {
      await hubAt('127.0.0.1', CERTIFICATE);
      vi.stubEnv('SSL_CERT_FILE', CERTIFICATE.file);
      const server = forkServer();
      const editor = connect(server.child);
      const wanted = { options: { project: scratch(), model: MODEL }, weights: true };
      await editor.sendNotification(HttpSettings, { systemCertificates: true });
      expect(await server.ask('downloadNeeded', wanted)).toMatchObject({ model: MODEL });
      await editor.sendNotification(HttpSettings, { systemCertificates: false });
      await expect(server.ask('downloadNeeded', wanted)).rejects.toThrow(
        /http\.systemCertificates/,
      );
    });
  });
});

describe('a remedy is one for the place where it is read', () => {
  async function inBoth() {
    const terminal = await failure();
    followEditor({});
    return { terminal, editor: await failure() };
  }

  it.each([0, 200, 403, 418])('for the network, on a %i', async (status) => {
    const hub = await hubAt();
    hub.fault = (_, response) => !!(status ? response.writeHead(status).end() : response.destroy());
    const { terminal, editor } = await inBoth();
    expect(terminal).toMatch(/^(?!.*setting).*HTTPS_PROXY/);
    expect(editor).toMatch(/^(?!.*(HTTPS_PROXY| --)).*the setting http\.proxy/);
  });

  it('for a token, which a running editor can take only from its file', async () => {
    const hub = await hubAt();
    hub.fault = ({ host, headers }, response) =>
      host === 'hub' &&
      headers.authorization !== 'Bearer made-up' &&
      !!response.writeHead(401).end();
    const { terminal, editor } = await inBoth();
    expect(terminal).toContain('HF_TOKEN');
    expect(editor).not.toContain('HF_TOKEN');
    expect(editor).toContain(join(home, 'token'));
    writeFileSync(join(home, 'token'), 'made-up');
    await download();
  });

  it('for a variable', async () => {
    await hubAt();
    vi.stubEnv('HF_HUB_OFFLINE', '1');
    const { terminal, editor } = await inBoth();
    expect(terminal).not.toMatch(/editor|setting/);
    expect(editor).toMatch(/unifiedQg\.model.*when it starts/);
  });
});
