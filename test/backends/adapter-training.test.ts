import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sinon from 'sinon';
import { afterEach, describe, expect, test } from 'vitest';
import { relativeError, snapshot, worstError } from '../../harness/numbers';
import { randomPairs, writeTinyModel } from '../../harness/tiny-model';
import { type Backend, SLOTS, type Weights } from '../../server/backends/backend';
import { costOf } from '../../server/backends/cost';
import { openBackend } from '../../server/backends/devices';
import { OnnxBackend } from '../../server/backends/onnx/backend';
import { Runtime } from '../../server/backends/onnx/graph/runtime';
import { RecoveringBackend } from '../../server/backends/recovery/backend';
import { SNAPSHOT_MS } from '../../server/backends/recovery/learner';
import { estimateFisher } from '../../server/learning/strider/ewc';
import { type Adapter, adapterFiles, openAdapter, withAdapter } from '../../server/models/adapter';
import { newAdapter, trainable } from '../../server/models/adapter-training';
import { openWeights } from '../../server/models/weights';
import { Random } from '../../server/system/random';
import { silent } from '../../server/system/reporter';
import { trainStep } from '../../server/training/loop';
import { scratch } from '../support/scratch';
import { autodiff, liveTensors, tensorFlow } from '../support/tensorflow';
import { needsWebGpu } from '../support/webgpu';

const SETTINGS = { learningRate: 1e-2, weightDecay: 0.01, maxNorm: 1 };
const LORA = { r: 3, lora_alpha: 5, rank_pattern: { wo: 2 }, lora_dropout: 0.1 };
const OPTIONS = { longest: 64 };

const cpu = await openBackend({ device: 'cpu', threads: 1, precision: 'fp32' });
const sizes = { num_layers: 1, num_decoder_layers: 1 };
const model = await openWeights(await writeTinyModel(scratch(), 'flan', sizes));
const pairs = randomPairs(4, 1, 20);
const start = newAdapter(model.network, 1, LORA);
const { network } = trainable(model, start);
afterEach(() => sinon.restore());

/** While B is zero, so is A's gradient. */
function underWay(adapter: Adapter): Adapter {
  const read = async (name: string) =>
    (await adapter.weights.read(name)).map((value, at) => value + Math.sin(at + name.length) / 20);
  return { ...adapter, weights: { read } };
}

async function lossesOf({ network, weights }: ReturnType<typeof trainable>) {
  const learner = await cpu.learner(network, weights, OPTIONS);
  const losses = (await learner.losses(pairs)).flatMap((row) => [...row]);
  await learner.dispose();
  return losses;
}

/** Steps with a penalty and weight decay, either of which would move a frozen weight that it reached. */
async function train(backend: Backend, beforeStep?: (step: number) => void) {
  const { weights } = trainable(model, underWay(start));
  const learner = await backend.learner(network, weights, OPTIONS);
  await estimateFisher(learner, pairs.slice(0, 1), silent);
  await learner.write('anchor', learner.read('weight'));
  const losses = [];
  for (const step of [0, 1, 2]) {
    beforeStep?.(step);
    losses.push((await trainStep(learner, pairs, SETTINGS, 20)).loss);
  }
  expect(await worstError(model.network, learner.read('weight'), model.weights)).toBe(0);
  const trained = await snapshot(network, learner.read('weight'));
  await learner.dispose();
  return { losses, trained };
}

async function expectSameAsCpu(run: Awaited<ReturnType<typeof train>>) {
  const expected = await train(cpu);
  expect(expected.losses[2]).toBeLessThan(expected.losses[0]!);
  expect(relativeError(run.losses, expected.losses)).toBeLessThan(1e-4);
  expect(await worstError(network, run.trained, expected.trained)).toBeLessThan(1e-3);
}

describe('a new adapter', () => {
  test('changes no loss', async () => {
    expect(await lossesOf(trainable(model, start))).toEqual(await lossesOf(model));
  });

  test('fills A evenly within ±1/√inputs, by seed', async () => {
    const { a } = start.layers.get('encoder.block.0.layer.1.DenseReluDense.wo.weight')!;
    const read = (seed: number) => newAdapter(model.network, seed, { r: 64 }).weights.read(a);
    const units = [...(await read(1))].map((value) => value * Math.sqrt(40));
    expect(Math.max(...units)).toBeCloseTo(1, 2);
    expect(Math.min(...units)).toBeCloseTo(-1, 2);
    expect(units.reduce((sum, unit) => sum + unit ** 2, 0) / units.length).toBeCloseTo(1 / 3, 1);
    expect(await read(1)).toEqual(await read(1));
    expect(await read(1)).not.toEqual(await read(2));
  });
});

describe("an adapter's gradient", () => {
  test.each(['t5', 'flan'] as const)('is that of autodiff, on a tiny %s', async (kind) => {
    const deeper = await openWeights(await writeTinyModel(scratch(), kind));
    const { network, weights } = trainable(deeper, underWay(newAdapter(deeper.network, 1, LORA)));
    const expected = await autodiff(network, weights, pairs);
    const learner = await cpu.learner(network, weights, { ...OPTIONS, microBatchBytes: 1 });
    expect((await learner.accumulate(pairs)) / expected.loss).toBeCloseTo(1, 5);
    expect(await worstError(network, learner.read('gradient'), expected.gradient)).toBeLessThan(
      1e-4,
    );
    await learner.dispose();
  });

  test.each(['lora_A', 'lora_B'])('is the slope along %s, dropout on', async (part) => {
    const { weights } = trainable(model, underWay(start));
    const learner = await cpu.learner(network, weights, OPTIONS);
    await learner.accumulate(pairs, new Random(3));
    const gradient = await snapshot(network, learner.read('gradient'));
    let squares = 0;
    for (const name of network.shapes.keys()) {
      if (name.includes(part)) for (const g of await gradient.read(name)) squares += g * g;
    }
    const lossAfter = async (change: number) => {
      const read: Weights['read'] = async (name) => {
        const [w, g] = [await weights.read(name), await gradient.read(name)];
        return name.includes(part) ? w.map((value, at) => value + (change * g[at]!) / squares) : w;
      };
      await learner.write('weight', { read });
      return learner.accumulate(pairs, new Random(3));
    };
    expect(((await lossAfter(0.02)) - (await lossAfter(-0.02))) / 0.04).toBeCloseTo(1, 1.5);
    await learner.dispose();
  });
});

describe('a frozen weight', () => {
  test('has no slot but its own, and no gradient in the graph', async () => {
    const sessions = sinon.spy(Runtime.prototype, 'session');
    const learner = await cpu.learner(network, trainable(model, start).weights, OPTIONS);
    await learner.accumulate(pairs);
    const { inputNames } = await sessions.lastCall.returnValue;
    expect(inputNames.filter((name) => name.startsWith('gradient:')).sort()).toEqual(
      [...start.shapes.keys()].map((name) => `gradient:${name}`).sort(),
    );
    for (const slot of SLOTS.filter((slot) => slot !== 'weight')) {
      await expect(learner.read(slot).read('shared.weight')).rejects.toThrow('is frozen');
    }
    await learner.dispose();
  });

  test("costs the backward pass one product, and not a trained weight's two", () => {
    const tokens = { source: 7, target: 3 };
    const [full, adapted] = [costOf(model.network, tokens), costOf(network, tokens)];
    expect(full.backward).toBe(2 * full.operations);
    const attention = 4 * 16 * (7 * 7 + 3 * 3 + 3 * 7);
    const added = adapted.operations - full.operations;
    expect(added).toBeGreaterThan(0);
    expect(adapted.backward).toBe(full.operations + attention + 2 * added);
  });
});

test('a trained adapter, saved and opened again, has the losses that it had', async () => {
  const learner = await cpu.learner(network, trainable(model, start).weights, OPTIONS);
  const dropout = new Random(1);
  for (let step = 0; step < 20; step++) await trainStep(learner, pairs, SETTINGS, 0, dropout);
  const losses = (await learner.losses(pairs)).flatMap((row) => [...row]);
  const folder = scratch();
  for (const [file, contents] of adapterFiles({ ...start, weights: learner.read('weight') })) {
    await writeFile(join(folder, file), contents);
  }
  await learner.dispose();

  const sum = (values: number[]) => values.reduce((total, value) => total + value);
  expect(sum(losses)).toBeLessThan(0.8 * sum(await lossesOf(model)));
  expect(relativeError(await lossesOf(await withAdapter(model, folder)), losses)).toBeLessThan(
    1e-5,
  );
  const reopened = await openAdapter(model.network, folder);
  expect(reopened.config).toEqual(start.config);
  expect(await lossesOf(trainable(model, reopened))).toEqual(losses);
});

test('TensorFlow trains an adapter as the CPU does, and keeps no tensor', async () => {
  const before = liveTensors();
  await expectSameAsCpu(await train(tensorFlow));
  expect(liveTensors()).toBe(before);
});

test('a device that fails after a snapshot leaves the CPU to end the same run', async () => {
  const clock = sinon.useFakeTimers({ toFake: ['Date'] });
  const device = await OnnxBackend.open({ provider: 'cpu', threads: 1 });
  const opened = sinon.spy(device, 'learner');
  const warn = sinon.spy();
  const backend = new RecoveringBackend(device, cpu, { ...silent, warn });
  const first: Awaited<ReturnType<Backend['learner']>>[] = [];
  const run = await train(backend, (step) => {
    if (step === 0) void opened.firstCall.returnValue.then((learner) => first.push(learner));
    if (step === 1) clock.tick(SNAPSHOT_MS);
    if (step === 2) sinon.stub(first[0]!, 'update').rejects(new Error('[Device] is lost.'));
  });
  expect(warn.args).toEqual([[expect.stringContaining('goes on on the CPU')]]);
  await expectSameAsCpu(run);
});

test('WebGPU trains an adapter as the CPU does', needsWebGpu, async () => {
  await expectSameAsCpu(await train(await OnnxBackend.open({ provider: 'webgpu', threads: 1 })));
});
