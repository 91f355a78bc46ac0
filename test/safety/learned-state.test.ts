// Learned tasks outlive a lost index, a failed run and git's housekeeping.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { rowsAbout } from '../../harness/tasks';
import { writeTinyModel } from '../../harness/tiny-model';
import { withReaderFolders } from '../../server/project/model/trained-readers';
import { learnedTasks } from '../../server/project/tasks/learned';
import { rollBack } from '../../server/project/tasks/rollback';
import { silent } from '../../server/system/reporter';
import { accept } from '../project/questions';
import { commandLine } from '../support/command-line';
import { commit, git } from '../support/git';
import { contentsOf, copyOf, learn, weightsOf } from '../support/learning';
import { scratch } from '../support/scratch';

const uqg = await commandLine(scratch());
const trained = scratch();
const indexOf = (project: string) => join(project, '.uqg/learned/tasks.json');
await learn(trained, 'bridge', { model: await writeTinyModel(scratch()) });
const older = readFileSync(indexOf(trained));
await learn(trained, 'harbour');
const namesIn = async (project: string) => (await learnedTasks(project)).map(({ name }) => name);

describe.each([
  ['missing', (project: string) => rmSync(indexOf(project))],
  ['older than the tasks', (project: string) => writeFileSync(indexOf(project), older)],
])('an index that is %s', (_, damage) => {
  test('is recovered, and the project trains on', async () => {
    const project = copyOf(trained);
    damage(project);
    await expect(learn(project, 'x', { data: 'nosuch.jsonl' })).rejects.toThrow('nosuch');
    expect(await weightsOf(project)).toBe(await weightsOf(trained));
    await learn(project, 'river');
    expect(await namesIn(project)).toEqual(['bridge', 'harbour', 'river']);
  });

  test('is refused where the tasks have no copy of it, and nothing goes', async () => {
    const project = copyOf(trained);
    for (const file of Object.keys(contentsOf(project))) {
      if (/task-.*tasks\.json$/.test(file)) rmSync(join(project, file));
    }
    damage(project);
    const before = contentsOf(project);
    await expect(learn(project, 'x')).rejects.toThrow(/tasks\.json .*task-2-.*Nothing was changed/);
    expect(contentsOf(project)).toEqual(before);
  });
});

test('a task that was rolled back is not recovered', async () => {
  const project = copyOf(trained);
  await rollBack(project, 'harbour');
  rmSync(indexOf(project));
  expect(await namesIn(project)).toEqual(['bridge']);
  await rollBack(project, 'bridge');
  expect(await namesIn(project)).toEqual([]);
});

test('a trained reader whose index is lost outlives a run that fails', async () => {
  const project = scratch();
  const model = join(project, '.uqg/local/readers/mlm-0a0a0a0a');
  mkdirSync(model, { recursive: true });
  const run = withReaderFolders(project, { kind: 'mlm', fingerprint: 'f' }, silent, async () => {
    throw new Error('stopped');
  });
  await expect(run).rejects.toThrow('stopped');
  expect(existsSync(model)).toBe(true);
});

test.each([
  ['a new project', () => undefined],
  [
    'one from before they ignored themselves, once it is opened',
    (project: string) => {
      for (const folder of ['learned', 'local']) {
        rmSync(join(project, '.uqg', folder, '.gitignore'), { force: true });
      }
      uqg(`tasks --project ${project}`);
    },
  ],
])('on a branch with no .uqg, git neither adds nor cleans the weights of %s', async (_, age) => {
  const project = copyOf(trained);
  git(project, 'init', '-b', 'bare');
  git(project, 'commit', '--allow-empty', '-m', 'Start');
  git(project, 'checkout', '-b', 'questions');
  await accept(project, rowsAbout('city', 1));
  age(project);
  commit(project);
  git(project, 'checkout', 'bare');
  git(project, 'add', '-A');
  expect(git(project, 'status', '--porcelain')).toBe('');
  git(project, 'clean', '-fd');
  expect(await weightsOf(project)).toBe(await weightsOf(trained));
});
