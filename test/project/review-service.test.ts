// What the review page asks of the forked server.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readProse } from '../../server/datasets/documents';
import { Reviews } from '../../server/project/reviews/reviews';
import type * as protocol from '../../server/protocol';
import type { Check } from '../../server/records/check';
import type { Question } from '../../server/records/question';
import { findingsOf } from '../../webview/review/names';
import { forkServer } from '../jobs/forked';
import { scratch } from '../support/scratch';
import { checked, suggestion, typed } from './questions';

const failed = (more: Partial<Check> = {}) => checked({ passed: false, ...more });

async function serverWith(project: string, questions: (Partial<Question> & { set?: string })[]) {
  const reviews = new Reviews(project);
  const ids: string[] = [];
  for (const [at, { set, ...more }] of questions.entries()) {
    const question = suggestion({ question: `Number ${at}?`, ...more });
    ids.push((await reviews.suggest(question, 'one', set))!.record.id);
  }
  return { ids, server: forkServer() };
}

test('filters choose the questions to list, and to accept in bulk', async () => {
  const project = scratch();
  const { ids, server } = await serverWith(project, [
    { check: checked() },
    { check: failed({ agrees: false }) },
    {
      check: failed({ relabelled: true }),
      format: 'boolean',
      answer: 'no',
      answerStart: undefined,
    },
    { check: failed({ givesAway: true, duplicate: true }) },
    {},
    { check: checked(), set: 'exam', question: 'When did Dvořák cross?' },
    { check: checked() },
    { check: checked() },
  ]);
  await server.ask('decide', { project, id: ids[6]!, status: 'rejected' });
  // The reader never saw this wording.
  await server.ask('decide', { project, id: ids[7]!, status: 'pending', edit: typed() });
  const find = async (more: Partial<protocol.ReviewFilter>) => {
    const filter = { state: 'open' as const, ...more };
    return (await server.ask('findReviews', { project, filter })).ids.map((id) => ids.indexOf(id));
  };

  expect(await find({ finding: 'passed' })).toEqual([0, 5]);
  expect(await find({ finding: 'disagrees' })).toEqual([1]);
  expect(await find({ finding: 'relabelled' })).toEqual([2]);
  expect(await find({ finding: 'givesAway' })).toEqual([3]);
  expect(await find({ finding: 'duplicate' })).toEqual([3]);
  expect(await find({ finding: 'unchecked' })).toEqual([4, 7]);
  expect(await find({ format: 'boolean' })).toEqual([2]);
  expect(await find({ search: ' BRIDGE dvořák' })).toEqual([5]);
  expect(await find({ search: '.*' })).toEqual([]);

  const filter = { state: 'all' as const, set: 'default' };
  expect(await server.ask('countReviews', { project, filter })).toEqual({
    all: 7,
    open: 6,
    accepted: 0,
    rejected: 1,
    disputed: 0,
    acceptable: 1,
  });
  await server.ask('acceptPassed', { project, filter });
  expect(await find({ state: 'accepted' })).toEqual([0]);
});

test('a doubt has its filter, the page names the same ones, and a pass has none', async () => {
  const project = scratch();
  const cases: [Check, protocol.Finding[]][] = [
    [checked({ agrees: false }), ['passed']],
    [failed({ agrees: false, fault: 'wrong' }), ['disagrees', 'wrong']],
    [failed({ fault: 'broken', misquotes: true }), ['broken', 'misquotes']],
    [failed({ fault: 'options' }), ['options']],
    [failed(), ['failed']],
  ];
  const { ids, server } = await serverWith(
    project,
    cases.map(([check]) => ({ check })),
  );
  const find = async (finding: protocol.Finding) =>
    (await server.ask('findReviews', { project, filter: { state: 'all', finding } })).ids;

  expect(await find('failed')).toEqual(ids.slice(1));
  for (const finding of [
    'passed',
    'disagrees',
    'wrong',
    'broken',
    'options',
    'misquotes',
  ] as const) {
    expect(await find(finding)).toEqual(ids.filter((_, at) => cases[at]![1].includes(finding)));
  }
  const reviews = await server.ask('readReviews', { project, ids });
  expect(reviews.map(({ check }) => [check, findingsOf(check)])).toEqual(cases);
  const step = await server.ask('acceptPassed', { project, filter: { state: 'all' } });
  expect([step.count, step.first?.record.id]).toEqual([1, ids[0]]);
});

test('a question by hand keeps its topic, and is found by it', async () => {
  const project = scratch();
  const { server } = await serverWith(project, [{}]);
  const { format, passage } = suggestion();
  const components = { Topic: 'Rivers: Crossings' };
  const written = { ...typed(), format, passage, components, set: 'default' };
  const { record } = await server.ask('writeByHand', { project, ...written });
  expect(record.components).toEqual(components);
  const filter = { state: 'all' as const, search: 'crossings' };
  expect((await server.ask('findReviews', { project, filter })).ids).toEqual([record.id]);
});

test("an alternative stays the model's and brings its check, until the answer changes", async () => {
  const project = scratch();
  const alternatives = [{ question: 'What year?', score: -2, check: failed({ agrees: false }) }];
  const { ids, server } = await serverWith(project, [{ check: checked(), alternatives }]);
  const edit = (more: object) =>
    server.ask('decide', { project, id: ids[0]!, status: 'pending', edit: typed(more) });

  expect(await edit({ question: 'What year?' })).toMatchObject({
    record: { origin: 'model' },
    check: { agrees: false },
    wordings: [{ question: 'Number 0?' }, { question: 'What year?' }],
  });
  const { record, check: left, wordings } = await edit({ question: 'What year?', answer: 'late' });
  expect([record.origin, left, wordings]).toEqual(['edited', undefined, undefined]);
  expect((await edit({ format: 'boolean', answer: 'yes' })).record).not.toHaveProperty(
    'answerStart',
  );
});

test('passages are found again in a document that was edited, and in one that was not saved', async () => {
  const project = scratch();
  const path = join(project, 'notes.md');
  const [bridge, ferry, mill] = [
    'Work began in **1931**. The bridge\nopened late in 1931.',
    'The ferry ran for forty years from the north bank.',
    'A mill stood here.',
  ];
  writeFileSync(path, [bridge, ferry, mill].join('\n\n'));
  const passages = await readProse(path);
  const { ids, server } = await serverWith(
    project,
    [...passages, { ...passages[0]!, text: 'Work began in 1931.' }].map(({ text, source }) => ({
      passage: text,
      source,
    })),
  );
  const text = ['# New', ferry.replace('forty', 'fifty'), bridge].join('\n\n');
  const marks = await server.ask('marksIn', { project, file: { path, text } });
  expect(marks).toMatchObject([
    { state: 'same', line: 5, questions: [{ id: ids[0] }, { id: ids[3] }] },
    { state: 'changed', line: 3, questions: [{ id: ids[1] }] },
  ]);
  const placeOf = (at: number) =>
    server.ask('placeOf', { project, file: { path, text }, id: ids[at]! });
  expect((await placeOf(1)).now).toBe('The ferry ran for fifty years from the north bank.');
  expect(await placeOf(2)).toEqual({ state: 'gone' });
  expect(text.slice(marks[0]!.start, marks[0]!.end)).toBe(bridge);

  // The author's own change to a passage is no change of its source.
  const edit = typed({ passage: 'It opened in 1931.' });
  await server.ask('decide', { project, id: ids[0]!, status: 'accepted', edit });
  const place = () => server.ask('placeOf', { project, file: { path }, id: ids[0]! });
  expect(await place()).toMatchObject({ state: 'same', line: 1 });
  rmSync(path);
  expect(await place()).toEqual({ state: 'missing' });
});

test("a dataset's passage is found on the line that its row has moved to", async () => {
  const project = scratch();
  const path = join(project, 'rows.jsonl');
  const passage = 'The "café" opened in 1931.';
  const row = (text: string) =>
    JSON.stringify({ passage: text, answer: '1931', question: 'When?' });
  writeFileSync(path, `${row('A new row of 1931.')}\n${row(passage).replace('é', '\\u00e9')}\n`);
  const { server } = await serverWith(project, [{ passage, source: { file: path, line: 1 } }]);
  expect(await server.ask('marksIn', { project, file: { path } })).toMatchObject([
    { state: 'same', line: 2 },
  ]);
});
