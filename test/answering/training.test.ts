import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { listener, rowsAbout } from '../../harness/tasks';
import { writeTinyBert } from '../../harness/tiny-bert';
import { writeTinyModel } from '../../harness/tiny-model';
import { currentReader, extractiveReader, untunedReader } from '../../server/answering/choice';
import { openMlmModel } from '../../server/answering/mlm/reader';
import { Readers } from '../../server/answering/reader-pool';
import { QaEncoding } from '../../server/answering/seq2seq/encoding';
import { openBackend } from '../../server/backends/devices';
import { Tokenizer } from '../../server/encoding/tokenizer';
import { type ReaderTask, trainReader } from '../../server/learning/reader/train-reader';
import { lessonsOf, tune } from '../../server/learning/reader/tuning';
import { learnTask } from '../../server/learning/run/learn-task';
import { exportModel } from '../../server/learning/transfer/export';
import { locateModel } from '../../server/models/hub/locate';
import { openWeights } from '../../server/models/weights';
import {
  readersStamp,
  readTunedReader,
  saveTunedReader,
} from '../../server/project/model/trained-readers';
import type { Split } from '../../server/records/example';
import { DEFAULT_MODEL, SMALL_MODEL } from '../../server/records/options';
import type { Query } from '../../server/records/question';
import { silent } from '../../server/system/reporter';
import { stopAt } from '../support/learning';
import { scratch } from '../support/scratch';
import { cacheTinyModels, shipTinyStarters } from '../support/tiny-starter';

await cacheTinyModels();
await shipTinyStarters();
const [t5, bert] = [await writeTinyModel(scratch()), await writeTinyBert(scratch())];
const CITIES = ['Rome', 'Oslo', 'Lima', 'Cairo'];

/** Each passage names one city, and that is its answer. */
function homes(split: Split, count: number): Query[] {
  return Array.from({ length: count }, (_, at) => {
    const passage = `${split[0]} ${at} Ann lives in ${CITIES[at % 4]}.`;
    const answer = CITIES[at % 4]!;
    return {
      id: `${split}${at}`,
      format: 'extractive',
      passage,
      question: 'Where is Ann?',
      answer,
      answerStart: passage.indexOf(answer),
      distractors: [],
      split,
    };
  });
}
const data = [
  ...homes('train', 32),
  ...homes('dev', 8),
  ...homes('test', 4).map((row) => ({ ...row, question: 'Ann is where?' })),
];
const fresh = () => ({ project: scratch(), model: t5, device: 'cpu', threads: 1 }) as const;
const train = (task: Omit<ReaderTask, 'data'> & Partial<ReaderTask>, reporter = silent) =>
  trainReader(
    { data, epochs: 12, learningRate: 0.01, batchSize: 4, ...task },
    reporter,
    () => undefined,
  );

test("the plain model reads a person's yes/no question, and the starter reads the rest", async () => {
  const readers = await Readers.open(fresh());
  const identityFor = async (row: Partial<Query>) =>
    (await readers.modelOf({ ...data[0]!, ...row }, silent)).identity;
  const starter = await identityFor({});
  const { folder } = await locateModel(SMALL_MODEL, { weights: true, reporter: silent });
  const plain = (await openWeights(folder)).identity;
  expect(plain).not.toBe(starter);
  expect(await identityFor({ format: 'boolean', origin: 'model' })).toBe(starter);
  expect(await identityFor({ format: 'boolean', origin: 'edited' })).toBe(plain);
  expect(await identityFor({ format: 'boolean' })).toBe(plain);
});

test('a masked LM reads on where its first window has no answer, and only there', async () => {
  const [decoy, home] = [`Ann keeps${' the canal'.repeat(46)}.`, 'Bob lives in Oslo.'];
  const rows = [`${decoy}\n\n${home}`, `Ann lives in Rome.\n\n${decoy.replace('Ann', 'Bob')}`].map(
    (passage, at): Query => {
      const answer = ['Oslo', 'Rome'][at]!;
      return { ...data[0]!, passage, answer, answerStart: passage.indexOf(answer) };
    },
  );
  const backend = await openBackend(fresh());
  const [base, folder] = [await openMlmModel(bert), scratch()];
  const tuning = { epochs: 40, learningRate: 0.01 };
  const { pairs } = lessonsOf(base, rows, silent);
  await tune(base, pairs, folder, { backend, tuning, reporter: silent, onEvent: () => undefined });

  const model = await openMlmModel(folder);
  const predictor = await backend.predictor(model.network, model.weights);
  const passes: number[] = [];
  const counting = {
    predict: (batch: typeof pairs) => (passes.push(batch.length), predictor.predict(batch)),
    dispose: () => predictor.dispose(),
  };
  const reader = await model.open({ ...backend, predictor: () => Promise.resolve(counting) }, {});
  expect(await reader.answer(rows)).toEqual(['Oslo', 'Rome']);
  expect(passes).toEqual([2, 1]);
  await reader.close();
});

describe('a trained masked LM', async () => {
  const options = fresh();
  const unfit = [
    {
      ...data[0]!,
      id: 'long',
      passage: 'ann '.repeat(40),
      answer: 'ann '.repeat(40),
      answerStart: 0,
    },
    {
      ...data[0]!,
      id: 'bare',
      format: 'multichoice' as const,
      passage: '',
      answerStart: undefined,
    },
  ];
  const heard = listener();
  const summary = await train(
    { ...options, reader: 'mlm', from: bert, data: [...data, ...unfit] },
    heard.reporter,
  );

  test('has learned, and has counted the rows that it cannot take', () => {
    expect(summary.before[0]!.f1).toBeLessThan(50);
    expect(summary).toMatchObject({
      rows: 32,
      dev: [{ rows: 8, f1: 100, mean: 100 }],
      test: [{ rows: 4 }],
    });
    expect(heard.problems).toEqual([
      expect.stringMatching(/takes 40 tokens/),
      expect.stringMatching(/no passage/),
    ]);
    expect(heard.warnings).toContain('The reader cannot learn 2 of 34 rows, which are left out.');
  });

  test('takes the extractive rows, and finds an answer at the end of a long passage', async () => {
    const readers = await Readers.open(options);
    const late = {
      ...homes('dev', 2)[1]!,
      passage: `${'Bob keeps the canal. '.repeat(40)}\n\n${'bob '.repeat(94)}\n\nAnn lives in Oslo.`,
    };
    const answered = await readers.answer([late, { ...late, format: 'boolean' }], silent);
    expect(answered).toMatchObject([
      { reader: 'mlm', predicted: 'Oslo' },
      { reader: 'seq2seq', predicted: expect.stringMatching(/^(yes|no)$/) },
    ]);
    await readers.close();
  });

  test('gives them up when it is more than 5 behind, unless it is chosen', async () => {
    const mlm = (await readTunedReader(options.project, 'mlm'))!;
    const choices = [];
    for (const mlmF1 of [75, 74.9]) {
      await saveTunedReader(options.project, 'mlm', {
        ...mlm,
        contest: { ...mlm.contest!, mlmF1, seq2seqF1: 80 },
      });
      choices.push(await extractiveReader(options));
    }
    expect([...choices, await extractiveReader({ ...options, reader: 'mlm' })]).toEqual([
      'mlm',
      'seq2seq',
      'mlm',
    ]);
    await saveTunedReader(options.project, 'mlm', mlm);
    // Against another starter, the old result says nothing.
    expect(await extractiveReader({ ...options, model: DEFAULT_MODEL })).toBe('seq2seq');
  });

  test('meets each newly trained seq2seq reader on the same dev rows', async () => {
    const stamp = await readersStamp(options);
    const { dev, contest } = await train({ ...options, reader: 'seq2seq' });
    expect(contest).toEqual({ rows: 8, mlmF1: 100, seq2seqF1: dev[0]!.f1 });
    expect(contest!.seq2seqF1).toBeGreaterThan(summary.contest!.seq2seqF1);
    expect(await readersStamp(options)).not.toBe(stamp);
  });

  test('stays in place when a later run fails, and is replaced by one that ends', async () => {
    const folders = () =>
      readdirSync(join(options.project, '.uqg/local/readers')).filter((name) =>
        name.startsWith('mlm-'),
      );
    const before = folders();
    const again = { ...options, reader: 'mlm', from: bert, epochs: 1 } as const;
    await expect(train({ ...again, learningRate: 1e30 })).rejects.toThrow(/NaN/);
    expect(folders()).toEqual(before);
    await train(again);
    expect(folders()).toHaveLength(1);
    expect(folders()).not.toEqual(before);
  });
});

test("the reader never has the generator's tuned weights, in the project or after an export", async () => {
  const options = fresh();
  await learnTask(
    { ...options, name: 'a', data: rowsAbout('city', 4), epochs: 1 },
    silent,
    () => undefined,
  );
  const starter = { name: SMALL_MODEL, starter: expect.any(String) };
  expect(await currentReader({ project: options.project }, 'seq2seq')).toEqual(starter);
  const { folder } = await exportModel(options, join(scratch(), 'tuned'), silent);
  expect(await untunedReader({ project: scratch(), model: folder }, 'seq2seq')).toEqual(starter);
});

test('choosing a masked LM that was never trained names the remedy', async () => {
  await expect(Readers.open({ ...fresh(), reader: 'mlm' })).rejects.toThrow(
    /train-reader DATASET --reader mlm/,
  );
});

describe('the QA encoding', async () => {
  const encoding = new QaEncoding(await Tokenizer.load(t5));
  const row: Query = {
    id: '',
    format: 'multichoice',
    passage: 'P',
    question: 'Q?',
    answer: 'key',
    distractors: ['b', 'c', 'd'],
  };

  test('labels the key like the other options, and puts it anywhere', () => {
    const inputs = Array.from({ length: 40 }, (_, id) =>
      encoding.input({ ...row, id: String(id) }),
    );
    for (const input of inputs)
      expect(input).toMatch(/^Question: Q\? Passage: P( Distractor: \w+){4}$/);
    expect(new Set(inputs.map((input) => input.indexOf('key'))).size).toBe(4);
  });

  test("cuts a long passage around the question's words, not around the answer", () => {
    const passage = `Oslo. ${'the river is in the city. '.repeat(200)}A harbour.`;
    const long: Query = {
      ...row,
      format: 'extractive',
      passage,
      question: 'Which harbour?',
      answer: 'Oslo',
      answerStart: 0,
    };
    expect(encoding.inputIds(long).length).toBeLessThanOrEqual(512);
    expect(encoding.input(long)).toMatch(
      /^Question: Which harbour\? Passage: (?!Oslo).*A harbour\.$/,
    );
  });
});

describe.each([
  ['mlm', bert],
  ['seq2seq', t5],
] as const)('a stopped %s run', (reader, from) => {
  const task = { reader, from, data, epochs: 2, batchSize: 8, checkpointSeconds: 0 };
  const weightsOf = async (project: string) =>
    readFileSync(join((await readTunedReader(project, reader))!.path, 'model.safetensors'));
  async function stopped() {
    const options = fresh();
    await expect(trainReader({ ...options, ...task }, silent, stopAt(7))).rejects.toThrow(
      'stopped',
    );
    return options;
  }
  async function steps(asked: ReaderTask) {
    const taken: number[] = [];
    await trainReader(asked, silent, (event) => event.event === 'step' && taken.push(event.step));
    return taken;
  }

  test('goes on when it is started again, and ends as an unbroken one does', async () => {
    const [options, unbroken] = [await stopped(), fresh()];
    expect(await steps({ ...options, ...task })).toEqual([7, 8]);
    await steps({ ...unbroken, ...task });
    expect((await weightsOf(options.project)).equals(await weightsOf(unbroken.project))).toBe(true);
    expect(readdirSync(join(options.project, '.uqg/local/readers'))).toHaveLength(2);
  });
});

test('a stopped run outlasts one with other settings, which warns of it', async () => {
  const task = {
    ...fresh(),
    reader: 'mlm',
    from: bert,
    data,
    epochs: 1,
    checkpointSeconds: 0,
  } as const;
  await expect(trainReader(task, silent, stopAt(3))).rejects.toThrow('stopped');
  const { reporter, warnings } = listener();
  await expect(trainReader({ ...task, seed: 1 }, reporter, stopAt(1))).rejects.toThrow('stopped');
  expect(warnings).toContainEqual(expect.stringContaining('this one starts afresh'));
  // It is past its first step.
  await trainReader(task, silent, stopAt(1));
});
