// A GPU's host takes about 47 µs for each node, whatever its size, so these counts are its speed.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Meter } from '../../harness/meter';
import { randomPairs, writeTinyModel } from '../../harness/tiny-model';
import { openBackend } from '../../server/backends/devices';
import { newAdapter, trainable } from '../../server/models/adapter-training';
import { openWeights } from '../../server/models/weights';
import { Random } from '../../server/system/random';
import { trainStep } from '../../server/training/loop';
import { scratch } from '../support/scratch';
import { needsWebGpu } from '../support/webgpu';

const SETTINGS = { learningRate: 3e-3, weightDecay: 0.01, maxNorm: 1 };
const BASE_DEPTH = { num_layers: 12, num_decoder_layers: 12, vocab_size: 5000 };
const model = await openWeights(await writeTinyModel(scratch(), 'flan', BASE_DEPTH));
const meter = new Meter();
beforeAll(() => meter.start());
afterAll(() => meter.stop());

describe("on WebGPU, at a base model's depth", needsWebGpu, () => {
  test("an adapter's step of 16 rows is 3 runs and at most 6,500 nodes", async () => {
    const { network, weights } = trainable(model, newAdapter(model.network, 1));
    const gpu = await openBackend({ device: 'webgpu' });
    const learner = await gpu.learner(network, weights, { longest: 64 });
    const update = () => learner.update({ ...SETTINGS, gradientScale: 1, penaltyWeight: 1 });
    // The first makes room for the slots.
    await update();
    const step = () => trainStep(learner, randomPairs(16, 1, 12), SETTINGS, 1, new Random(1));
    const [whole, updating] = [await meter.during(step), await meter.during(update)];
    await learner.dispose();
    expect(whole.runs).toBe(3);
    expect(whole.nodes).toBeLessThanOrEqual(6500);
    expect(updating.nodes).toBeLessThanOrEqual(36);
  });

  test('a decoding step is one run of at most 300 nodes, even as a source leaves', async () => {
    const decoder = await (
      await openBackend({ device: 'webgpu' })
    ).decoder(model.network, model.weights);
    const searcher = await decoder.searcher({ lengths: [2, 3], beams: 2, maxTokens: 2 });
    const decoding = await searcher.start([
      [5, 1],
      [6, 7, 1],
    ]);
    for (const sources of [[0, 1], [1]]) {
      const step = { sources, parents: [sources[0]!, 1], tokens: [0, 0], count: 3 };
      const { runs, nodes } = await meter.during(() => decoding.step(step));
      expect(runs).toBe(1);
      expect(nodes).toBeLessThanOrEqual(300);
    }
    decoding.dispose();
    await decoder.dispose();
  });
});
