import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { randomPairs, writeTinyModel } from '../../harness/tiny-model';
import { setUpTensorFlow } from '../../server/backends/tensorflow/setup';
import { openWeights } from '../../server/models/weights';
import { Random } from '../../server/system/random';
import { trainStep } from '../../server/training/loop';
import { scratch } from '../support/scratch';
import { liveTensors, tensorFlow } from '../support/tensorflow';

const { network, weights } = await openWeights(await writeTinyModel(scratch(), 'flan'));
const pairs = randomPairs(3, 1);

test('drops out by seed', async () => {
  const learner = await tensorFlow.learner(network, weights, { longest: 64 });
  const losses = [];
  for (const seed of [0, 1, 1, 2]) {
    losses.push(await learner.accumulate(pairs, seed ? new Random(seed) : undefined));
  }
  await learner.dispose();
  expect(losses[1]).toBe(losses[2]);
  expect(new Set(losses).size).toBe(3);
});

test('holds no more tensors after a step than after the one before, and none at the end', async () => {
  const before = liveTensors();
  const learner = await tensorFlow.learner(network, weights, { longest: 64 });
  await learner.write('fisher', weights);
  await learner.write('anchor', learner.read('weight'));
  const settings = { learningRate: 1e-3, weightDecay: 0.01, maxNorm: 1 };
  const held = [];
  for (const seed of [1, 2]) {
    await trainStep(learner, pairs, settings, 1, new Random(seed));
    await learner.losses(pairs);
    held.push(liveTensors());
  }
  await learner.dispose();
  expect(held[1]).toBe(held[0]);
  expect(liveTensors()).toBe(before);
});

test('its setup refuses a folder without libtensorflow', async () => {
  vi.stubEnv('XDG_CACHE_HOME', scratch());
  await expect(setUpTensorFlow(join(scratch(), 'env'))).rejects.toThrow(
    /env has no include.*c_api\.h\. Name a conda environment/,
  );
});
