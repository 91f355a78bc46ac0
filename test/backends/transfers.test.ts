import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Meter } from '../../harness/meter';
import { relativeError } from '../../harness/numbers';
import { randomPairs, writeTinyModel } from '../../harness/tiny-model';
import { MAX_TENSOR_BYTES } from '../../server/backends/batching';
import { openBackend } from '../../server/backends/devices';
import { sizeOf } from '../../server/backends/ops';
import { beamSearch } from '../../server/decoding/beam-search';
import { openWeights } from '../../server/models/weights';
import { Random } from '../../server/system/random';
import { trainStep } from '../../server/training/loop';
import { scratch } from '../support/scratch';
import { needsWebGpu } from '../support/webgpu';

const SETTINGS = { learningRate: 3e-3, weightDecay: 0.01, maxNorm: 1 };
const modelOf = async (sizes: object) =>
  openWeights(
    await writeTinyModel(scratch(), 'flan', { num_layers: 1, num_decoder_layers: 1, ...sizes }),
  );
/** The same heads and vocabulary, and so the same batches, with ten times the weights. */
const [narrow, wide] = [await modelOf({}), await modelOf({ d_model: 120, d_kv: 40, d_ff: 200 })];
const meter = new Meter();
beforeAll(() => meter.start());
afterAll(() => meter.stop());

describe('on WebGPU', needsWebGpu, async () => {
  test('a training step sends up its batch, and gets back its losses and two sums', async () => {
    const gpu = await openBackend({ device: 'webgpu' });
    const batch = randomPairs(4, 1);
    const moved = [];
    for (const { network, weights } of [narrow, wide]) {
      const learner = await gpu.learner(network, weights, { longest: 64 });
      const step = () => trainStep(learner, batch, SETTINGS, 1, new Random(1));
      // The first step makes room for the gradient and the moments.
      await step();
      moved.push(await meter.during(step));
      await learner.dispose();
    }
    const count = (part: 'inputIds' | 'targetIds') => batch.flatMap((pair) => pair[part]).length;
    expect(moved[1]).toMatchObject({ up: moved[0]!.up, down: moved[0]!.down });
    expect(moved[0]!.down).toBe(count('targetIds') + 2);
    expect(moved[0]!.up).toBeLessThan(20 * (count('inputIds') + count('targetIds')));
  });

  test('a decoding step moves no keys or values, even when a source leaves', async () => {
    const gpu = await openBackend({ device: 'webgpu' });
    const moved = [];
    for (const { network, weights } of [narrow, wide]) {
      const decoder = await gpu.decoder(network, weights);
      const searcher = await decoder.searcher({ lengths: [40, 40, 40], beams: 2, maxTokens: 3 });
      const decoding = await searcher.start(randomPairs(3, 1).map(({ inputIds }) => inputIds));
      await decoding.step({ sources: [0, 1, 2], parents: [0, 1, 2], tokens: [0, 0, 0], count: 3 });
      moved.push(
        await meter.during(async () => {
          await decoding.step({
            sources: [0, 1, 2],
            parents: [0, 1, 2],
            tokens: [5, 6, 7],
            count: 3,
          });
          await decoding.step({ sources: [1], parents: [1, 1], tokens: [7, 8], count: 3 });
        }),
      );
      decoding.dispose();
      await decoder.dispose();
    }
    expect(moved[1]).toMatchObject({ up: moved[0]!.up, down: moved[0]!.down });
    // Three hypotheses and then two, with three tokens and their scores for each.
    expect(moved[0]!.down).toBe((3 + 2) * 3 * 2);
  });

  test("flan-t5-base's largest tensors, its two tables, fit a buffer and work there", async () => {
    const { network, weights } = await modelOf({ vocab_size: 32_128, d_model: 768 });
    expect(4 * Math.max(...[...network.shapes.values()].map(sizeOf))).toBeLessThan(
      MAX_TENSOR_BYTES,
    );
    // The last rows are those that a buffer too small would lose.
    const pairs = [{ inputIds: [32_127, 1], targetIds: [32_126] }];
    const results = [];
    for (const device of ['webgpu', 'cpu'] as const) {
      const backend = await openBackend({ device, precision: 'fp32' });
      const learner = await backend.learner(network, weights, { longest: 8 });
      await learner.accumulate(pairs);
      const tails = [];
      for (const name of ['shared.weight', 'lm_head.weight']) {
        tails.push(...(await learner.read('gradient').read(name)).subarray(-2 * 768));
      }
      await learner.dispose();
      const decoder = await backend.decoder(network, weights);
      const [outputs] = await beamSearch(decoder, pairs, { beams: 1, maxTokens: 1 });
      await decoder.dispose();
      results.push({ tails, tokens: outputs![0]!.tokens });
    }
    expect(relativeError(results[0]!.tails, results[1]!.tails)).toBeLessThan(1e-3);
    expect(results[0]!.tokens).toEqual(results[1]!.tokens);
  });
});
