// Trains on the same batches of SQuAD rows, by turns with the product and with transformers.
// Usage: tsx bench/training-speed.ts [MODEL]
import { availableParallelism } from 'node:os';
import type { Pair } from '../server/backends/backend';
import { openBackend } from '../server/backends/devices';
import { openLearner } from '../server/learning/evaluation';
import { trainStep } from '../server/learning/loop';
import { encodeRows } from '../server/learning/rows';
import { type OpenModel, openModel } from '../server/project/current-model';
import { Random } from '../server/random';
import { silent } from '../server/reporter';
import { sample } from './data';
import { jsonFile, python, temporaryFolder } from './python';

const ROUNDS = 3;
const BATCH = 16;
/** Each round's first step warms up, and is not counted. */
const STEPS = 6;
const threads = availableParallelism();

async function productSeconds(model: OpenModel, batches: Pair[][]): Promise<number[]> {
  const learner = await openLearner(await openBackend({ device: 'cpu', threads }), model);
  const settings = { learningRate: 3e-4, weightDecay: 0.01, maxNorm: 1 };
  const dropout = new Random(0);
  const seconds: number[] = [];
  for (const batch of batches) {
    const start = performance.now();
    await trainStep(learner, batch, settings, 0, dropout);
    seconds.push((performance.now() - start) / 1000);
  }
  await learner.dispose();
  return seconds;
}

function rowsPerSecond(seconds: number[]): number {
  return (BATCH * (STEPS - 1)) / seconds.slice(1).reduce((sum, each) => sum + each);
}

async function main(name = 'google-t5/t5-small'): Promise<void> {
  const model = await openModel({ project: temporaryFolder(), model: name }, silent);
  const examples = await sample('squad/train.json', ROUNDS * STEPS * BATCH);
  const pairs = encodeRows(examples, model, silent, { label: 'train' });

  const ratios: number[] = [];
  for (let round = 1; round <= ROUNDS; round++) {
    const batches = Array.from({ length: STEPS }, () => pairs.splice(0, BATCH));
    const ours = rowsPerSecond(await productSeconds(model, batches));
    const job = jsonFile({ model: model.folder, threads, batches });
    const theirs = rowsPerSecond(JSON.parse(python('training-speed.py', job)) as number[]);
    console.log(
      `round ${round}: ${ours.toFixed(2)} rows a second, transformers ${theirs.toFixed(2)}`,
    );
    ratios.push(ours / theirs);
  }
  const median = ratios.sort((a, b) => a - b)[Math.floor(ROUNDS / 2)]!;
  console.log(`${name} on ${threads} threads: ${median.toFixed(2)} times as fast (median)`);
  if (median < 1) process.exitCode = 1;
}

void main(process.argv[2]);
