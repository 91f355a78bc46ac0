import { execFile } from 'node:child_process';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { readDataset } from '../../server/datasets/read';
import { Reviews } from '../../server/project/reviews/reviews';
import { CLI } from '../support/command-line';
import { scratch } from '../support/scratch';
import { suggestion, typed } from './questions';

const project = scratch();

function uqg(...args: string[]) {
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) =>
    execFile(
      process.execPath,
      [CLI, 'export', ...args],
      { cwd: project },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

beforeAll(async () => {
  const reviews = new Reviews(project);
  const add = async (question: string, set: string) =>
    (await reviews.suggest(suggestion({ question }), 'generator', set))!.record.id;
  await reviews.decide({ id: await add('When?', 'exam'), status: 'accepted' }, 'one');
  const edit = typed({ question: 'Which year?' });
  await reviews.decide({ id: await add('Year?', 'exam'), status: 'accepted', edit }, '[tag:two]');
  await reviews.decide({ id: await add('Rejected?', 'exam'), status: 'rejected' }, 'one');
  await reviews.decide({ id: await add('Elsewhere?', 'quiz'), status: 'accepted' }, 'one');
  await add('Pending?', 'draft');

  const id = await add('Disputed?', 'exam');
  const clone = scratch();
  cpSync(project, clone, { recursive: true });
  await reviews.decide({ id, status: 'accepted' }, 'one');
  await new Reviews(clone).decide({ id, status: 'rejected' }, 'two');
  cpSync(join(clone, '.uqg/reviews'), join(project, '.uqg/reviews'), {
    recursive: true,
    force: false,
  });
});

test.each(['jsonl', 'squad', 'csv', 'gift'])(
  "a set's accepted questions keep their credit in %s",
  async (to) => {
    const file = join(scratch(), `exam.${to === 'squad' ? 'json' : to}`);
    const { stdout, stderr } = await uqg('exam', '-o', file, '--json');
    expect(JSON.parse(stdout)).toMatchObject({ rows: 2, disputed: 1, losses: [] });
    expect(stderr).toContain('disputed questions are left out');
    const rows = [];
    for await (const row of readDataset(file)) rows.push(row);
    expect(rows).toMatchObject([
      { question: 'When?', origin: 'model', reviewer: 'one' },
      { question: 'Which year?', origin: 'edited', reviewer: '[tag:two]' },
    ]);
  },
);

test('with no set, every set goes to stdout, or to splits', async () => {
  const lines = (await uqg('--json')).stdout.trim().split('\n');
  expect(lines.map((line) => JSON.parse(line).question)).toEqual([
    'When?',
    'Which year?',
    'Elsewhere?',
  ]);
  const folder = scratch();
  await uqg('--splits', '--to', 'csv', '-o', folder);
  expect(readdirSync(folder).sort()).toEqual(['README.md', 'dev.csv', 'test.csv', 'train.csv']);
});

test('accepted questions that failed the check are counted, and the key is named', async () => {
  const folder = scratch();
  const reviews = new Reviews(folder);
  for (const [question, passed] of [
    ['When?', true],
    ['Whence?', false],
  ] as const) {
    const check = { passed, reader: 'seq2seq', predicted: '', agrees: passed } as const;
    const review = await reviews.suggest(suggestion({ question, check }), 'generator');
    await reviews.decide({ id: review!.record.id, status: 'accepted' }, 'one');
  }
  const { stdout, stderr } = await uqg('--project', folder, '-o', join(folder, 'quiz.html'));
  expect(stderr).toMatch(/^warning: Of the questions written, 1 failed the check[^\n]*\n$/);
  expect(stdout).toContain(`The answer key is ${join(folder, 'quiz-key.html')}.`);
});

test.each([
  ['exma', /no questions in a set "exma"\. It has "exam", "quiz", "draft"/],
  ['draft', /"draft" has no accepted question/],
])('the set %s is refused', async (set, message) => {
  expect(await uqg(set)).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
});
