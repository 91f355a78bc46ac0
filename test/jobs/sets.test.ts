import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sinon from 'sinon';
import { expect, it, onTestFinished } from 'vitest';
import { changeSet, readSets } from '../../server/project/reviews/sets';
import { scratch } from '../support/scratch';

const quiz = async (project: string) => (await readSets(project)).get('quiz');
const filesOf = (project: string) => readdirSync(join(project, '.uqg/sets'));

function git(folder: string, ...words: string[]) {
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
  execFileSync('git', ['-C', folder, ...author, ...words], { stdio: 'pipe' });
}

function commit(folder: string) {
  git(folder, 'add', '.');
  git(folder, 'commit', '-m', 'Change a set');
}

it('merges what two clones did to one set, and both then see the same', async () => {
  const [one, two] = [scratch(), scratch()];
  git(one, 'init', '-b', 'main');
  await changeSet(one, 'quiz', { targets: { extractive: 10, abstractive: 3 } });
  commit(one);
  git(two, 'clone', one, '.');

  await changeSet(one, 'quiz', { targets: { extractive: 20 }, folder: join(one, 'part/1') });
  await changeSet(two, 'quiz', { targets: { extractive: 30, abstractive: 3, boolean: 5 } });
  await changeSet(two, 'quiz', { folder: two, replaced: ['q'] });
  [one, two].forEach(commit);
  git(one, 'pull', '--no-rebase', '--no-edit', two, 'main');
  git(two, 'pull', '--no-rebase', '--no-edit', one, 'main');

  expect(await quiz(one)).toEqual({
    name: 'quiz',
    targets: { extractive: 30, boolean: 5 },
    watched: { shared: {}, local: {} },
    folders: ['part/1', '.'],
    replaced: ['q'],
  });
  expect(await quiz(two)).toEqual(await quiz(one));
});

it('lets a change stand though its clock is behind', async () => {
  const project = scratch();
  await changeSet(project, 'quiz', { targets: { extractive: 10 } });
  const clock = sinon.useFakeTimers({ now: 1e12, toFake: ['Date'] });
  onTestFinished(() => clock.restore());
  await changeSet(project, 'quiz', { targets: { extractive: 4 } });
  expect((await quiz(project))!.targets).toEqual({ extractive: 4 });
});

it('saves nothing that is so already, and no folder outside the project', async () => {
  const project = scratch();
  const change = { targets: { boolean: 2 }, folder: join(project, 'notes') };
  await changeSet(project, 'quiz', change);
  await changeSet(project, 'quiz', change);
  await changeSet(project, 'quiz', { folder: scratch() });
  await expect(changeSet(project, 'quiz', { targets: { boolean: 0.5 } })).rejects.toThrow(/whole/);
  expect(filesOf(project)).toHaveLength(1);
});

it('keeps a name out of the file system', async () => {
  const project = scratch();
  await changeSet(project, '../../x: y', {});
  expect([...(await readSets(project)).keys()]).toEqual(['../../x: y']);
  expect(filesOf(project)).toEqual([expect.stringMatching(/^[\da-f-]{36}\.json$/)]);
});

it.each([
  [
    '{"version":2}',
    /other\.json was written by a newer Unified QG, in format 2.*Update Unified QG/,
  ],
  ['{"version":1,', /other\.json is not valid JSON.*Restore it from git/],
  ['{"version":1,"at":"2026-01-01T00:00:00Z","set":"a","folder":"../b"}', /leaves the project/],
])('refuses to write beside %s', async (text, message) => {
  const project = scratch();
  await changeSet(project, 'quiz', {});
  writeFileSync(join(project, '.uqg/sets/other.json'), text);
  await expect(changeSet(project, 'new', {})).rejects.toThrow(message);
  expect(filesOf(project)).toHaveLength(2);
});
