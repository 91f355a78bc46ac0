// Compares the product with transformers on real weights, and exits with 1 if a bound is broken.
// Usage: tsx bench/parity/t5.ts [MODEL...]
import { join } from 'node:path';
import { type Job, observeProduct } from '../../harness/parity/observation';
import { openBackend } from '../../server/backends/devices';
import { type EncodedExample, encodeExample } from '../../server/encoding/unified';
import { QuestionWriter } from '../../server/generation/question-writer';
import { learnTask } from '../../server/learning/run/learn-task';
import { exportModel } from '../../server/learning/transfer/export';
import { openModel } from '../../server/project/model/current-model';
import { Random } from '../../server/system/random';
import { silent } from '../../server/system/reporter';
import { atLeastSame, atMost } from '../checks';
import { sample } from '../data';
import { jsonFile, python, temporaryFolder } from '../python';
import { observeTransformers } from '../references/transformers';
import { checkTensors, worstGap } from './agreement';

const EXACT = { device: 'cpu', precision: 'fp32' } as const;

function transformersTexts(action: string, folder: string, texts: string[]): unknown[] {
  return JSON.parse(python('references/texts.py', action, folder, jsonFile(texts))) as unknown[];
}

async function compareModel(name: string): Promise<void> {
  const { folder, tokenizer, encoding } = await openModel(
    { project: temporaryFolder(), model: name },
    silent,
  );
  const examples = [
    ...(await sample('squad/train.json', 400)),
    ...(await sample('boolq/train.jsonl', 300)),
    ...(await sample('mctest/mc500.train.tsv', 200)),
    ...(await sample('narrativeqa/valid-repacked.json', 100)),
  ];
  const rows = new Random(1)
    .shuffled(examples)
    .map((row) => encodeExample(row, tokenizer, encoding));
  const ids = transformersTexts(
    'tokenize',
    folder,
    rows.flatMap((row) => [row.input, row.target]),
  );
  atLeastSame(
    1000,
    'token ids',
    rows.map((row) => [row.inputIds, row.targetIds]),
    rows.map((_, at) => ids.slice(2 * at, 2 * at + 2)),
  );

  const take = (count: number): EncodedExample[] => rows.splice(0, count);
  // The curve is taken as the product trains: 16 rows of one task. On t5-small, PyTorch's own curves
  // in 32 and 64 bits part by about 1% on these, and by 7% on 4 rows of mixed tasks.
  const short = (await sample('squad/train.json', Infinity))
    .map((row) => encodeExample(row, tokenizer, encoding))
    .filter((row) => row.inputIds.length <= 140);
  const job: Job = {
    model: folder,
    prompts: take(100).map((row) => row.inputIds),
    maxTokens: 32,
    pairs: take(6),
    kept: take(4),
    steps: Array.from({ length: 23 }, (_, step) => ({
      pairs: short.splice(0, 16),
      penaltyWeight: step < 20 ? 0 : 1000,
    })),
    learningRate: 3e-4,
  };
  const theirs = await observeTransformers(job);
  const ours = await observeProduct(job, await openBackend(EXACT));

  checkTensors(['logits', 'gradient', 'fisher'], ours.tensors, theirs.tensors);
  const worst = (key: 'losses' | 'penalties' | 'difficulties', from: number, to?: number): number =>
    worstGap(ours[key].slice(from, to), theirs[key].slice(from, to));
  atMost(1e-3, 'difficulties', worst('difficulties', 0));
  atMost(0.01, 'loss over 20 steps', worst('losses', 0, 20));
  atMost(0.01, 'loss over 3 more with EWC', worst('losses', 20));
  atMost(0.01, 'their penalty', worst('penalties', 20));
  atLeastSame(98, 'greedy outputs', ours.greedy, theirs.greedy);
  atLeastSame(95, '4-beam outputs', ours.beam, theirs.beam);
}

/** Trains a little, exports, and has transformers generate from the folder with its own defaults. */
async function compareExport(name: string): Promise<void> {
  const options = { project: temporaryFolder(), model: name, ...EXACT };
  const rows = await sample('squad/train.json', 68);
  const data = rows.slice(20).map((row) => ({ ...row, origin: 'model' as const }));
  await learnTask({ ...options, name: 'squad', data, epochs: 1 }, silent, () => undefined);
  const { folder } = await exportModel(options, join(temporaryFolder(), 'model'), silent);

  const writer = await QuestionWriter.open({ ...options, check: false }, silent);
  const { tokenizer, encoding } = writer.model;
  // Where a passage has letters that the model cannot see, the product puts them back.
  const plain = rows.slice(0, 20).map((row) => {
    const unseen = tokenizer.unknown(row.passage);
    return {
      ...row,
      passage: unseen.reduce((text, letter) => text.replaceAll(letter, ''), row.passage),
      answerStart: undefined,
    };
  });
  const ours: string[] = [];
  for await (const { question } of writer.fromDataset(plain, {}, silent)) ours.push(question);
  await writer.close();
  const inputs = plain.map((row) => encodeExample(row, tokenizer, encoding).input);
  atLeastSame(
    20,
    'texts of the exported model',
    ours,
    transformersTexts('generate', folder, inputs),
  );
}

async function main(models: string[]): Promise<void> {
  for (const name of models.length > 0 ? models : ['google-t5/t5-small', 'google/flan-t5-small']) {
    console.log(name);
    await compareModel(name);
    await compareExport(name);
  }
}

void main(process.argv.slice(2));
