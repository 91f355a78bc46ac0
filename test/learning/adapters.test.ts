import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { writeTinyModel } from '../../harness/tiny-model';
import { rebuild } from '../../server/learning/run/rebuild';
import { importModel } from '../../server/learning/transfer/continuation';
import { exportModel } from '../../server/learning/transfer/export';
import { withAdapter } from '../../server/models/adapter';
import { writeModel } from '../../server/models/model-folder';
import { readHeader } from '../../server/models/safetensors';
import { type ModelWeights, openWeights } from '../../server/models/weights';
import { openModel } from '../../server/project/model/current-model';
import { openTasks } from '../../server/project/tasks/learned';
import { rollBack } from '../../server/project/tasks/rollback';
import { silent } from '../../server/system/reporter';
import { copyOf, learn, resume, stopAt, weightsOf } from '../support/learning';
import { scratch } from '../support/scratch';

const CPU = { device: 'cpu', threads: 1 } as const;
const model = await writeTinyModel(scratch());
const first = scratch();
await learn(first, 'bridge', { model });

const open = (project: string) => openModel({ project }, silent);
const exported = async (project: string, options = {}) =>
  (await exportModel({ project, ...CPU, ...options }, join(scratch(), 'out'), silent)).folder;

async function differing(a: ModelWeights, b: ModelWeights) {
  const names = [];
  for (const name of a.network.shapes.keys()) {
    const [one, other] = [await a.weights.read(name), await b.weights.read(name)];
    if (one.some((value, at) => value !== other[at])) names.push(name);
  }
  return names;
}

test('a task changes the matrices that its adapter is on, and stores nothing else', async () => {
  const project = copyOf(first);
  await expect(learn(project, 'river', {}, stopAt(3))).rejects.toThrow('stopped');
  const learned = join(project, '.uqg/learned');
  const files = readdirSync(learned, { recursive: true, encoding: 'utf8' }).filter((file) =>
    file.endsWith('.safetensors'),
  );
  expect(files.map((file) => basename(file, '.safetensors')).sort()).toEqual([
    'adapter_model',
    'checkpoint',
    'fisher',
  ]);
  for (const file of files) {
    const { tensors } = await readHeader(join(learned, file));
    expect([...tensors.keys()].filter((name) => !name.includes('.lora_'))).toEqual([]);
    expect(tensors.size).toBeGreaterThan(0);
  }

  expect((await resume(project)).lambda).toBeGreaterThan(0);
  const trained = await open(project);
  expect(await differing(trained, await openWeights(model))).toEqual([
    ...trained.adapter!.layers.keys(),
  ]);
});

test('every task can be rolled back to, here and after an import', async () => {
  const [project, other] = [copyOf(first), scratch()];
  for (const name of ['a', 'b', 'c', 'd'])
    await learn(project, name, { epochs: 1, strategy: 'finetune' });
  await importModel(other, await exported(project, { continuable: true }), silent);
  for (const each of [project, other]) {
    await rollBack(each, 'a');
    expect(await weightsOf(each)).toBe(await weightsOf(first));
  }
});

test.each([{ full: true }, { preset: 'paper' as const }])(
  'a project that begins with %o trains every weight, and goes on so',
  async (request) => {
    const project = scratch();
    await learn(project, 'bridge', { model, ...request });
    const before = await open(project);
    await learn(project, 'river');
    expect(await differing(await open(project), before)).toContain('shared.weight');
    await expect(exported(project, { adapter: true })).rejects.toThrow('has no adapter');
  },
);

test('only a rebuild takes a project from an adapter to every weight', async () => {
  const project = copyOf(first);
  await expect(learn(project, 'river', { full: true })).rejects.toThrow('uqg rebuild --full');
  await rebuild({ project, full: true, ...CPU }, { reporter: silent, onEvent: () => undefined });
  expect(await differing(await open(project), await openWeights(model))).toContain('shared.weight');
});

test.each([
  { given: undefined, rates: [3e-3, 3e-4, 3e-3] },
  { given: 0.01, rates: [0.01, 0.01, 0.01] },
])('a rebuild keeps a chosen rate, and no default one: $given', async ({ given, rates }) => {
  const project = scratch();
  const summaries = [await learn(project, 'bridge', { model, learningRate: given, epochs: 1 })];
  for (const full of [true, false]) {
    summaries.push(
      ...(await rebuild({ ...CPU, project, full }, { reporter: silent, onEvent: () => undefined })),
    );
  }
  expect(summaries.map(({ recipe }) => recipe.learningRate)).toEqual(rates);
});

test('the exported adapter makes the exported model of its base, and names no folder', async () => {
  const [adapter, whole] = [await exported(first, { adapter: true }), await exported(first)];
  const joined = await withAdapter(await openWeights(model), adapter);
  expect(await differing(joined, await openWeights(whole))).toEqual([]);
  expect(existsSync(join(adapter, 'config.json'))).toBe(false);
  expect(JSON.parse(readFileSync(join(adapter, 'adapter_config.json'), 'utf8'))).toMatchObject({
    peft_type: 'LORA',
    base_model_name_or_path: basename(model),
  });
  await expect(openModel({ project: scratch(), model: adapter }, silent)).rejects.toThrow(
    'holds an adapter alone',
  );
});

test('an adapter is never put on another model, and an export brings a folder along', async () => {
  const [project, other, base] = [scratch(), scratch(), await writeTinyModel(scratch())];
  await learn(project, 'bridge', { model: base });
  const carried = await exported(project, { continuable: true });
  const trained = await openWeights(carried);

  await writeModel(base, { folder: base, network: trained.network }, trained.weights);
  await expect(open(project)).rejects.toThrow(`${base} no longer holds the model that learned`);
  renameSync(base, join(scratch(), 'moved'));
  await expect(open(project)).rejects.toThrow(`the model in ${base}, which is gone`);

  await importModel(other, carried, silent);
  expect(await differing(await open(other), trained)).toEqual([]);
  rmSync(carried, { recursive: true });
  await learn(other, 'river', { strategy: 'dedicated' });
  expect(await openTasks(other)).toHaveLength(2);
});
