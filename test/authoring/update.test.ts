// Status and update with no model: the questions are put in by the test.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { exportRows } from '../../server/authoring/export';
import { heldIn } from '../../server/authoring/filling';
import { spotsAt } from '../../server/authoring/sources/spots';
import { statusOf } from '../../server/authoring/sources/status';
import { remember, sightingOf } from '../../server/authoring/sources/watched';
import { carriedOver } from '../../server/authoring/subjects/edited';
import { revise } from '../../server/authoring/update';
import { Reviews } from '../../server/project/reviews/reviews';
import { changeSet, setsWith } from '../../server/project/reviews/sets';
import { summaryOf } from '../../server/project/reviews/sets-state';
import { forgetSource, renameSet } from '../../server/project/upkeep/housekeeping';
import { type OutputLayout, OUTPUTS } from '../../server/records/output-layouts';
import type { ReadChoices } from '../../server/records/read-options';
import { silent } from '../../server/system/reporter';
import { checked, suggestion } from '../project/questions';
import { scratch } from '../support/scratch';

/** They are much alike, as the paragraphs of a real manual are. */
const paragraph = (page: number, part: number) =>
  `Lock ${page}${part} was dug in ${1700 + 10 * page + part} by canal workers. Its gates are oak.`;
const pageText = (page: number, parts = 6) =>
  Array.from(
    { length: parts },
    (_, part) => `## Part ${part}\n\n${paragraph(page, part)}\n\n`,
  ).join('');

/** A set with an accepted question on each of the first five paragraphs of each file. */
async function start(files: Record<string, string>, read?: ReadChoices) {
  const project = scratch();
  const path = (name: string) => join(project, name);
  const write = (name: string, text: string) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), text);
  };
  const logs = new Reviews(project);
  const keeper = { project, logs, by: 'updater' };
  for (const [name, text] of Object.entries(files)) write(name, text);
  const sightings = [{ path: path('docs'), passages: [] as string[] | undefined }];
  for (const name of Object.keys(files).filter((each) => each !== '.gitignore')) {
    const spots = (await spotsAt({ path: path(name), read }))!;
    sightings.push({ passages: [], ...sightingOf({ path: path(name), read }, spots) });
    for (const { text: passage, source, row } of spots.slice(0, 5)) {
      const [, lock, answer] = /^(Lock \d+) was dug in (\d+)/.exec(passage)!;
      const one = {
        passage,
        source,
        answer,
        answerStart: passage.indexOf(answer!),
        check: checked(),
      };
      const question = suggestion({ ...one, question: `When was ${lock} dug?` });
      await logs.suggest({ ...question, rowId: row?.id }, 'author', 'quiz');
    }
  }
  await logs.acceptAll(() => true, 'author');
  await changeSet(project, 'quiz', { folder: path('docs') });
  await remember(project, 'quiz', sightings);

  const reviews = async () => (await new Reviews(project).list()).reviews;
  const set = async () => (await setsWith(project, await reviews()))[0]!;
  const status = async () => statusOf(project, await set(), await reviews());
  const lockOf = (question: string) => /\d+/.exec(question)![0];
  return {
    ...{ project, keeper, path, write, reviews, set, status },
    on: async (lock: string) =>
      (await reviews()).find(({ record }) => lockOf(record.question) === lock)!,
    edit: (name: string, old: string, young: string) =>
      write(name, readFileSync(path(name), 'utf8').replace(old, young)),
    async news() {
      const { affected, added } = await status();
      const fates = affected.map((each) => [
        lockOf(each.review.record.question),
        each.state === 'changed' ? each.standing.verdict : each.state,
      ]);
      return {
        ...Object.fromEntries(fates),
        ...(added.length > 0 && { added: added.map(({ text }) => text) }),
      };
    },
    async update() {
      const found = await status();
      const done = await revise(keeper, found);
      await remember(project, found.set, found.sightings, { afresh: true });
      return done;
    },
    /** All that git would be given. */
    shared: () =>
      ['reviews', 'sets']
        .flatMap((folder) =>
          readdirSync(path(`.uqg/${folder}`)).map((name) => path(`.uqg/${folder}/${name}`)),
        )
        .map((file) => readFileSync(file, 'utf8'))
        .join(''),
  };
}

it('names exactly the questions that four edits of 20 pages affect, and leaves the rest', async () => {
  const pages = Array.from({ length: 20 }, (_, at) => [`docs/${at + 10}.md`, pageText(at + 10)]);
  const set = await start(Object.fromEntries(pages));
  const before = await set.reviews();
  expect(before).toHaveLength(100);
  expect(await set.status()).toMatchObject({ affected: [], added: [], unasked: 20 });

  set.edit('docs/11.md', '1812', '1912');
  const reworded = 'In 1821 canal workers dug out Lock 121, and hung gates of oak.';
  set.edit('docs/12.md', paragraph(12, 1), reworded);
  mkdirSync(set.path('archive'));
  renameSync(set.path('docs/13.md'), set.path('archive/old-locks.md'));
  set.edit('docs/14.md', `## Part 3\n\n${paragraph(14, 3)}\n\n`, '');
  const moved = Object.fromEntries([0, 1, 2, 3, 4].map((part) => [`13${part}`, 'moved']));
  expect(await set.news()).toEqual({ 112: 'fallen', 121: 'reworded', ...moved, 143: 'gone' });

  const { revised, replacements } = await set.update();
  expect(revised).toEqual({ moved: 5, kept: 0, reopened: 1, retired: 2 });
  expect(replacements).toMatchObject([
    { format: 'extractive', answer: { text: '1912', start: 20 } },
  ]);
  for (const lock of ['112', '143'])
    expect(await set.on(lock)).toMatchObject({ status: 'rejected', outdated: true });
  const reopened = await set.on('121');
  expect(reopened).toMatchObject({
    status: 'pending',
    record: { passage: reworded, answerStart: 3, origin: 'model' },
  });
  expect(reopened.check).toBeUndefined();
  expect(await set.on('130')).toMatchObject({
    status: 'accepted',
    record: { source: { file: 'archive/old-locks.md' } },
  });
  const isUnaffected = ({ record }: (typeof before)[0]) =>
    !/ (112|121|13\d|143) /.test(record.question);
  expect((await set.reviews()).filter(isUnaffected)).toEqual(before.filter(isUnaffected));
  expect(await set.news()).toEqual({});
  expect(summaryOf(await set.set(), await set.reviews()).missing.extractive).toBe(0);
});

it('takes no export among the documents for a new one', async () => {
  const set = await start({ 'docs/a.md': pageText(10) });
  for (const [to, { endings }] of Object.entries(OUTPUTS)) {
    const output = set.path(`docs/quiz-${to}${endings[0]}`);
    const request = { project: set.project, to: to as OutputLayout, output };
    await exportRows(request, silent, new AbortController().signal);
  }
  expect(readdirSync(set.path('docs'))).toContain('quiz-html-key.html');
  expect(await set.status()).toMatchObject({ affected: [], added: [], unread: [] });
});

it('leaves to the next update the passage whose question a stopped one has retired', async () => {
  const set = await start({ 'a.md': paragraph(10, 0) });
  set.edit('a.md', '1800', '1801');
  await revise(set.keeper, await set.status());
  expect(await set.news()).toEqual({ added: [paragraph(10, 0).replace('1800', '1801')] });
});

it('an export says how many of its questions are stale', async () => {
  const set = await start({ 'docs/a.md': pageText(10) });
  const warnings: string[] = [];
  const exporting = () =>
    exportRows(
      { project: set.project, to: 'jsonl', output: set.path('out.jsonl'), force: true },
      { ...silent, warn: (message) => warnings.push(message) },
      new AbortController().signal,
    );
  await exporting();
  expect(warnings).toEqual([]);
  set.edit('docs/a.md', '1800', '1900');
  await exporting();
  expect(warnings).toEqual([expect.stringContaining('For 1 of these questions')]);
});

describe('a question', () => {
  it.each([
    ['Its gates are oak.', 'Its gates are elm.'],
    ['Its gates are oak.', 'Its gates are oak. They leak.'],
    ['Lock 100', 'Boats queue here. Lock 100'],
  ])('keeps its decision, its edit and its check when "%s" becomes "%s"', async (old, young) => {
    const set = await start({ 'docs/a.md': pageText(10) });
    const edit = { question: 'In which year was Lock 100 dug?', answer: '1800', distractors: [] };
    await set.keeper.logs.decide(
      { id: (await set.on('100')).record.id, status: 'accepted', edit },
      'author',
    );
    set.edit('docs/a.md', old, young);
    expect(await set.news()).toEqual({ 100: 'untouched' });
    await set.update();
    const passage = paragraph(10, 0).replace(old, young);
    expect(await set.on('100')).toMatchObject({
      status: 'accepted',
      decisions: [{ by: 'author' }],
      record: { question: edit.question, passage, answerStart: passage.indexOf('1800') },
    });
    expect(await set.news()).toEqual({});
  });

  it('follows its paragraph to another file, and new paragraphs and files are listed', async () => {
    const set = await start({ 'docs/a.md': pageText(10), 'docs/b.md': pageText(11) });
    set.edit('docs/a.md', paragraph(10, 2), 'Herons nest beside the weir.');
    set.edit('docs/b.md', '## Part 0', `${paragraph(10, 2)}\n\n## Part 0`);
    set.write('docs/c.md', 'The tunnel is a mile long.');
    expect(await set.news()).toEqual({
      102: 'moved',
      added: ['Herons nest beside the weir.', 'The tunnel is a mile long.'],
    });
    await set.update();
    expect((await set.on('102')).record.source).toMatchObject({ file: 'docs/b.md', line: 1 });
    await renameSet(set.keeper, 'quiz', 'exam');
    set.write('docs/d.md', 'The wharf was sold.');
    expect(await set.news()).toEqual({ added: ['The wharf was sold.'] });
  });

  it('is gone with its file, though an export has its passage, and one undo brings it back', async () => {
    const set = await start({
      'docs/a.jsonl': JSON.stringify({ id: 'a', passage: paragraph(10, 0) }),
    });
    set.write('export.jsonl', JSON.stringify((await set.on('100')).record));
    rmSync(set.path('docs/a.jsonl'));
    expect(await set.news()).toEqual({ 100: 'gone' });
    await set.update();
    await set.keeper.logs.undo('author');
    expect(await set.on('100')).not.toHaveProperty('outdated');
    expect((await set.on('100')).status).toBe('accepted');
  });

  it('is left alone while its file cannot be read, or is in another clone only', async () => {
    const set = await start({ 'docs/a.md': pageText(10), 'docs/b.md': pageText(11) });
    writeFileSync(set.path('docs/a.md'), Buffer.from('%PDF-1.4 cut short'));
    set.write('.gitignore', 'b.md');
    rmSync(set.path('docs/b.md'));
    expect(await set.status()).toMatchObject({
      affected: [],
      unread: [{ accepted: 5 }, { accepted: 5 }],
    });
  });

  it('on a chunk is found by the columns that it was read with', async () => {
    const chunks = (year: string) =>
      `key,words\nc1,${paragraph(10, 0).replace('1800', year)}\nc2,${paragraph(10, 1)}\n`;
    const set = await start(
      { 'chunks.csv': chunks('1800') },
      { map: { passage: 'words', id: 'key' } },
    );
    set.write('chunks.csv', `${chunks('1799')}c3,The wharf was sold.\n`);
    expect(await set.news()).toEqual({ 100: 'fallen', added: ['The wharf was sold.'] });
    expect((await set.update()).replacements).toMatchObject([{ spot: { row: { id: 'c1' } } }]);
  });

  it('is still known on its edited paragraph, be it rejected, unless its answer has fallen', async () => {
    const set = await start({ 'docs/a.md': pageText(10, 3) });
    await set.keeper.logs.decide(
      { id: (await set.on('101')).record.id, status: 'rejected' },
      'author',
    );
    set.write('docs/a.md', pageText(10, 3).replaceAll('oak', 'elm').replace('1802', '1902'));
    const known = (await set.reviews()).flatMap((review) => heldIn(set.project, review));
    const carried = carriedOver(known, (await spotsAt({ path: set.path('docs/a.md') }))!);
    expect(carried.map(({ passage, rejected }) => [passage, rejected])).toEqual([
      [paragraph(10, 0).replace('oak', 'elm'), false],
      [paragraph(10, 1).replace('oak', 'elm'), true],
    ]);
  });
});

describe('private text', () => {
  it('stays out of the shared files once git ignores its source', async () => {
    const set = await start({ 'docs/a.md': pageText(10) });
    set.write('.gitignore', 'a.md');
    set.edit('docs/a.md', 'oak.', 'oak. The code is swordfish.');
    const keys = (await set.status()).sightings.flatMap(({ passages = [] }) => passages);
    expect(set.shared()).not.toContain(keys[0]);
    expect((await set.update()).revised).toMatchObject({ kept: 0, retired: 1 });
    expect(set.shared()).not.toContain('swordfish');
    expect(set.shared()).not.toContain(keys[0]);
    expect(set.shared()).toContain(keys[1]);
  });

  it('that an update took in is forgotten with its source', async () => {
    const set = await start({ 'docs/a.md': pageText(10) });
    set.edit('docs/a.md', 'oak.', 'oak. The code is swordfish.');
    await set.update();
    expect(set.shared()).toContain('swordfish');
    await forgetSource(set.keeper, set.path('docs'));
    expect(set.shared()).not.toContain('swordfish');
  });
});
