// What becomes of a writer's name and explanation, in reviews and in exports.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { readDataset } from '../../server/datasets/read';
import { writeDataset } from '../../server/datasets/write';
import { keepRatesOf } from '../../server/project/reviews/keep-rates';
import { Reviews } from '../../server/project/reviews/reviews';
import type { Example } from '../../server/records/example';
import { type OutputLayout, OUTPUTS } from '../../server/records/output-layouts';
import { PASSAGE, suggestion, typed } from '../project/questions';
import { scratch } from '../support/scratch';

const signed = { writer: 'mock', explanation: 'It opened <late> that year: 1931.' };

it('a keep rate counts only what somebody judged, for each writer in order of appearance', async () => {
  const reviews = new Reviews(scratch());
  let asked = 0;
  const add = async (writer?: string) =>
    (await reviews.suggest(suggestion({ writer, question: `${++asked}?` }), 'one'))!.record.id;
  await add();
  await reviews.decide({ id: await add('starter'), status: 'rejected' }, 'one');
  await reviews.decide({ id: await add('mock'), status: 'accepted' }, 'one');
  await reviews.decide({ id: await add('mock'), status: 'accepted', edit: typed() }, 'one');
  await reviews.revise([{ id: await add('mock'), status: 'outdated' }], 'one');
  const unread = await add('mock');
  await reviews.acceptAll(({ record }) => record.id === unread, 'one');
  await reviews.write({ ...typed(), format: 'extractive', passage: PASSAGE, set: 'x' }, 'one');
  expect(keepRatesOf((await reviews.list()).reviews)).toEqual([
    { writer: undefined, kept: 0, edited: 0, rejected: 0, unjudged: 1, rate: undefined },
    { writer: 'starter', kept: 0, edited: 0, rejected: 1, unjudged: 0, rate: 0 },
    { writer: 'mock', kept: 1, edited: 1, rejected: 0, unjudged: 2, rate: 0.5 },
  ]);
});

it.each([
  [{ question: 'In which year?' }, signed.explanation, 'edited'],
  [{ answer: 'late in 1931' }, undefined, 'edited'],
  [{ explanation: 'Mine.' }, 'Mine.', 'model'],
  [{ explanation: '' }, undefined, 'model'],
])('after the edit %j, the explanation is %s', async (change, explanation, origin) => {
  const project = scratch();
  const reviews = new Reviews(project);
  const { id } = (await reviews.suggest(suggestion(signed), 'one'))!.record;
  await reviews.decide({ id, status: 'accepted', edit: typed(change) }, 'one');
  const [row] = await new Reviews(project).accepted();
  expect([row!.explanation, row!.writer, row!.origin]).toEqual([explanation, 'mock', origin]);
});

describe('an export', () => {
  const { id, format, passage, answer, answerStart, distractors, question } = suggestion();
  const row: Example = {
    ...{ id, format, passage, answer, answerStart, distractors, question },
    ...{ ...signed, origin: 'model' },
  };
  const written = async (to: OutputLayout, rows = [row]) => {
    const path = join(scratch(), `out${OUTPUTS[to].endings[0]}`);
    const { key } = await writeDataset(path, () => rows, { to, project: scratch() });
    return key ?? path;
  };
  const read = async (path: string) => {
    const rows = [];
    for await (const each of readDataset(path, { columns: true })) rows.push(each);
    return rows;
  };

  it.each(['jsonl', 'csv', 'squad', 'gift', 'ragas'] as const)('to %s reads back', async (to) => {
    expect(await read(await written(to))).toMatchObject([{ ...signed, passage }]);
  });

  it.each(['qti', 'anki', 'html'] as const)('to %s explains the answer', async (to) => {
    const bytes = readFileSync(await written(to));
    const text = Buffer.concat(to === 'qti' ? Object.values(unzipSync(bytes)) : [bytes]).toString();
    expect(text).toMatch(/It opened &(amp;)?lt;late&(amp;)?gt; that year/);
  });

  it.each(['jsonl', 'csv'] as const)("to %s keeps the author's own column 'writer'", async (to) => {
    const path = join(scratch(), 'own.jsonl');
    writeFileSync(path, JSON.stringify({ passage, question, answer, writer: 'Austen' }));
    const [own] = await read(await written(to, await read(path)));
    expect([own!.writer, own!.columns]).toEqual([undefined, { writer: 'Austen' }]);
    expect(await read(await written(to, [{ ...own!, ...row }]))).toMatchObject([
      { writer: 'mock', columns: { original_writer: 'Austen' } },
    ]);
  });
});
