import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { listener } from '../../harness/tasks';
import { writeTinyModel } from '../../harness/tiny-model';
import { currentReader, downloadsFor, openReaderModel } from '../../server/answering/choice';
import type { Weights } from '../../server/backends/backend';
import { runExperiment } from '../../server/experiment/experiment';
import { rebuild } from '../../server/learning/run/rebuild';
import { importModel } from '../../server/learning/transfer/continuation';
import { exportModel } from '../../server/learning/transfer/export';
import { readManifest } from '../../server/models/manifest';
import {
  downloadNeeded,
  modelIsHere,
  modelStamp,
  openModel,
  openStarter,
  starterModelFor,
} from '../../server/project/model/current-model';
import { readHistory } from '../../server/project/tasks/history';
import { rollBack } from '../../server/project/tasks/rollback';
import { DEFAULT_MODEL, type ModelOptions, SMALL_MODEL } from '../../server/records/options';
import { silent } from '../../server/system/reporter';
import { learn, resume, stopAt, weightsOf } from '../support/learning';
import { planFiles } from '../support/plan';
import { scratch } from '../support/scratch';
import { ADAPTED, cacheTinyModels, shipTinyStarters } from '../support/tiny-starter';
import { MODEL, startHub } from './hub-stand-in';

const CPU = { device: 'cpu', threads: 1 } as const;
const quiet = { reporter: silent, onEvent: () => undefined };
const adapted = async (model: Promise<{ weights: Weights }>) => (await model).weights.read(ADAPTED);
const open = (options: Partial<ModelOptions>) =>
  openModel({ project: scratch(), ...options }, silent);
const readerOf = async (options: ModelOptions) =>
  openReaderModel('seq2seq', await currentReader(options, 'seq2seq'), silent);

afterEach(() => void vi.unstubAllEnvs().unstubAllGlobals());

test('the shipped small starter fits flan-t5-small, and a tiny model borrows it', async () => {
  const options = { project: scratch(), model: await writeTinyModel(scratch()) };
  const starter = await openStarter(options, silent);
  expect(starter).toMatchObject({ base: { name: SMALL_MODEL }, starter: expect.any(String) });
  expect(starter.identity).toBe((await open({ model: SMALL_MODEL })).identity);
  const plain = await open({ model: starter.folder });
  expect(plain.identity).not.toBe(starter.identity);
  expect(await plain.weights.read(ADAPTED)).not.toEqual(await starter.weights.read(ADAPTED));
});

describe('with tiny starters', () => {
  beforeEach(async () => {
    await cacheTinyModels();
    await shipTinyStarters();
  });

  test.each([undefined, SMALL_MODEL])('a new project on %s holds one model', async (model) => {
    const options = { project: scratch(), model };
    const { identity } = await openStarter(options, silent);
    expect((await open(options)).identity).toBe(identity);
    expect((await readerOf(options)).identity).toBe(identity);
    expect(await adapted(readerOf(options))).toEqual(await adapted(open(options)));
  });

  test('the paper preset has none in its model, and borrows one', async () => {
    const options = { project: scratch(), model: DEFAULT_MODEL, preset: 'paper' } as const;
    const model = await open(options);
    expect(model).toMatchObject({ starter: undefined, encoding: { markFocus: false } });
    expect(await adapted(openStarter(options, silent))).not.toEqual(
      await model.weights.read(ADAPTED),
    );
  });

  test.each([
    [512, SMALL_MODEL],
    [513, DEFAULT_MODEL],
  ])('a model %i wide borrows that of %s, before it is downloaded too', async (d_model, name) => {
    const model = await writeTinyModel(scratch(), 'flan', { d_model });
    const project = scratch();
    expect(await starterModelFor({ project, model })).toBe(name);
    const files = ['config.json', 'tokenizer.json'];
    const hub = await startHub(
      Object.fromEntries(files.map((file) => [file, readFileSync(join(model, file))])),
    );
    vi.stubEnv('HF_ENDPOINT', hub.url).stubEnv('HF_HUB_OFFLINE', '0').stubEnv('NO_PROXY', '*');
    expect(await starterModelFor({ project, model: MODEL })).toBe(name);
  });

  test("the borrowed starter's model counts as a download, until it is here", async () => {
    const options = { project: scratch(), model: await writeTinyModel(scratch()) };
    expect(await downloadsFor(options)).toEqual([]);
    vi.stubEnv('HF_HUB_CACHE', scratch());
    await expect(downloadsFor(options)).rejects.toThrow(`${SMALL_MODEL} is not wholly in the`);
  });

  test('a first task starts from it, and it is not merged again, here or after an import', async () => {
    const [project, other] = [scratch(), scratch()];
    const starter = await openStarter({ project }, silent);
    const merged = await starter.weights.read(ADAPTED);
    await learn(project, 'bridge', { learningRate: 0 });
    expect(await adapted(open({ project }))).toEqual(merged);
    expect((await open({ project })).identity).not.toBe(starter.identity);

    const exporting = { project, ...CPU, continuable: true };
    const { folder } = await exportModel(exporting, join(scratch(), 'out'), silent);
    expect((await readManifest(folder))!.starter).toBe(starter.starter);
    await importModel(other, folder, silent);
    expect((await readHistory(other))!.starter).toBe(starter.starter);
    for (const options of [{ project: other }, { model: folder }]) {
      expect(await adapted(open(options))).toEqual(merged);
      expect((await readerOf({ project: scratch(), ...options })).identity).toContain('starter');
    }
  });

  test('a strategy that starts afresh starts from it', async () => {
    const project = scratch();
    await learn(project, 'bridge');
    await learn(project, 'river', { strategy: 'dedicated', learningRate: 0 });
    expect(await adapted(open({ project }))).toEqual(await adapted(open({})));
  });

  test.each([true, false])('a stopped first task goes on as it began: %s', async (starter) => {
    const [project, unbroken] = [scratch(), scratch()];
    const request = { starter };
    await expect(learn(project, 'bridge', request, stopAt(1))).rejects.toThrow('stopped');
    await resume(project);
    await learn(unbroken, 'bridge', request);
    expect(await weightsOf(project)).toBe(await weightsOf(unbroken));
    expect((await readHistory(project))!.starter !== undefined).toBe(starter);
  });

  test('a project of format 1 goes on with every weight and no starter, until it is rebuilt', async () => {
    const project = scratch();
    await learn(project, 'bridge', { starter: false, full: true, learningRate: 0 });
    const path = join(project, '.uqg/learned/tasks.json');
    const stored = JSON.parse(readFileSync(path, 'utf8'));
    delete stored.tuning;
    delete stored.encoding.markFocus;
    writeFileSync(path, JSON.stringify({ ...stored, version: 1 }));
    await learn(project, 'river', { strategy: 'dedicated', learningRate: 0 });
    expect(await open({ project })).toMatchObject({ starter: undefined, tuning: 'full' });
    expect(await adapted(open({ project }))).toEqual(
      await adapted(open({ model: DEFAULT_MODEL, preset: 'paper' })),
    );
    await rollBack(project, 'river');

    await rebuild({ project, ...CPU }, quiet);
    expect(await open({ project })).toMatchObject({
      base: { name: DEFAULT_MODEL },
      starter: (await open({})).starter,
      tuning: 'adapter',
      encoding: { markFocus: true },
    });
  });

  test('an adapter needs its model again once that has left the cache', async () => {
    const project = scratch();
    await learn(project, 'bridge');
    expect(await downloadNeeded({ project }, { weights: true })).toBeUndefined();
    vi.stubEnv('HF_HUB_CACHE', scratch());
    expect(await modelIsHere({ project })).toBe(false);
    expect(await downloadNeeded({ project }, { weights: false })).toBeUndefined();
    await expect(downloadNeeded({ project }, { weights: true })).rejects.toThrow('not wholly in');
  });

  test("another release's starter leaves learned weights alone, and is said to be another", async () => {
    const [project, unbroken] = [scratch(), scratch()];
    await learn(unbroken, 'bridge');
    await expect(learn(project, 'bridge', {}, stopAt(3))).rejects.toThrow('stopped');
    const stamp = await modelStamp({ project: unbroken });

    await shipTinyStarters(1);
    expect(await modelStamp({ project: unbroken })).not.toBe(stamp);
    const { reporter, warnings } = listener();
    await resume(project, undefined, reporter);
    expect(await weightsOf(project)).toBe(await weightsOf(unbroken));
    expect(warnings).toContainEqual(expect.stringContaining("another release's starter"));
  });

  test('an experiment has it only where its plan asks', async () => {
    const reportOf = async (starter?: boolean) => {
      const folder = scratch();
      const plan = { model: SMALL_MODEL, starter, strategies: ['finetune'], epochs: 1 };
      for (const [name, text] of Object.entries(planFiles(plan))) {
        writeFileSync(join(folder, name), text);
      }
      const request = { plan: join(folder, 'tiny.plan.json'), ...CPU };
      return (await runExperiment(request, silent, () => undefined)).report;
    };
    const [without, asked] = [await reportOf(), await reportOf(true)];
    expect(without.model).toBe(SMALL_MODEL);
    expect(asked.model).toContain('with starter');
    expect(asked.strategies[0]!.last[0]!.loss).not.toBe(without.strategies[0]!.last[0]!.loss);
  });

  test('an install that lacks it says so', async () => {
    vi.stubGlobal('PATH_TO_STARTER', scratch());
    await expect(open({})).rejects.toThrow(/Cannot read the starter in .*Install Unified QG again/);
  });
});
