import { symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { beforeAll, describe, expect, test } from 'vitest';
import { allocationWatcher, canWatchAllocations, LIMIT_MIB } from '../../harness/allocator';
import { relativeError } from '../../harness/numbers';
import { writeTinyModel } from '../../harness/tiny-model';
import { openBackend } from '../../server/backends/devices';
import { openWeights } from '../../server/models/weights';
import { Random } from '../../server/system/random';
import { needsOutsideCi } from '../support/needs';
import { scratch } from '../support/scratch';

/** A base model's attention scores, which are most of its activations, with next to no weights. */
const SHALLOW = { num_heads: 12, d_kv: 2, num_layers: 1, num_decoder_layers: 1 };
const MODELS = {
  shallow: SHALLOW,
  deep: { ...SHALLOW, num_layers: 12 },
  wide: { d_ff: 8192, num_layers: 1, num_decoder_layers: 1 },
};

describe(
  'no block is too large for Electron',
  needsOutsideCi('Linux and a C compiler', canWatchAllocations()),
  () => {
    const folder = scratch();
    const job = join(folder, 'job.js');
    let largestOf: ReturnType<typeof allocationWatcher>;
    beforeAll(async () => {
      largestOf = allocationWatcher(folder);
      symlinkSync(resolve('node_modules'), join(folder, 'node_modules'));
      const entryPoints = ['test/support/allocating-job.ts'];
      const external = ['onnxruntime-node'];
      await build({ entryPoints, outfile: job, bundle: true, platform: 'node', external });
    });

    test.each(['alloc', 'allocUnsafeSlow'])('the watcher sees one from Buffer.%s', (how) => {
      expect(largestOf('-e', `Buffer.${how}(${LIMIT_MIB} * 2 ** 20)`)).toBe(LIMIT_MIB);
    });

    test.each([
      ['train', 'deep', 2, 512],
      ['train', 'shallow', 1, 1700],
      ['score', 'wide', 20, 256],
      ['score', 'shallow', 1, 1700],
      ['predict', 'wide', 20, 256],
      ['predict', 'shallow', 1, 1700],
      ['generate', 'wide', 20, 256],
      ['generate', 'shallow', 1, 1700],
    ] as const)('to %s with a %s model, on %i × %i tokens', async (use, kind, rows, tokens) => {
      const model = await writeTinyModel(scratch(), 'flan', MODELS[kind]);
      expect(largestOf(job, use, model, String(rows), String(tokens))).toBeLessThan(LIMIT_MIB);
    });
  },
);

test('sources read in parts, or with no arena, give the scores of a whole pass', async () => {
  const { network, weights } = await openWeights(await writeTinyModel(scratch(), 'flan', SHALLOW));
  const cpu = await openBackend({ device: 'cpu', threads: 1, precision: 'fp32' });
  const [decoder, learner] = [
    await cpu.decoder(network, weights),
    await cpu.learner(network, weights, { longest: 900 }),
  ];
  const random = new Random(1);
  // An arena takes two rows of 512 tokens at a time, and none of 900.
  for (const lengths of [[300, 512, 7, 40, 90], [900, 30], [12]]) {
    const sources = lengths.map((length) => Array.from({ length }, () => random.below(100)));
    const searcher = await decoder.searcher({ lengths, beams: 1, maxTokens: 1 });
    const decoding = await searcher.start(sources);
    const all = [...sources.keys()];
    const { tokens, logProbabilities } = await decoding.step({
      sources: all,
      parents: all,
      tokens: all.map(() => network.startId),
      count: 1,
    });
    decoding.dispose();
    const pairs = sources.map((inputIds, at) => ({ inputIds, targetIds: [tokens[at]!] }));
    const expected = (await learner.losses(pairs)).map(([loss]) => -loss!);
    expect(relativeError(logProbabilities, expected)).toBeLessThan(1e-5);
  }
  await decoder.dispose();
  await learner.dispose();
});
