import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { relativeError } from '../../harness/numbers';
import { maskedProduct } from '../../harness/parity/masked-observation';
import { fingerprint, tinyMaskedPairs } from '../../harness/parity/tiny-job';
import { writeTinyBert } from '../../harness/tiny-bert';
import { openBackend } from '../../server/backends/devices';
import { openMaskedLm } from '../../server/models/masked-lm';
import { Random } from '../../server/system/random';
import { trainStep } from '../../server/training/loop';
import { scratch } from '../support/scratch';
import { autodiff } from '../support/tensorflow';
import { hasWebGpu, needsWebGpu } from '../support/webgpu';

const devices = hasWebGpu ? (['cpu', 'webgpu'] as const) : (['cpu'] as const);
const pairs = tinyMaskedPairs();

describe.each(['bert', 'distilbert'] as const)('a tiny %s', async (kind) => {
  const folder = await writeTinyBert(scratch(), kind);
  const { network, weights } = await openMaskedLm(folder);
  // `tsx bench/references/tiny.ts` writes these files.
  const expected = JSON.parse(readFileSync(`test/references/tiny-${kind}.json`, 'utf8'));

  test.each(devices)('has the logits and gradients of transformers on %s', async (device) => {
    const observed = await maskedProduct(folder, pairs, await openBackend({ device, threads: 1 }));
    expect([...observed.keys()].sort()).toEqual(Object.keys(expected).sort());
    for (const [name, values] of observed) {
      expect(relativeError(fingerprint(values), expected[name]), name).toBeLessThan(1e-3);
    }
  });

  test('has those gradients on TensorFlow.js too', async () => {
    const { gradient } = await autodiff(network, weights, pairs);
    for (const name of Object.keys(expected).filter((name) => name !== 'logits')) {
      const print = fingerprint(await gradient.read(name.replace('gradient/', '')));
      expect(relativeError(print, expected[name]), name).toBeLessThan(1e-3);
    }
  });

  test.each(devices)('predicts on %s what its losses say', async (device) => {
    const backend = await openBackend({ device, threads: 1, precision: 'fp32' });
    const learner = await backend.learner(network, weights, { longest: 160 });
    const predictor = await backend.predictor(network, weights);
    const [losses, predicted] = [await learner.losses(pairs), await predictor.predict(pairs)];
    for (const [row, { targetIds }] of pairs.entries()) {
      const atTargets = targetIds.map(
        (id, mask) => -predicted[row]![mask * network.vocabulary + id]!,
      );
      expect(relativeError(atTargets, losses[row]!)).toBeLessThan(1e-3);
    }
    await Promise.all([learner.dispose(), predictor.dispose()]);
  });

  test('trains with dropout on WebGPU as on the CPU', needsWebGpu, async () => {
    const settings = { learningRate: 3e-3, weightDecay: 0.01, maxNorm: 1 };
    const curves = [];
    for (const device of devices) {
      const backend = await openBackend({ device, threads: 1 });
      const learner = await backend.learner(network, weights, { longest: 160 });
      const [random, curve] = [new Random(1), [] as number[]];
      while (curve.length < 4)
        curve.push((await trainStep(learner, pairs, settings, 0, random)).loss);
      await learner.dispose();
      curves.push(curve);
    }
    expect(curves[0]![3]).toBeLessThan(curves[0]![0]!);
    expect(relativeError(curves[1]!, curves[0]!)).toBeLessThan(1e-3);
  });
});

describe('a masked LM folder', () => {
  test('may call its norms gamma and beta', async () => {
    const rename = (name: string) =>
      name
        .replace('LayerNorm.weight', 'LayerNorm.gamma')
        .replace('LayerNorm.bias', 'LayerNorm.beta');
    const old = await openMaskedLm(await writeTinyBert(scratch(), 'bert', { rename }));
    const current = await openMaskedLm(await writeTinyBert(scratch(), 'bert'));
    const name = 'bert.embeddings.LayerNorm.weight';
    expect(await old.weights.read(name)).toEqual(await current.weights.read(name));
  });

  test.each([
    [
      { rename: (name: string) => name.replace('cls.predictions', 'qa_outputs') },
      /has no masked-LM head.*Choose a BERT/,
    ],
    [{ config: { vocab_size: 50 } }, /tokenizer in .* has \d+ tokens, and the model only 50/],
  ])('is refused where it cannot work: %#', async (flaw, message) => {
    const folder = await writeTinyBert(scratch(), 'bert', flaw);
    await expect(openMaskedLm(folder)).rejects.toThrow(message);
  });
});
