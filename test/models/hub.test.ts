import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { statfs, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { locateModel, pendingDownloadBytes } from '../../server/models/hub/locate';
import { hubCacheFolder } from '../../server/models/hub/settings';
import { ExpectedError, InputError } from '../../server/system/errors';
import { type Progress, silent } from '../../server/system/reporter';
import { scratch } from '../support/scratch';
import {
  COMMIT,
  hashOf,
  isolateFromHub,
  MODEL,
  type StandIn,
  startHub,
  startProxy,
} from './hub-stand-in';

vi.mock('node:fs/promises', async (original) => {
  const real = await original<typeof import('node:fs/promises')>();
  return { ...real, statfs: vi.fn(real.statfs), symlink: vi.fn(real.symlink) };
});

const WEIGHTS = Buffer.from(Array.from({ length: 300_000 }, (_, index) => index % 251));
const WEIGHTS_HASH = hashOf('model.safetensors', WEIGHTS);
const SMALL = { 'config.json': Buffer.from('{"a":1}'), 'tokenizer.json': Buffer.from('{"b":22}') };
const SMALL_BYTES = 15;
const WHOLE = { ...SMALL, 'model.safetensors': WEIGHTS };

let home: string;
beforeEach(() => {
  home = isolateFromHub();
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.mocked(symlink).mockReset();
});

async function hubWith(files: Record<string, Buffer> = WHOLE) {
  const hub = await startHub(files);
  vi.stubEnv('HF_ENDPOINT', `${hub.url}/`);
  return hub;
}

const locate = (more: Partial<Parameters<typeof locateModel>[1]> = {}, name = MODEL) =>
  locateModel(name, { weights: true, reporter: silent, ...more });
const pending = () => pendingDownloadBytes(MODEL, { weights: true });
const cached = (...path: string[]) => join(home, 'hub', 'models--maker--tiny-t5', ...path);
const hasWeights = ({ folder }: { folder: string }) =>
  fs.readFileSync(join(folder, 'model.safetensors')).equals(WEIGHTS);
const ranges = (hub: StandIn) =>
  hub.requests.filter(({ host }) => host === 'storage').map(({ headers }) => headers.range);
const indexOf = (...shards: string[]) => Buffer.from(JSON.stringify({ weight_map: { ...shards } }));

async function expectFailure(job: Promise<unknown>, kind: typeof ExpectedError, message: RegExp) {
  await expect(job).rejects.toThrow(message);
  await expect(job).rejects.toBeInstanceOf(kind);
}

/** Sends the first third of the weights, then hangs up on that request and `more` after it. */
function dropWeights(hub: StandIn, more: number) {
  hub.fault = ({ host }, response) => {
    if (host !== 'storage' || ranges(hub).length > 1 + more) return false;
    const first = ranges(hub).length === 1;
    response.writeHead(first ? 200 : 206, { connection: 'close' });
    response.end(WEIGHTS.subarray(0, first ? 100_000 : 0));
    return true;
  };
}

describe('the cache', () => {
  it('is laid out as huggingface_hub lays it out', async () => {
    await hubWith();
    const model = await locate();
    expect(model).toEqual({ name: MODEL, folder: cached('snapshots', COMMIT), revision: COMMIT });
    expect(hasWeights(model)).toBe(true);
    expect(fs.readFileSync(cached('refs', 'main'), 'utf8')).toBe(COMMIT);
    const weights = join(model.folder, 'model.safetensors');
    // Windows allows links only to administrators and in Developer Mode.
    if (process.platform !== 'win32' || fs.lstatSync(weights).isSymbolicLink()) {
      expect(fs.readlinkSync(weights)).toBe(join('..', '..', 'blobs', WEIGHTS_HASH));
    }
    expect(fs.readdirSync(cached('.no_exist', COMMIT))).toEqual(['tokenizer_config.json']);
    expect(fs.readdirSync(cached('blobs'))).toHaveLength(3);
  });

  it('serves a whole model with no request, by branch or by commit', async () => {
    const hub = await hubWith();
    const model = await locate();
    hub.requests.length = 0;
    expect(await locate()).toEqual(model);
    expect(await locate({ revision: COMMIT })).toEqual(model);
    expect(await pending()).toBe(0);
    expect(hub.requests).toEqual([]);
  });

  it('tells the size of a download and writes nothing', async () => {
    await hubWith();
    expect(await pending()).toBe(SMALL_BYTES + WEIGHTS.length);
    expect(fs.readdirSync(home)).toEqual([]);
  });

  it('leaves the weights until they are wanted', async () => {
    const hub = await hubWith();
    await locate({ weights: false });
    expect(hub.requests.map(({ file }) => file)).not.toContain('model.safetensors');
    expect(await pending()).toBe(WEIGHTS.length);
  });

  it('is all there is under HF_HUB_OFFLINE', async () => {
    const hub = await hubWith();
    const model = await locate({ weights: false });
    hub.requests.length = 0;
    vi.stubEnv('HF_HUB_OFFLINE', '1');
    expect(await locate({ weights: false })).toEqual(model);
    await expectFailure(locate(), ExpectedError, /Unset HF_HUB_OFFLINE/);
    expect(hub.requests).toEqual([]);
  });

  it('fetches again a blob that was deleted under its link', async () => {
    await hubWith();
    await locate();
    fs.rmSync(cached('blobs', WEIGHTS_HASH));
    expect(hasWeights(await locate())).toBe(true);
  });

  it('holds copies where links are not allowed', async () => {
    await hubWith();
    vi.mocked(symlink).mockRejectedValue(new Error('EPERM'));
    const model = await locate();
    expect(fs.lstatSync(join(model.folder, 'model.safetensors')).isFile()).toBe(true);
    expect(hasWeights(model)).toBe(true);
  });

  it('stays whole under several downloads at once', async () => {
    await hubWith();
    const models = await Promise.all([locate(), locate(), locate()]);
    expect(models.map(hasWeights)).toEqual([true, true, true]);
    expect(fs.readdirSync(cached('blobs'))).toHaveLength(3);
  });

  it('lies where the variables say, the most specific first', () => {
    vi.stubEnv('XDG_CACHE_HOME', join(home, 'caches'));
    expect(hubCacheFolder()).toBe(join(home, 'hub'));
    vi.stubEnv('HF_HOME', '');
    expect(hubCacheFolder()).toBe(join(home, 'caches', 'huggingface', 'hub'));
    vi.stubEnv('HF_HUB_CACHE', join(home, 'models'));
    expect(hubCacheFolder()).toBe(join(home, 'models'));
  });

  it('says so when it cannot be written', async () => {
    await hubWith();
    fs.writeFileSync(join(home, 'hub'), '');
    await expectFailure(locate(), ExpectedError, /Cannot write to the model cache.*HF_HUB_CACHE/);
  });
});

describe('a download', () => {
  it('does not start where the disk has no room for it', async () => {
    const hub = await hubWith();
    const stats = { blocks: 1, bavail: 0, bsize: 1 };
    vi.mocked(statfs).mockResolvedValueOnce(stats as never);
    await expectFailure(locate(), ExpectedError, /Downloading .* needs 1 MB .* Make room/);
    expect(hub.requests.filter(({ host }) => host === 'storage')).toEqual([]);
  });

  it('reports progress that rises to the total', async () => {
    await hubWith();
    const seen: Progress[] = [];
    await locate({ reporter: { ...silent, progress: (progress) => seen.push(progress) } });
    const done = seen.map((progress) => progress.done);
    const total = SMALL_BYTES + WEIGHTS.length;
    expect(done).toEqual(done.toSorted((a, b) => a - b));
    expect(done.some((bytes) => bytes > SMALL_BYTES && bytes < total)).toBe(true);
    expect(seen.at(-1)).toMatchObject({ done: total, total, unit: 'bytes' });
  });

  it('takes every shard of an index', async () => {
    const index = indexOf('a.safetensors', 'b.safetensors', 'a.safetensors');
    const shards = { 'a.safetensors': WEIGHTS, 'b.safetensors': WEIGHTS.subarray(7) };
    const files = { ...SMALL, ...shards, 'model.safetensors.index.json': index };
    await hubWith(files);
    expect(await pending()).toBe(Buffer.concat(Object.values(files)).length);
    expect(fs.readdirSync((await locate()).folder).sort()).toEqual(Object.keys(files).sort());
  });

  it('resumes by itself after a dropped connection', async () => {
    const hub = await hubWith();
    dropWeights(hub, 0);
    expect(hasWeights(await locate())).toBe(true);
    expect(ranges(hub)).toEqual([undefined, 'bytes=100000-']);
  });

  it('gives up on a dead connection, and resumes on the next run', async () => {
    const hub = await hubWith();
    dropWeights(hub, 3);
    await expectFailure(locate(), ExpectedError, /dropped at byte 100000 of 300000.*resumes/);
    expect(await pending()).toBe(200_000);
    expect(hasWeights(await locate())).toBe(true);
    expect(ranges(hub).at(-1)).toBe('bytes=100000-');
  });

  it('copes with a reset, and with a server that ignores ranges', async () => {
    const hub = await hubWith();
    hub.fault = ({ host }, response) => {
      if (host !== 'storage') return false;
      response.writeHead(200, { 'content-length': WEIGHTS.length });
      if (ranges(hub).length > 1) response.end(WEIGHTS);
      else response.write(WEIGHTS.subarray(0, 200_000), () => response.destroy());
      return true;
    };
    expect(hasWeights(await locate())).toBe(true);
  });

  it("takes over a dead process's bytes, and leaves a live one's alone", async () => {
    const hub = await hubWith();
    const partial = (pid: number) => cached('blobs', `${WEIGHTS_HASH}.uqg-${pid}-ab.incomplete`);
    fs.mkdirSync(cached('blobs'), { recursive: true });
    fs.writeFileSync(partial(spawnSync(process.execPath, ['-v']).pid), WEIGHTS.subarray(0, 500));
    fs.writeFileSync(partial(process.pid), WEIGHTS.subarray(0, 900));
    expect(hasWeights(await locate())).toBe(true);
    expect(ranges(hub)).toEqual(['bytes=500-']);
    expect(fs.statSync(partial(process.pid)).size).toBe(900);
  });

  it('stops when cancelled, and keeps what it has', async () => {
    const hub = await hubWith();
    hub.fault = ({ host }, response) => {
      if (host === 'storage') response.write(WEIGHTS.subarray(0, 1000));
      return host === 'storage';
    };
    const cancel = new AbortController();
    const progress = ({ done }: Progress) => done > SMALL_BYTES && cancel.abort();
    const job = locate({ signal: cancel.signal, reporter: { ...silent, progress } });
    await expect(job).rejects.toMatchObject({ name: 'AbortError' });
    expect(await pending()).toBeLessThan(WEIGHTS.length);
  });

  it.each(['model.safetensors', 'tokenizer.json'] as const)(
    'checks the hash of %s',
    async (name) => {
      const hub = await hubWith();
      hub.fault = ({ method, file }, response) => {
        if (method === 'GET' && file === name) response.end(Buffer.alloc(WHOLE[name].length));
        return response.writableEnded;
      };
      await expectFailure(locate(), ExpectedError, new RegExp(`${name} arrived damaged`));
      expect(fs.readdirSync(cached('blobs')).join()).not.toContain(hashOf(name, WHOLE[name]));
      hub.fault = undefined;
      expect(hasWeights(await locate())).toBe(true);
    },
  );

  it.each(['variable', 'file'])('shows the token in a %s to the hub alone', async (place) => {
    const hub = await hubWith();
    if (place === 'variable') vi.stubEnv('HF_TOKEN', 'made-up');
    else fs.writeFileSync(join(home, 'token'), 'made-up\n');
    await locate();
    const sent = hub.requests.map(({ host, headers }) => `${host}: ${headers.authorization}`);
    expect(new Set(sent)).toEqual(new Set(['hub: Bearer made-up', 'storage: undefined']));
  });

  it('goes through HTTP_PROXY, unless NO_PROXY names the host', async () => {
    const hub = await hubWith();
    const proxy = await startProxy();
    vi.stubEnv('HTTP_PROXY', proxy.url);
    vi.stubEnv('NO_PROXY', '127.0.0.1');
    await locate({ weights: false });
    expect(proxy.tunnels).toEqual([]);
    vi.stubEnv('NO_PROXY', undefined);
    expect(hasWeights(await locate())).toBe(true);
    expect(proxy.tunnels).toContain(new URL(hub.url).host);
  });

  it('waits out a brief 429', async () => {
    const hub = await hubWith();
    hub.fault = (_, response) =>
      hub.requests.length === 1 && !!response.writeHead(429, { 'retry-after': '0' }).end();
    expect(hasWeights(await locate())).toBe(true);
  });

  it('waits until the quota in RateLimit is renewed', async () => {
    const hub = await hubWith();
    const renewal = Date.now() + 2000;
    hub.fault = (_, response) =>
      Date.now() < renewal && !!response.writeHead(429, { ratelimit: '"resolvers";r=0;t=2' }).end();
    expect(hasWeights(await locate())).toBe(true);
  });
});

describe('a failure names its remedy', () => {
  it.each([
    [401, {}, InputError, /401.*set HF_TOKEN/],
    [403, { 'x-error-code': 'GatedRepo' }, InputError, /Accept its terms/],
    [403, { 'x-error-message': 'Outside the scope' }, InputError, /Outside the scope.*token/],
    [403, {}, ExpectedError, /^(?!.*token).*firewall.*allow 127\.0\.0\.1/i],
    [429, { ratelimit: '"resolvers";r=0;t=254' }, ExpectedError, /in 255 seconds/],
    [429, { ratelimit: ['"api";r=7;t=290', '"pages";t=99;r=0'] }, ExpectedError, /in 100 seconds/],
    [429, { ratelimit: '"api";r=70;t=290', 'retry-after': '45' }, ExpectedError, /in 45 seconds/],
    [429, { 'retry-after': 'Fri, 01 Jan 2100 00:00:00 GMT' }, ExpectedError, /in \d+ seconds/],
    [404, {}, InputError, /no such model/],
    [429, { 'retry-after': '300' }, ExpectedError, /Try again in 300 seconds/],
    [503, { 'retry-after': '0' }, ExpectedError, /503.*Try again later/],
    [200, {}, ExpectedError, /sign-in page/],
    [302, { location: '/again' }, ExpectedError, /an end to its redirects/],
  ])('for a %i', async (status, headers, kind, message) => {
    const hub = await hubWith();
    hub.fault = (_, response) => !!response.writeHead(status, headers).end();
    await expectFailure(locate(), kind, message);
    expect(fs.readdirSync(home)).toEqual([]);
  });

  it.each([401, 403, 404])(
    'for a %i from storage, which is not about the model',
    async (status) => {
      const hub = await hubWith();
      vi.stubEnv('HF_TOKEN', 'made-up');
      hub.fault = ({ host }, response) => host === 'storage' && !!response.writeHead(status).end();
      const { message } = await locate().then(
        () => new Error('It was downloaded.'),
        (error: Error) => error,
      );
      expect(message).toContain(`${hub.requests.at(-1)!.headers.host} answered ${status}`);
      expect(message).not.toMatch(/token|spelling/i);
    },
  );

  it('for a wrong name, revision or address', async () => {
    const hub = await hubWith();
    await expectFailure(locate({}, 'maker/other'), InputError, /maker\/other.*Check the spelling/);
    await expectFailure(locate({ revision: 'v2' }), InputError, /no such revision/);
    await expectFailure(locate({ revision: '../x' }), InputError, /not a revision/);
    hub.fault = (_, response) => !!response.destroy();
    await expectFailure(locate(), ExpectedError, /Cannot reach 127\.0\.0\.1.*HTTPS_PROXY/);
    vi.stubEnv('HTTP_PROXY', 'not an address');
    await expectFailure(locate(), ExpectedError, /http:\/\/host:port/);
    vi.stubEnv('HF_ENDPOINT', 'not an address');
    await expectFailure(locate(), ExpectedError, /HF_ENDPOINT is not an address/);
  });

  const index = 'model.safetensors.index.json';
  it.each([
    [/only pickle weights.*save_pretrained/, { ...SMALL, 'pytorch_model.bin': WEIGHTS }],
    [/spiece\.model but no tokenizer/, { 'config.json': WEIGHTS, 'spiece.model': WEIGHTS }],
    [/no model\.safetensors/, SMALL],
    [/no config\.json/, {}],
    [/lacks a\.safetensors/, { ...SMALL, [index]: indexOf('a.safetensors') }],
    [/files beside it/, { ...SMALL, [index]: indexOf('../a.safetensors') }],
  ])('for %s, on the hub or in a folder', async (message, files: Record<string, Buffer>) => {
    await hubWith(files);
    await expectFailure(locate(), InputError, message);
    await expectFailure(locate({}, folderWith(files)), InputError, message);
  });
});

describe('a folder', () => {
  it('is used as it is, and never looked for on the hub', async () => {
    const hub = await hubWith();
    const folder = folderWith(WHOLE);
    expect(await locate({}, `${folder}/.`)).toEqual({ name: folder, folder });
    expect(await pendingDownloadBytes(folder, { weights: true })).toBe(0);
    await expectFailure(locate({}, join(folder, 'gone')), InputError, /no model folder at/);
    await expectFailure(locate({}, join(folder, 'config.json')), InputError, /is a file/);
    expect(hub.requests).toEqual([]);
  });
});

function folderWith(files: Record<string, Buffer>) {
  const folder = scratch();
  for (const [name, content] of Object.entries(files))
    fs.writeFileSync(join(folder, name), content);
  return folder;
}
