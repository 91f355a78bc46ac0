import { describe, expect, test } from 'vitest';
import { snapshot, worstError } from '../../harness/numbers';
import { randomPairs, writeTinyModel } from '../../harness/tiny-model';
import { microBatches } from '../../server/backends/batching';
import { openBackend } from '../../server/backends/devices';
import { openWeights } from '../../server/models/weights';
import { Random } from '../../server/system/random';
import { scratch } from '../support/scratch';
import { autodiff } from '../support/tensorflow';

const backend = await openBackend({ device: 'cpu', threads: 1 });
const pairs = randomPairs(9, 1);

describe.each(['t5', 'flan'] as const)('a tiny %s', async (kind) => {
  const { network, weights } = await openWeights(await writeTinyModel(scratch(), kind));

  async function gradientOf(
    batch = pairs,
    { microBatchBytes = 1e9, from = weights, seed = 0 } = {},
  ) {
    const learner = await backend.learner(network, from, { longest: 64, microBatchBytes });
    const loss = await learner.accumulate(batch, seed ? new Random(seed) : undefined);
    const gradient = await snapshot(network, learner.read('gradient'));
    await learner.dispose();
    return { loss, gradient };
  }

  test.each([1, 2, 9])('has the gradients of TensorFlow.js autodiff, on %i rows', async (rows) => {
    const batch = pairs.slice(0, rows);
    const expected = await autodiff(network, weights, batch);
    const { loss, gradient } = await gradientOf(batch);
    expect(loss / expected.loss).toBeCloseTo(1, 5);
    expect(await worstError(network, gradient, expected.gradient)).toBeLessThan(1e-4);
  });

  test.each([1, 150_000])('has the same gradient in micro-batches of %i bytes', async (bytes) => {
    expect(microBatches(network, pairs, bytes).length).toBeGreaterThan(2);
    const [whole, cut] = [await gradientOf(), await gradientOf(pairs, { microBatchBytes: bytes })];
    expect(cut.loss / whole.loss).toBeCloseTo(1, 5);
    expect(await worstError(network, cut.gradient, whole.gradient)).toBeLessThan(1e-4);
  });

  test('drops out by seed', async () => {
    const losses = [];
    for (const seed of [0, 1, 1, 2]) losses.push((await gradientOf(pairs, { seed })).loss);
    expect(losses[1]).toBe(losses[2]);
    expect(new Set(losses).size).toBe(3);
  });

  test.each(['shared', 'encoder.*[qk].weight', 'encoder.*v.weight', 'wi', 'relative', 'EncDec'])(
    'has the slope that its gradient says, dropout on, along %s',
    async (pattern) => {
      const { gradient } = await gradientOf(pairs, { seed: 3 });
      const names = [...network.shapes.keys()].filter((name) => new RegExp(pattern).test(name));
      let squares = 0;
      for (const name of names) for (const g of await gradient.read(name)) squares += g * g;
      // A step along the gradient that should change the loss by `change`.
      const lossAfter = async (change: number) => {
        const read = async (name: string) => {
          const [w, g] = [await weights.read(name), await gradient.read(name)];
          return names.includes(name)
            ? w.map((value, at) => value + (change * g[at]!) / squares)
            : w;
        };
        return (await gradientOf(pairs, { from: { read }, seed: 3 })).loss;
      };
      expect(((await lossAfter(0.02)) - (await lossAfter(-0.02))) / 0.04).toBeCloseTo(1, 1.5);
    },
  );
});
