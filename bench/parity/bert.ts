// Compares the masked LMs with transformers on real weights, and exits with 1 if a bound is broken.
// Usage: tsx bench/parity/bert.ts [MODEL...]
import { maskedProduct } from '../../harness/parity/masked-observation';
import { openMlmModel } from '../../server/answering/mlm/reader';
import { openBackend } from '../../server/backends/devices';
import { WordPiece } from '../../server/encoding/word-piece';
import { lessonsOf } from '../../server/learning/reader/tuning';
import { locateModel } from '../../server/models/hub/locate';
import { silent } from '../../server/system/reporter';
import { atLeastSame } from '../checks';
import { sample } from '../data';
import { jsonFile, python } from '../python';
import { maskedTransformers } from '../references/transformers';
import { checkTensors } from './agreement';

const MODELS = [
  'distilbert/distilbert-base-uncased',
  'google-bert/bert-base-uncased',
  'google-bert/bert-base-chinese',
];

async function compare(name: string): Promise<void> {
  const { folder } = await locateModel(name, { weights: true, reporter: silent });
  const english = await sample('squad/train.json', 900);
  const chinese = await sample('layouts/cmrc2018-trial-squadstyle-sample.json', 100);
  const texts = [...english, ...chinese].map((row) => `${row.question} ${row.passage}`);
  const tokenizer = await WordPiece.load(folder);
  const ids = JSON.parse(
    python('references/bert.py', 'tokenize', folder, jsonFile(texts)),
  ) as unknown[];
  atLeastSame(
    1000,
    'token ids',
    texts.map((text) => tokenizer.encode(text)),
    ids,
  );

  const rows = (name.includes('chinese') ? chinese : english).slice(0, 3);
  const pairs = lessonsOf(await openMlmModel(folder), rows, silent).pairs.slice(0, 3);
  const theirs = await maskedTransformers(folder, pairs);
  const ours = await maskedProduct(folder, pairs, await openBackend({ device: 'cpu' }));
  checkTensors(['logits', 'gradient'], ours, theirs);
}

async function main(models: string[]): Promise<void> {
  for (const name of models.length > 0 ? models : MODELS) {
    console.log(name);
    await compare(name);
  }
}

void main(process.argv.slice(2));
