// A dataset's rows in the editor: what they keep, and where they are. With real flan-t5-small weights.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Reviews } from '../../server/project/reviews/reviews';
import { SMALL_MODEL } from '../../server/protocol';
import { jsonLines } from '../datasets/files';
import { ISLAND } from '../editor/island';
import { recorder } from './forked';
import { warmServer } from './warm';

const passage = 'Margaret Holt built the lighthouse in 1874. A storm broke its lens in 1931.';
const source = { file: '/blanks.jsonl', line: 40 };

const { server, project } = warmServer();
const dataset = { path: join(project, 'rows.jsonl') };
const options = { project, model: SMALL_MODEL, device: 'cpu' as const, threads: 1 };

function start(rows: object[]) {
  writeFileSync(dataset.path, jsonLines(...rows));
  async function generate(check = false) {
    const subject = { kind: 'dataset', dataset, blank: true, count: 9 } as const;
    await server.ask('generate', {
      options: { ...options, check },
      subject,
      formats: ['extractive'],
      set: 'quiz',
    });
    return (await new Reviews(project).list()).reviews;
  }
  return { generate };
}

test('a generated question is exported with the id, the split and the columns of its row', async () => {
  const rows = [
    { id: 'a', passage, answer: '1874', split: 'test', level: 'easy' },
    {
      id: 'b',
      passage: ISLAND.ferry,
      split: 'dev',
      level: 'hard',
    },
  ];
  const { generate } = start(rows);
  await generate();
  await new Reviews(project).acceptAll(() => true, 'one');
  const output = join(project, 'out');
  await server.ask('exportRows', { project, to: 'jsonl', output, splits: true });
  expect(readFileSync(join(output, 'train.jsonl'), 'utf8')).toBe('');
  for (const { id, split, level } of rows) {
    const exported = JSON.parse(readFileSync(join(output, `${split}.jsonl`), 'utf8'));
    expect(exported).toMatchObject({ id, split, level, origin: 'model' });
  }
});

test("an author's yes or no is never changed, and a disagreement is a doubt", async () => {
  const reviews = await start(['yes', 'no'].map((answer) => ({ passage, answer }))).generate(true);
  expect(reviews.map(({ record }) => record.answer)).toEqual(['yes', 'no']);
  const doubted = reviews.filter(({ check }) => !check!.agrees);
  expect(doubted).not.toEqual([]);
  for (const { check, record, readersEdit } of doubted) {
    expect(check!.passed).toBe(false);
    expect(readersEdit!.answer).not.toBe(record.answer);
  }
});

test('marks sit on their own rows, though rows share a passage and have moved', async () => {
  const rows = ['1874', 'Margaret Holt', '1931'].map((answer) => ({ passage, answer, source }));
  const { generate } = start(rows);
  const ids = (await generate()).map(({ record }) => record.id);
  writeFileSync(dataset.path, jsonLines({ passage, answer: 'A storm' }, ...rows));
  const marks = await server.ask('marksIn', { project, file: dataset });
  expect(marks).toMatchObject(ids.map((id, at) => ({ line: at + 2, questions: [{ id }] })));
});

test('doubts and problems are filed under the file that was checked', async () => {
  start([
    { passage, answer: '1874', source },
    { passage, question: 'When did a storm break the lens?', answer: '1874', source },
  ]);
  const listener = recorder();
  await server.ask('checkDataset', { options, dataset }, listener);
  expect(listener.heard('problem')).toMatchObject([{ problem: { file: dataset.path, line: 1 } }]);
  expect(listener.heard('doubt')).toMatchObject([{ doubt: { file: dataset.path, line: 2 } }]);
});

test('a remedy names a command of the editor, and no flag', async () => {
  start([{ Absatz: passage, Frage: 'Wann?', Antwort: '1874' }]);
  await expect(server.ask('estimate', { options, name: 'x', dataset })).rejects.toThrow(
    /^(?!.*--).*Run Choose Dataset Columns/,
  );
  expect(await server.ask('columns', dataset)).toEqual(['Absatz', 'Frage', 'Antwort']);
});
