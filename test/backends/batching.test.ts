import fc from 'fast-check';
import sinon from 'sinon';
import { afterEach, expect, test } from 'vitest';
import { baseNetwork, writeTinyModel } from '../../harness/tiny-model';
import {
  activationBytes,
  gpuMicroBatchBytes,
  MAX_TENSOR_BYTES,
  microBatches,
} from '../../server/backends/batching';
import { Blocks } from '../../server/backends/blocks';
import { costOf } from '../../server/backends/cost';
import { openBackend } from '../../server/backends/devices';
import { POOL_ROWS } from '../../server/backends/mask-pool';
import { DropoutMasks } from '../../server/backends/onnx/graph/dropout';
import { GROUPS, groupsOf } from '../../server/backends/onnx/graph/packing';
import { run, Runtime } from '../../server/backends/onnx/graph/runtime';
import { newAdapter, trainable } from '../../server/models/adapter-training';
import { T5 } from '../../server/models/t5';
import { openWeights } from '../../server/models/weights';
import { Random } from '../../server/system/random';
import { scratch } from '../support/scratch';

const { config } = (await openWeights(await writeTinyModel(scratch(), 'flan'))).network;
const network = new T5({ ...config, vocabulary: 32_128, heads: 12 });
const row = (most: number) =>
  fc.integer({ min: 1, max: most }).map((length) => Array(length).fill(1));
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
afterEach(() => sinon.restore());

test('micro-batches hold every row once, within the budget and the size of a buffer', () => {
  const pairs = fc.array(fc.record({ inputIds: row(512), targetIds: row(128) }), {
    maxLength: 60,
    size: 'max',
  });
  const limits = fc.constantFrom(MAX_TENSOR_BYTES, 2 ** 25);
  const property = fc.property(
    pairs,
    fc.constantFrom(1e7, 3e8, 1e12),
    limits,
    (all, budget, limit) => {
      const batches = microBatches(network, all, budget, limit);
      expect(batches.flat().sort((a, b) => a - b)).toEqual([...all.keys()]);
      for (const batch of batches.filter(({ length }) => length > 1)) {
        const sizes = batch.map((at) => ({
          source: all[at]!.inputIds.length,
          target: all[at]!.targetIds.length,
        }));
        const longest = Math.max(...sizes.map(({ source }) => source));
        expect(sum(sizes.map((size) => costOf(network, size).bytes))).toBeLessThanOrEqual(budget);
        expect(4 * 32_128 * sum(sizes.map(({ target }) => target))).toBeLessThanOrEqual(limit);
        expect(4 * 12 * batch.length * longest ** 2).toBeLessThanOrEqual(limit);
      }
    },
  );
  fc.assert(property, { seed: 1 });
});

test("a GPU takes a base model's step in one pass, unless the machine's memory is small", async () => {
  const base = await baseNetwork(scratch());
  const pairs = Array(16).fill({ inputIds: Array(300).fill(5), targetIds: Array(20).fill(6) });
  const passesWith = (memory: number) =>
    microBatches(base, pairs, gpuMicroBatchBytes(memory)).length;
  expect([32e9, 16e9, 8e9].map(passesWith)).toEqual([1, 2, 4]);
});

test.each([
  ['t5', 'every weight'],
  ['flan', 'every weight'],
  ['flan', 'an adapter'],
  ['flan', 'an adapter of the queries'],
] as const)("a row's cost is what a pass keeps: %s, %s", async (kind, trained) => {
  const model = await openWeights(await writeTinyModel(scratch(), kind));
  const settings = trained.endsWith('queries') ? { target_modules: ['q'] } : {};
  const { network, weights } =
    trained === 'every weight' ? model : trainable(model, newAdapter(model.network, 1, settings));
  const pair = { inputIds: Array(40).fill(5), targetIds: Array(9).fill(6) };
  const learner = await (
    await openBackend({ device: 'cpu', threads: 1 })
  ).learner(network, weights, { longest: 40 });
  const kept = sinon.spy(Blocks.prototype, 'floats');
  await learner.accumulate([pair], new Random(1));
  await learner.dispose();
  const bytes = 4 * sum(kept.args.map(([size]) => size));
  expect(activationBytes(network, pair) / bytes).toBeCloseTo(1, 1);
});

test('attention groups hold every row once, with no padding while lengths are few', () => {
  const lengths = fc.array(fc.constantFrom(3, 40, 41, 200), { minLength: 1, maxLength: 20 });
  const property = fc.property(lengths, (all) => {
    const groups = groupsOf(
      all.map((length) => Array(length).fill(1)),
      GROUPS.cpu,
    );
    expect(groups).toHaveLength(GROUPS.cpu);
    expect(groups.flat().sort((a, b) => a - b)).toEqual([...all.keys()]);
    for (const group of groups) expect(new Set(group.map((at) => all[at])).size).toBeLessThan(2);
  });
  fc.assert(property, { seed: 1 });
});

test('dropout drops its rate of every unit, keeps the mean, and differs from place to place', async () => {
  const runtime = await Runtime.load({ provider: 'cpu', threads: 1 });
  const graph = runtime.graph();
  const masks = new DropoutMasks(graph, 8);
  const outputs = [0, 1].map(() => masks.site(0.1, graph.input('draws', 'int32'), 50)());
  const draws = runtime.indices([...Array(POOL_ROWS).keys()]);
  const results = await run(await runtime.session(graph, { outputs }), { draws });
  const [a, b] = outputs.map((name) => [...(results[name]!.data as Float32Array)]);

  for (let unit = 0; unit < 50; unit++) {
    const column = b!.filter((_, at) => at % 50 === unit);
    expect(column.filter((value) => value === 0)).toHaveLength(0.1 * POOL_ROWS);
    expect(sum(column) / POOL_ROWS).toBeCloseTo(1, 5);
  }
  const droppedByBoth = a!.filter((value, at) => value === 0 && b![at] === 0).length;
  expect(droppedByBoth / a!.length).toBeCloseTo(0.1 * 0.1, 2);
});
