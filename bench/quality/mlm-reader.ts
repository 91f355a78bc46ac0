// The masked-LM reader on SQuAD. Exits with 1 if a bound is broken.
// Usage: tsx bench/quality/mlm-reader.ts train|score|peer|speed PROJECT [THREADS]
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { currentReader, openReaderModel } from '../../server/answering/choice';
import { hasQuestion, type ReaderModel } from '../../server/answering/reader';
import { extractiveF1, scoreReader } from '../../server/answering/scores';
import { openBackend } from '../../server/backends/devices';
import { weightCount } from '../../server/backends/ops';
import { Terminal } from '../../server/cli/terminal';
import { trainReader } from '../../server/learning/reader/train-reader';
import { lessonsOf, recipeOf, tune } from '../../server/learning/reader/tuning';
import type { Example } from '../../server/records/example';
import { DEFAULT_MASKED_LM, DEFAULT_MODEL, SMALL_MODEL } from '../../server/records/options';
import { Random } from '../../server/system/random';
import { progressOf, silent } from '../../server/system/reporter';
import type { FitEvent } from '../../server/training/loop';
import { atLeast, atMost } from '../checks';
import { sample } from '../data';
import { jsonFile, python } from '../python';

const DEV_PASSAGES = 80;

const [action = '', project = '.', threads = availableParallelism()] = process.argv.slice(2);
const options = { project, device: 'cpu', threads: Number(threads) } as const;
const reporter = progressOf(new Terminal({}));
const open = (kind: 'mlm' | 'seq2seq', name: string): Promise<ReaderModel> =>
  openReaderModel(kind, { name }, reporter);
const testRows = (): Promise<Example[]> => sample('squad/test.json', Infinity);

/** The three training files, less some passages to serve as dev rows. */
async function trainingRows(): Promise<Record<'train' | 'dev', Example[]>> {
  const native = await sample('squad/train.json', Infinity);
  const held = new Set([...new Set(native.map(({ passage }) => passage))].slice(0, DEV_PASSAGES));
  const rows = new Random(1).shuffled([
    ...native,
    ...(await sample('squad/train-repacked.json', Infinity)),
    ...(await sample('open/squad.jsonl.gz', Infinity)),
  ]);
  return {
    train: rows.filter(({ passage }) => !held.has(passage)),
    dev: rows.filter(({ passage }) => held.has(passage)),
  };
}

async function f1Of(label: string, model: ReaderModel): Promise<number> {
  const backend = await openBackend(options);
  const scores = await scoreReader(model, backend, await testRows(), reporter, label);
  console.log(label, JSON.stringify(scores));
  return extractiveF1(scores)!;
}

function logLoss(event: FitEvent): void {
  if (event.event === 'step') console.error(`step ${event.step}, loss ${event.loss.toFixed(3)}`);
}

async function train(): Promise<void> {
  const splits = { ...(await trainingRows()), test: await testRows() };
  const data = (['train', 'dev', 'test'] as const).flatMap((split) =>
    splits[split].map((row) => ({ ...row, split })),
  );
  await trainReader(
    { ...options, reader: 'mlm', data, epochs: 1, batchSize: 16 },
    reporter,
    (event) => {
      if (event.event === 'step') logLoss(event);
      else console.log(JSON.stringify(event));
    },
  );
  const { user, system } = process.cpuUsage();
  console.log(`${((user + system) / 6e7).toFixed(0)} minutes of one core`);
}

async function score(): Promise<void> {
  const untrained = await f1Of('untrained', await open('mlm', DEFAULT_MASKED_LM));
  const trained = await f1Of(
    'trained',
    await open('mlm', (await currentReader(options, 'mlm')).name),
  );
  await f1Of('seq2seq', await open('seq2seq', DEFAULT_MODEL));
  atLeast(25, 'F1 gained', trained - untrained);
  atLeast(65, 'F1', trained);
}

/** The same 1,000 rows, order and recipe here and in PyTorch. The product scores both models. */
async function peer(): Promise<void> {
  const base = await open('mlm', DEFAULT_MASKED_LM);
  const { pairs } = lessonsOf(base, (await trainingRows()).train.slice(0, 1000), silent);
  const tuning = { epochs: 1 };
  const [ours, theirs] = [join(project, 'ours'), join(project, 'pytorch')];
  const backend = await openBackend(options);
  await tune(base, pairs, ours, { backend, tuning, reporter, onEvent: logLoss });
  const ourF1 = await f1Of('ours', await open('mlm', ours));

  const { batchSize, learningRate, schedule } = recipeOf('mlm', tuning);
  const steps = Math.ceil(pairs.length / batchSize);
  const learningRates = Array.from(
    { length: steps },
    (_, step) => learningRate * schedule!((step + 0.5) / steps),
  );
  const job = {
    pairs: new Random(0).shuffled(pairs),
    batchSize,
    learningRates,
    threads: options.threads,
  };
  python('references/bert.py', 'train', base.folder, jsonFile(job), theirs);
  atMost(3, 'F1 apart', Math.abs(ourF1 - (await f1Of('PyTorch', await open('mlm', theirs)))));
}

/** One row at a time, the readers taking turns. */
async function speed(): Promise<void> {
  const rows = (await testRows()).filter(hasQuestion).slice(0, 101);
  const backend = await openBackend(options);
  const entrants = [];
  for (const [kind, name] of [
    ['mlm', (await currentReader(options, 'mlm')).name],
    ['seq2seq', DEFAULT_MODEL],
    ['seq2seq', SMALL_MODEL],
  ] as const) {
    const model = await open(kind, name);
    entrants.push({ name, model, reader: await model.open(backend, {}), seconds: 0 });
  }
  for (const [index, row] of rows.entries()) {
    for (const entrant of entrants) {
      const start = performance.now();
      await entrant.reader.answer([row]);
      // The first row warms up.
      if (index > 0) entrant.seconds += (performance.now() - start) / 1000;
    }
  }
  const [mlm, usual] = entrants.map(({ seconds }) => seconds) as [number, number];
  for (const { name, model, seconds } of entrants) {
    const millions = (weightCount(model.network) / 1e6).toFixed(0);
    const rate = ((rows.length - 1) / seconds).toFixed(2);
    console.log(`${name} (${millions} M): ${rate} rows/s, ${(seconds / mlm).toFixed(2)}× the time`);
  }
  atLeast(4, 'times as fast as the default seq2seq reader', usual / mlm);
}

const run = new Map(Object.entries({ train, score, peer, speed })).get(action);
if (!run) throw new Error('Give an action: train, score, peer or speed.');
void run();
