// What reaches the logs that authors commit, and how it leaves them.
import { mkdirSync, readdirSync, renameSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { jsonLines, rowsAbout } from '../../harness/tasks';
import { writeTinyModel } from '../../harness/tiny-model';
import { Reviews } from '../../server/project/reviews/reviews';
import { changeSet, readSets } from '../../server/project/reviews/sets';
import { questionsToLearn, replayRows } from '../../server/project/tasks/learned';
import {
  deleteSet,
  forgetSource,
  moveSource,
  renameSet,
  shareSource,
} from '../../server/project/upkeep/housekeeping';
import { accept, suggestion, typed } from '../project/questions';
import { commandLine } from '../support/command-line';
import { commit, git } from '../support/git';
import { learn, stopAt, textUnder } from '../support/learning';
import { scratch } from '../support/scratch';

const model = await writeTinyModel(scratch());
const from = (file: string, subject: string, count = 2) =>
  rowsAbout(subject, count, { source: { file, line: 1 } });

function start() {
  const project = scratch();
  git(project, 'init', '-b', 'main');
  writeFileSync(join(project, '.gitignore'), '/private/\n');
  mkdirSync(join(project, 'private'));
  const logs = new Reviews(project);
  return {
    project,
    logs,
    keeper: { project, logs, by: 'one' },
    all: async () => (await new Reviews(project).list()).reviews,
    committed() {
      git(project, 'add', '-A');
      return git(project, 'diff', '--cached');
    },
  };
}

describe('a passage that git does not have', () => {
  test.each([
    ['outside the project', () => join(scratch(), 'secret.md')],
    ['in an ignored file', (project: string) => join(project, 'private/secret.md')],
  ])('%s stays out of the commit, with its edits and its path', async (_, fileIn) => {
    const { project, logs, committed, all } = start();
    const file = fileIn(project);
    await accept(project, from('notes.md', 'bridge'));
    const [id] = await accept(project, from(file, 'secret'));
    await logs.decide(
      { id: id!, status: 'rejected', edit: typed({ question: 'A secret?' }) },
      'one',
    );
    const passage = 'The secret is 1931.';
    await logs.write(
      { ...typed(), format: 'extractive', passage, set: 'default', source: { file } },
      'one',
    );
    expect(committed()).toContain('The bridge');
    expect(committed()).not.toContain('secret');
    expect(await all()).toHaveLength(5);
  });

  test('is undone in its turn, and is shared when the author says so', async () => {
    const { project, logs, keeper, committed, all } = start();
    const file = join(scratch(), 'secret.md');
    const ids = [];
    for (const rows of [
      from('notes.md', 'bridge', 1),
      from(file, 'secret', 1),
      from('notes.md', 'city', 1),
    ]) {
      ids.push(...(await accept(project, rows)));
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
    expect(await shareSource(keeper, file)).toBe(1);
    expect(committed()).toContain('The secret');
    expect(committed()).not.toContain('secret.md');
    expect(textUnder(join(project, '.uqg/local'))).not.toContain('The secret');
    expect((await all()).map(({ status, local }) => [status, local])).toEqual(
      Array(3).fill(['accepted', undefined]),
    );
    for (const id of ids.reverse()) expect((await logs.undo('one'))[0]!.record.id).toBe(id);
  });

  test('stays out before there is a repository too', async () => {
    const project = scratch();
    writeFileSync(join(project, '.gitignore'), '/private/\n');
    await accept(project, [...from('private/a.md', 'secret', 1), ...from('a.md', 'bridge', 1)]);
    expect(textUnder(join(project, '.uqg/reviews'))).toMatch(/^(?!.*secret).*bridge/s);
  });

  test('does not follow a committed question whose source has left git', async () => {
    const { project, logs, keeper, committed } = start();
    const [id] = await accept(project, from('notes.md', 'bridge', 1));
    await moveSource(keeper, join(project, 'notes.md'), join(project, 'private/notes.md'));
    const edit = typed({ passage: 'The secret is 1931.' });
    await expect(logs.decide({ id: id!, status: 'accepted', edit }, 'one')).rejects.toThrow(
      'git does not have',
    );
    expect(committed()).not.toContain('secret');
  });

  test('can be forgotten once it is shared, and the project has moved', async () => {
    const [{ project: before, keeper }, project] = [start(), join(scratch(), 'moved')];
    const file = join(scratch(), 'secret.md');
    await accept(before, from(file, 'secret'));
    await shareSource(keeper, file);
    renameSync(before, project);
    await forgetSource({ project, logs: new Reviews(project), by: 'one' }, file);
    expect(textUnder(join(project, '.uqg'))).not.toContain('secret');
  });

  test("leads nowhere from a log that is not this clone's", async () => {
    const { project, all } = start();
    const [file, entries] = [join(scratch(), 'secret.md'), scratch()];
    await accept(entries, from(file, 'secret', 1));
    mkdirSync(join(project, '.uqg/local/reviews'), { recursive: true });
    writeFileSync(
      join(project, '.uqg/local/reviews/planted.jsonl'),
      textUnder(join(entries, '.uqg/local/reviews')),
    );
    expect((await all()).map(({ record }) => record.source)).toEqual([undefined]);
  });
});

describe('deleting', () => {
  test('a set takes its text out of the logs and the learned rows, and leaves the others', async () => {
    const { project, keeper, all } = start();
    await accept(project, from('notes.md', 'bridge', 3), 'kept');
    await accept(project, from('notes.md', 'secret', 3), 'gone');
    await changeSet(project, 'gone', { targets: { boolean: 2 } });
    await learn(project, 'both', { model, data: await questionsToLearn(project), replaySize: 9 });
    expect(await deleteSet(keeper, 'gone')).toEqual({ questions: 3, tasks: ['both'] });
    expect(textUnder(join(project, '.uqg'))).not.toMatch(/the secret/i);
    expect((await all()).map(({ set }) => set)).toEqual(['kept', 'kept', 'kept']);
    expect((await readSets(project)).has('gone')).toBe(false);
    expect((await learn(project, 'river')).rows.replayed).toBe(3);
  });

  test('reaches a task that learned from an export, and a line that was cut short', async () => {
    const { project, logs, keeper } = start();
    await accept(project, from('notes.md', 'secret', 3));
    const exported = join(scratch(), 'rows.jsonl');
    writeFileSync(exported, jsonLines(await logs.accepted()));
    await learn(project, 'exported', { model, data: exported });
    await logs.suggest(suggestion(from('notes.md', 'secret')[1]!), 'one', 'other');
    const folder = join(project, '.uqg/reviews');
    const log = join(
      folder,
      readdirSync(folder).find((name) => name.endsWith('.jsonl'))!,
    );
    truncateSync(log, statSync(log).size - 20);
    expect((await forgetSource(keeper, join(project, 'notes.md'))).tasks).toEqual(['exported']);
    expect(textUnder(join(project, '.uqg'))).not.toMatch(/the secret/i);
  });

  test('waits for an unfinished task that trains on the questions', async () => {
    const { project, keeper, all } = start();
    await accept(project, from('notes.md', 'secret', 6));
    const data = await questionsToLearn(project);
    await expect(learn(project, 'half', { model, data }, stopAt(2))).rejects.toThrow('stopped');
    await expect(deleteSet(keeper, 'default')).rejects.toThrow(/"half".*Nothing was deleted/);
    expect(await all()).toHaveLength(6);
  });

  test("a source holds in a colleague's clone, whose merge brings its lines back", async () => {
    const { project, keeper } = start();
    const colleague = scratch();
    git(colleague, 'init', '-b', 'main');
    const [id] = await accept(colleague, from('old/a.md', 'secret'));
    await learn(colleague, 'secret', { model, data: await questionsToLearn(colleague) });
    commit(colleague);
    git(project, 'pull', colleague, 'main');
    expect((await forgetSource(keeper, join(project, 'old'))).questions).toBe(2);
    commit(project);

    const theirs = new Reviews(colleague);
    await theirs.decide(
      { id: id!, status: 'accepted', edit: typed({ question: 'A secret?' }) },
      'two',
    );
    commit(colleague);
    git(colleague, 'pull', '--no-rebase', '--no-edit', project, 'main');
    expect(await theirs.list()).toEqual({ reviews: [], problems: [] });
    expect(await replayRows(colleague)).toEqual([]);
    await theirs.suggest(suggestion(), 'two');
    expect(textUnder(join(colleague, '.uqg/reviews'))).not.toContain('secret');
  });

  test('loses nothing that another window saves meanwhile', async () => {
    const { project, keeper, all } = start();
    await accept(project, from('a.md', 'secret', 30));
    await Promise.all([
      forgetSource(keeper, join(project, 'a.md')),
      accept(project, from('b.md', 'bridge', 10)),
    ]);
    expect((await all()).map(({ status }) => status)).toEqual(Array(10).fill('accepted'));
  });

  test('is a command too', async () => {
    const { project, all } = start();
    const uqg = await commandLine(project);
    await accept(project, from('a.md', 'bridge'), 'quiz');
    await accept(project, from('b.md', 'city'));
    expect(uqg('delete-set quizz')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('"quiz"'),
    });
    expect(uqg('delete-set quiz --json').rows).toEqual([{ questions: 2, tasks: [] }]);
    expect(uqg('forget b.md').stdout).toContain('Questions deleted: 2');
    expect(await all()).toEqual([]);
  });
});

test('a renamed set keeps its questions, targets and folders, and frees its name', async () => {
  const { project, keeper, all } = start();
  await accept(project, from('notes/a.md', 'bridge'), 'draft');
  await changeSet(project, 'draft', { targets: { boolean: 2 }, folder: join(project, 'notes') });
  await changeSet(project, 'taken', {});
  await expect(renameSet(keeper, 'draft', 'taken')).rejects.toThrow('already');
  await renameSet(keeper, 'draft', 'exam');
  await accept(project, from('notes/a.md', 'city', 1), 'draft');
  expect((await all()).map(({ set }) => set)).toEqual(['exam', 'exam', 'draft']);

  expect(await moveSource(keeper, join(project, 'notes'), join(project, 'book/1'))).toBe(3);
  expect((await all())[0]!.record.source).toEqual({ file: 'book/1/a.md', line: 1 });
  expect((await readSets(project)).get('exam')).toMatchObject({
    targets: { boolean: 2 },
    folders: ['book/1'],
  });
});
