import { expect, test } from 'vitest';
import { relativeError } from '../../harness/numbers';
import { tinyMaskedPairs } from '../../harness/parity/tiny-job';
import { writeTinyBert } from '../../harness/tiny-bert';
import { randomPairs, writeTinyModel } from '../../harness/tiny-model';
import type { Weights } from '../../server/backends/backend';
import { openBackend } from '../../server/backends/devices';
import type { Network } from '../../server/backends/ops';
import { beamSearch } from '../../server/decoding/beam-search';
import { openMaskedLm } from '../../server/models/masked-lm';
import { openWeights } from '../../server/models/weights';
import type { Precision } from '../../server/records/options';
import { scratch } from '../support/scratch';

const on = (precision?: Precision) => openBackend({ device: 'cpu', threads: 1, precision });
const t5 = await openWeights(await writeTinyModel(scratch(), 'flan'));

async function predict(
  { network, weights }: { network: Network; weights: Weights },
  pairs: ReturnType<typeof randomPairs>,
  precision?: Precision,
) {
  const predictor = await (await on(precision)).predictor(network, weights);
  const rows = await predictor.predict(pairs);
  await predictor.dispose();
  return rows.flatMap((row) => [...row]);
}

test.each(['T5', 'BERT'])('is the default, and stays near 32 bits: %s', async (kind) => {
  const folder = scratch();
  await writeTinyBert(folder);
  const [model, pairs] =
    kind === 'T5'
      ? [t5, randomPairs(4, 1)]
      : [await openMaskedLm(folder), await tinyMaskedPairs(folder)];
  const error = relativeError(await predict(model, pairs), await predict(model, pairs, 'fp32'));
  expect(error).toBeGreaterThan(1e-5);
  expect(error).toBeLessThan(0.01);
});

test('takes a weight of zeros', async () => {
  const read = async (name: string) =>
    (await t5.weights.read(name)).map((value) => (name.endsWith('wi_1.weight') ? 0 : value));
  const [model, pairs] = [{ ...t5, weights: { read } }, randomPairs(2, 1)];
  const exact = await predict(model, pairs, 'fp32');
  expect(relativeError(await predict(model, pairs), exact)).toBeLessThan(0.01);
});

test.each(['int8', 'fp32'] as const)(
  'in %s, rows that end at different steps get together what each gets alone',
  async (precision) => {
    const decoder = await (await on(precision)).decoder(t5.network, t5.weights);
    const prompts = randomPairs(12, 3).map(({ inputIds }, at) => ({
      inputIds,
      maxTokens: 2 + ((5 * at) % 9),
    }));
    const search = (some: typeof prompts) => beamSearch(decoder, some, { beams: 3, maxTokens: 12 });
    const together = await search(prompts);
    // These run at the same time, on one decoder.
    const alone = (await Promise.all(prompts.map((prompt) => search([prompt])))).flat();
    await decoder.dispose();
    const [ours, theirs] = [together, alone].map((all) => all.map(([best]) => best!));
    expect(ours!.map(({ tokens }) => tokens)).toEqual(theirs!.map(({ tokens }) => tokens));
    const scores = [ours!, theirs!].map((all) => all.map(({ score }) => score));
    expect(relativeError(scores[0]!, scores[1]!)).toBeLessThan(1e-3);
  },
);
