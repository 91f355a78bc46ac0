import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { jsonLines, listener, rowsAbout } from '../../harness/tasks';
import { writeTinyModel } from '../../harness/tiny-model';
import { ReplayLister } from '../../server/learning/results/replay-listing';
import { Reviews } from '../../server/project/reviews/reviews';
import { changeSet, readSets } from '../../server/project/reviews/sets';
import { learnedTasks, questionsToLearn, replayRows } from '../../server/project/tasks/learned';
import { rollBack } from '../../server/project/tasks/rollback';
import { accept as acceptRows } from '../project/questions';
import { commandLine } from '../support/command-line';
import { commit, git } from '../support/git';
import { contentsOf, learn, weightsOf } from '../support/learning';
import { scratch } from '../support/scratch';

const here = scratch();
const uqg = await commandLine(here);
const model = await writeTinyModel(scratch());

async function accept(project: string, subject: string) {
  await changeSet(project, subject, { targets: { abstractive: 3 } });
  await acceptRows(project, rowsAbout(subject, 3), subject);
}

test('two clones review and train, merge with no conflict, and a third is offered training', async () => {
  const [one, two, three] = [scratch(), scratch(), scratch()];
  git(one, 'init');
  git(one, 'commit', '--allow-empty', '-m', 'Start');
  git(two, 'clone', one, '.');
  for (const [project, subject] of [
    [one, 'bridge'],
    [two, 'harbour'],
  ] as const) {
    await accept(project, subject);
    await learn(project, subject, { model, data: await questionsToLearn(project) });
    commit(project);
  }
  const weights = await weightsOf(one);
  git(one, 'pull', '--no-rebase', '--no-edit', two);
  expect(git(one, 'status', '--porcelain')).toBe('');
  expect(git(one, 'ls-files')).not.toMatch(/learned|local/);
  expect(await new Reviews(one).accepted()).toHaveLength(6);
  expect([...(await readSets(one)).keys()].sort()).toEqual(['bridge', 'harbour']);
  expect(await weightsOf(one)).toBe(weights);
  expect((await questionsToLearn(one)).map(({ passage }) => passage).join()).not.toContain(
    'bridge',
  );

  git(three, 'clone', one, '.');
  writeFileSync(join(here, 'row.jsonl'), jsonLines(rowsAbout('city', 1)));
  cpSync(model, join(here, 'google/flan-t5-base'), { recursive: true });
  const generate = (project: string) =>
    uqg(`generate row.jsonl --no-check --device cpu --threads 1 --project ${project}`);
  const offer = /uses the base model.*uqg train --set.*6 accepted questions/;
  expect(generate(three)).toMatchObject({ status: 0, stderr: expect.stringMatching(offer) });
  expect(generate(one).stderr).not.toMatch(/base model/);
});

describe('a continuable model', async () => {
  const trainer = scratch();
  await accept(trainer, 'bridge');
  await learn(trainer, 'bridge', { model, data: await questionsToLearn(trainer) });
  await learn(trainer, 'harbour');
  const [rejected] = await replayRows(trainer, 'bridge');
  await new Reviews(trainer).decide({ id: rejected!.id, status: 'rejected' }, 'one');
  const exported = uqg(
    `export-model carried --continuable --device cpu --threads 1 --project ${trainer}`,
  );
  const importInto = (project: string, from = 'carried') =>
    uqg(`import-model ${from} --project ${project} --json`);

  test('goes on learning as it would have at home, with its Fisher, and comes back', async () => {
    expect(exported.status).toBe(0);
    expect(readFileSync(join(here, 'carried/README.md'), 'utf8')).toContain('mind their licences');
    const [laptop, home] = [scratch(), scratch()];
    expect(importInto(laptop).rows).toEqual([
      { base: join(laptop, basename(model)), tasks: ['bridge', 'harbour'] },
    ]);
    expect(await learnedTasks(laptop)).toEqual(await learnedTasks(trainer));
    expect(await replayRows(laptop)).toEqual(await replayRows(trainer));

    const { reporter, activities } = listener();
    await learn(laptop, 'river', {}, undefined, reporter);
    expect([...activities].join()).not.toContain('earlier tasks need');
    cpSync(trainer, home, { recursive: true });
    await learn(home, 'river');
    expect(await weightsOf(laptop)).toBe(await weightsOf(home));

    const back = scratch();
    cpSync(trainer, back, { recursive: true });
    for (const name of ['city', 'year']) await learn(laptop, name);
    const [excluded] = await replayRows(laptop, 'harbour');
    await new ReplayLister().mark(laptop, 'harbour', excluded!.id, 'excluded');
    uqg(`export-model further --continuable --device cpu --threads 1 --project ${laptop}`);
    expect(importInto(back, 'further').rows[0].tasks).toEqual(['river', 'city', 'year']);
    expect(await weightsOf(back)).toBe(await weightsOf(laptop));
    expect(await replayRows(back)).toEqual(await replayRows(laptop));
    await rollBack(back, 'river');
    expect(await weightsOf(back)).toBe(await weightsOf(trainer));
  });

  test('does not replace tasks that it lacks', async () => {
    const project = scratch();
    await learn(project, 'river', { model });
    const before = contentsOf(project);
    expect(importInto(project)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/has learned "river".*Roll that task back/),
    });
    expect(contentsOf(project)).toEqual(before);
  });

  test('is refused when it is cut short, or was exported without its rows', () => {
    cpSync(join(here, 'carried'), join(here, 'cut'), { recursive: true });
    truncateSync(join(here, 'cut/model.safetensors'), 20_000);
    uqg(`export-model plain --project ${trainer}`);
    expect(existsSync(join(here, 'plain/continuable'))).toBe(false);
    const project = scratch();
    expect(importInto(project, 'cut').stderr).toContain('is cut short');
    expect(importInto(project, 'plain').stderr).toContain('--continuable');
    expect(readdirSync(project)).toEqual([]);
  });
});
