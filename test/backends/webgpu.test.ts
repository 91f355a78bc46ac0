import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { relativeError, snapshot, worstError } from '../../harness/numbers';
import { randomPairs, writeTinyModel } from '../../harness/tiny-model';
import type { Backend } from '../../server/backends/backend';
import { describeDevices, openBackend } from '../../server/backends/devices';
import { OnnxBackend } from '../../server/backends/onnx/backend';
import { beamSearch, type Prompt, type Search } from '../../server/decoding/beam-search';
import { estimateFisher } from '../../server/learning/strider/ewc';
import { type ModelWeights, openWeights } from '../../server/models/weights';
import { Random } from '../../server/system/random';
import { silent } from '../../server/system/reporter';
import { trainStep } from '../../server/training/loop';
import { needs } from '../support/needs';
import { scratch } from '../support/scratch';
import { needsWebGpu } from '../support/webgpu';

const SETTINGS = { learningRate: 3e-3, weightDecay: 0.01, maxNorm: 1 };
const LONGEST = 64;
const cpu = await openBackend({ device: 'cpu', threads: 1, precision: 'fp32' });

/** Steps with EWC and dropout, in several micro-batches, and then generation. */
async function exercise(backend: Backend, { network, weights }: ModelWeights) {
  const options = { longest: LONGEST, microBatchBytes: 500_000 };
  const learner = await backend.learner(network, weights, options);
  await estimateFisher(learner, randomPairs(2, 1), silent);
  await learner.write('anchor', learner.read('weight'));
  const dropout = new Random(1);
  const steps = [];
  for (const seed of [2, 3, 4]) {
    steps.push(await trainStep(learner, randomPairs(8, seed, LONGEST), SETTINGS, 200, dropout));
  }
  const trained = await snapshot(network, learner.read('weight'));
  await learner.dispose();

  const decoder = await backend.decoder(network, trained);
  const prompts = randomPairs(6, 5).map((pair, at) => ({
    ...pair,
    openings: at ? undefined : [7, 8],
  }));
  const outputs = await beamSearch(decoder, prompts, { beams: 4, maxTokens: 8 });
  await decoder.dispose();
  return { steps, trained, texts: outputs.map(([best]) => best!.tokens) };
}

async function expectSameSearch(
  { network, weights }: ModelWeights,
  prompts: Prompt[],
  search: Search,
) {
  const found = [];
  for (const backend of [await openBackend({ device: 'webgpu' }), cpu]) {
    const decoder = await backend.decoder(network, weights);
    found.push((await beamSearch(decoder, prompts, search)).flat());
    await decoder.dispose();
  }
  const [ours, theirs] = found.map((outputs) => outputs.map(({ tokens }) => tokens));
  expect(ours).toEqual(theirs);
  const scores = found.map((outputs) => outputs.map(({ score }) => score));
  expect(relativeError(scores[0]!, scores[1]!)).toBeLessThan(1e-4);
}

interface NodeRun {
  cat: string;
  args: { op_name: string; provider: string; output_size: string; activation_size: string };
}

describe('WebGPU', needsWebGpu, () => {
  test.each(['t5', 'flan'] as const)('trains and generates as the CPU does: %s', async (kind) => {
    const model = await openWeights(await writeTinyModel(scratch(), kind));
    const traces = scratch();
    const profile = join(traces, 'trace');
    const gpu = await exercise(
      await OnnxBackend.open({ provider: 'webgpu', threads: 1, profile }),
      model,
    );
    const expected = await exercise(cpu, model);

    for (const part of ['loss', 'penalty'] as const) {
      const [ours, theirs] = [gpu, expected].map(({ steps }) => steps.map((step) => step[part]));
      expect(theirs!.at(-1)).toBeGreaterThan(0);
      expect(relativeError(ours!, theirs!)).toBeLessThan(1e-3);
    }
    expect(await worstError(model.network, gpu.trained, expected.trained)).toBeLessThan(1e-3);
    expect(gpu.texts).toEqual(expected.texts);

    const nodes = readdirSync(traces)
      .flatMap((file): NodeRun[] => JSON.parse(readFileSync(join(traces, file), 'utf8')))
      .filter(({ cat }) => cat === 'Node')
      .map(({ args }) => args);
    const onGpu = nodes.filter(({ provider }) => provider === 'WebGpuExecutionProvider');
    for (const operator of ['Gemm', 'Softmax', 'ScatterND', 'Sqrt', 'TopK']) {
      expect(onGpu.map((node) => node.op_name)).toContain(operator);
    }
    // What does run on the CPU handles indices and shapes: less than one weight matrix of this model.
    const large = nodes.filter(
      (node) => node.provider !== 'WebGpuExecutionProvider' && Number(node.output_size) > 1500,
    );
    expect([...new Set(large.map((node) => node.op_name))]).toEqual([]);
  });

  test('searches as the CPU does, with sources read in parts and tokens ranked in blocks', async () => {
    // One tensor holds the scores of two such sources, and the vocabulary is two blocks and a bit.
    const sizes = {
      vocab_size: 4100,
      num_heads: 64,
      d_kv: 4,
      num_layers: 1,
      num_decoder_layers: 1,
    };
    const model = await openWeights(await writeTinyModel(scratch(), 'flan', sizes));
    const prompts = [420, 3, 9].map((length, at) => ({
      inputIds: Array.from({ length }, (_, place) => 2 + ((7 * place + at) % 90)),
      openings: at === 1 ? [4099, 2048] : undefined,
      maxTokens: 2 + at,
    }));
    await expectSameSearch(model, prompts, { beams: 2, maxTokens: 4 });
  });

  test('searches as the CPU does with the most beams that an author may ask for', async () => {
    const model = await openWeights(await writeTinyModel(scratch()));
    await expectSameSearch(model, randomPairs(2, 1, 150), { beams: 32, maxTokens: 3 });
  });

  test('keeps its losses right past the logits that one buffer holds', async () => {
    const sizes = { vocab_size: 32_128, d_model: 4, num_layers: 1, num_decoder_layers: 1 };
    const { network, weights } = await openWeights(await writeTinyModel(scratch(), 'flan', sizes));
    // 1,044 target tokens fit in 128 MiB, and these are 1,045.
    const pairs = Array.from({ length: 19 }, (_, row) => ({
      inputIds: [5 + row, 1],
      targetIds: Array.from({ length: 55 }, (_, at) => 31 * row + at),
    }));
    const losses = [];
    for (const backend of [await openBackend({ device: 'webgpu' }), cpu]) {
      const learner = await backend.learner(network, weights, { longest: LONGEST });
      losses.push((await learner.losses(pairs)).flatMap((row) => [...row]));
      await learner.dispose();
    }
    expect(relativeError(losses[0]!, losses[1]!)).toBeLessThan(1e-5);
  });

  test(
    'is passed over by auto on a software adapter',
    needs('a software adapter', process.env.VK_ICD_FILENAMES?.includes('lvp_icd')),
    async () => {
      const notes: string[] = [];
      const reporter = { ...silent, note: (text: string) => void notes.push(text) };
      expect((await openBackend({ threads: 1 }, reporter)).device).toBe('cpu');
      expect(notes).toEqual([expect.stringMatching(/^Using the CPU\. .*software adapter/)]);
      const reports = await describeDevices({});
      expect(reports[1]).toMatchObject({ device: 'webgpu', available: true, auto: false });
    },
  );
});
