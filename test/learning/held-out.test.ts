// Which rows are trained on, from the names of their files to the project's earlier tasks.
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { jsonLines, listener, rowsAbout, taskAbout } from '../../harness/tasks';
import { writeTinyModel } from '../../harness/tiny-model';
import { readDataset } from '../../server/datasets/read';
import { passageKey, splitOfKey } from '../../server/datasets/splits';
import { writeSplits } from '../../server/datasets/write';
import { readTask } from '../../server/learning/planning/task-data';
import { evaluate } from '../../server/learning/results/evaluation';
import { questionsToLearn } from '../../server/project/tasks/learned';
import { type Example, SPLITS } from '../../server/records/example';
import { silent } from '../../server/system/reporter';
import { folderOf, read } from '../datasets/files';
import { accept } from '../project/questions';
import { commandLine } from '../support/command-line';
import { copyOf, learn, learnedIds } from '../support/learning';
import { scratch } from '../support/scratch';

const ids = (rows: Example[]) => rows.map(({ id }) => id).sort();
const filled = (names: string[]) =>
  folderOf(Object.fromEntries(names.map((name) => [name, jsonLines(rowsAbout(name, 1))])));

test.each<[string, Record<string, string | undefined>]>([
  [
    'train',
    {
      'train/train.jsonl': 'train',
      'train/dev.jsonl': 'dev',
      'train/test.jsonl': 'test',
      'train/a.jsonl': 'train',
    },
  ],
  [
    '',
    {
      'train.jsonl': 'train',
      'testset.jsonl': 'test',
      'testing.jsonl': 'test',
      'quizTest.jsonl': 'test',
      'eval.jsonl': 'dev',
      'held-out.jsonl': 'test',
      'contest.jsonl': undefined,
    },
  ],
  [
    '',
    {
      'unit-test-2.jsonl': undefined,
      'web-dev-notes.jsonl': undefined,
      'license.jsonl': undefined,
      'copying.jsonl': undefined,
    },
  ],
  [
    '',
    {
      'train.jsonl': 'train',
      'NQTest.jsonl': 'test',
      'SQuADtest.jsonl': 'test',
      'dev_test.jsonl': 'test',
      'test/training.jsonl': 'test',
    },
  ],
  ['', { 'strength-training.jsonl': undefined, 'blood-test.jsonl': undefined }],
  ['', { 'quiz-dev.jsonl': 'dev', 'quiz-test.jsonl': 'test' }],
  ['', { 'dev-v1.1.jsonl': 'dev', 'test-00000-of-00002.jsonl': 'test', 'notes.jsonl': undefined }],
  [
    '',
    {
      'quiz_train/train-stories.jsonl': 'train',
      'quiz_train/the-test.jsonl': 'train',
      'quiz_val/a.jsonl': 'dev',
    },
  ],
])('the folder "%s" with %j', async (folder, expected) => {
  const { examples } = await read(join(filled(Object.keys(expected)), folder));
  const found = examples.map(({ id, split }) => [id.replace(/-row-0$/, ''), split]);
  expect(Object.fromEntries(found)).toStrictEqual(expected);
});

test('a file has the split that it has in its folder', async () => {
  const splitOf = async (name: string, ...beside: string[]) =>
    (await read(join(filled([name, ...beside]), name))).examples[0]!.split;
  expect(await splitOf('biology-test.jsonl')).toBeUndefined();
  expect(await splitOf('biology-test.jsonl', 'biology-train.jsonl')).toBe('test');
});

test('a run that reads a folder says which file went where, once', async () => {
  const folder = filled(['train.jsonl', 'eval.jsonl', 'notes.jsonl']);
  const { stderr } = (await commandLine(scratch()))(`convert ${folder} --to csv`);
  expect(stderr.match(/The splits of .*/g)).toEqual([
    `The splits of ${folder} are train (1 row): train.jsonl; dev (1 row): eval.jsonl; no split (1 row): notes.jsonl.`,
  ]);
});

test('an export has in train just the rows that training takes', async () => {
  const pool = rowsAbout('bridge', 60);
  const row = fc.record({
    at: fc.nat(59),
    origin: fc.constantFrom(undefined, 'model' as const, 'human' as const),
    split: fc.constantFrom(
      undefined,
      undefined,
      undefined,
      undefined,
      'train' as const,
      'test' as const,
    ),
  });
  const property = fc.asyncProperty(
    fc.array(row, { minLength: 1, maxLength: 50, size: 'max' }),
    async (drawn) => {
      const data = [
        pool[0]!,
        ...drawn.map(({ at, ...rest }, id) => ({
          ...pool[at]!,
          ...rest,
          id: `${id}`,
          question: `${id}?`,
        })),
      ];
      const folder = scratch();
      await writeSplits(folder, () => data, { to: 'jsonl' });
      const exported = [];
      for await (const each of readDataset(folder)) if (each.split === 'train') exported.push(each);
      expect(ids((await readTask({ data }, [], silent)).train)).toEqual(ids(exported));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test("a passage that one set marks as a test passage is held out of another's task and export", async () => {
  const project = scratch();
  const [row, other] = rowsAbout('bridge', 2);
  await accept(project, [{ ...row!, split: 'test' }], 'marked');
  await accept(project, [row!, other!], 'plain');
  expect(await questionsToLearn(project, 'plain')).toMatchObject([{ passage: other!.passage }]);
  const { rows } = (await commandLine(project))('export plain --splits -o out --json');
  expect(rows).toMatchObject([{ splits: { train: 1, test: 1 } }]);
});

describe('after a first task', async () => {
  const first = scratch();
  const rows = taskAbout('bridge');
  await learn(first, 'bridge', { model: await writeTinyModel(scratch()), data: rows });
  const [trained, held] = [rows.slice(0, 2), rows.filter(({ split }) => split === 'test')];
  const unmarked = (some: Example[]) => some.map((row) => ({ ...row, split: undefined }));

  test('test rows that it trained on are left out of the scores, and counted', async () => {
    const { reporter, warnings } = listener();
    const data = [
      ...taskAbout('harbour'),
      ...trained.map((row) => ({ ...row, split: 'test' as const })),
    ];
    const { scores } = await learn(copyOf(first), 'harbour', { data }, undefined, reporter);
    expect(scores.at(-1)!.rows).toBe(3);
    expect(warnings).toContainEqual(expect.stringContaining('2 of 5 test rows are left out'));
  });

  test('an evaluation leaves them out too', async () => {
    const data = join(
      folderOf({ 'all.jsonl': jsonLines(unmarked([...trained, ...held])) }),
      'all.jsonl',
    );
    expect(await evaluate({ project: first, device: 'cpu', data }, silent)).toMatchObject([
      { rows: 3 },
    ]);
  });

  test('accepted questions on a passage that it holds out neither wait nor count as learned', async () => {
    const project = copyOf(first);
    await accept(project, unmarked(held));
    await expect(questionsToLearn(project)).rejects.toThrow(
      /No accepted question is waiting.*never trained on: 3/,
    );
    const fresh = await accept(project, rowsAbout('city', 2));
    await learn(project, 'city', { data: await questionsToLearn(project) });
    expect(await learnedIds(project)).toEqual(new Set([...ids(rows), ...fresh]));
  });

  test("a large set's export holds out what its task did, and that stays held out", async () => {
    const [project, many] = [copyOf(first), rowsAbout('city', 30)];
    await accept(project, many);
    const { rows: counts } = await learn(project, 'city', {
      data: await questionsToLearn(project),
      epochs: 1,
    });
    const {
      rows: [written],
    } = (await commandLine(project))('export --splits -o out --json');
    const hashed = SPLITS.map(
      (split) => many.filter((row) => splitOfKey(passageKey(row)) === split).length,
    );
    expect(Object.values(written.splits)).toEqual(hashed);
    expect(counts.train).toBe(hashed[0]);
    await expect(questionsToLearn(project)).rejects.toThrow(
      `never trained on: ${30 - counts.train}`,
    );
  });
});
