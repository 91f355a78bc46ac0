import { cpSync, readdirSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { rebuild } from '../../server/learning/rebuild';
import type { TaskSummary, TrainEvent } from '../../server/learning/task';
import { learnedTasks, openTasks, replayRows } from '../../server/project/learned';
import { rollBack } from '../../server/project/rollback';
import { readUnfinished } from '../../server/project/unfinished';
import { silent } from '../../server/reporter';
import { contentsOf, learn, resume, stopAt, weightsFile, weightsOf } from '../support/learning';
import { scratch } from '../support/scratch';
import { jsonLines, taskAbout } from '../support/tasks';
import { writeTinyModel } from '../support/tiny-model';

const model = await writeTinyModel(scratch());
const first = scratch();
await learn(first, 'bridge', { model });

function afterBridge() {
  const project = scratch();
  cpSync(first, project, { recursive: true });
  return project;
}

/** Four steps an epoch, with dev rows enough to stop on, and a random choice after the last. */
const HARBOUR = { data: taskAbout('harbour', 12, 20), epochs: 3, strategy: 'random' } as const;
const unbroken = afterBridge();
const whole = await learn(unbroken, 'harbour', HARBOUR);
const timeless = (summary: TaskSummary) => ({ ...summary, seconds: 0, learnedAt: '' });

async function stopped(step = 6, request: object = HARBOUR) {
  const project = afterBridge();
  await expect(learn(project, 'harbour', request, stopAt(step))).rejects.toThrow('stopped');
  return project;
}

const checkpointOf = async (project: string) =>
  join((await readUnfinished(project))!.folder.progress, 'checkpoint.safetensors');

describe('a stopped task', () => {
  test.each([1, 3, 5, 6, 12])('at step %i ends as an unbroken one does', async (step) => {
    const project = await stopped(step);
    expect(await learnedTasks(project)).toEqual(await learnedTasks(first));
    const events: TrainEvent[] = [];
    const summary = await resume(project, (event) => events.push(event));
    expect(events.find(({ event }) => event === 'step')).toMatchObject({ step });
    expect(timeless(summary)).toEqual(timeless(whole));
    expect(await weightsOf(project)).toBe(await weightsOf(unbroken));
    expect(await replayRows(project)).toEqual(await replayRows(unbroken));
    const curveOf = async (of: string) => (await openTasks(of)).at(-1)!.folder.readCurve();
    expect(await curveOf(project)).toEqual(await curveOf(unbroken));
    expect(Object.keys(contentsOf(project)).join()).not.toMatch(/progress|unfinished|fisher/);
  });

  test('whose best weights are newer than its checkpoint ends alike too', async () => {
    const [project, early] = [afterBridge(), join(scratch(), 'checkpoint')];
    await expect(learn(project, 'harbour', HARBOUR, stopAt(3))).rejects.toThrow('stopped');
    cpSync(await checkpointOf(project), early);
    await expect(resume(project, stopAt(10))).rejects.toThrow('stopped');
    cpSync(early, await checkpointOf(project));
    expect(timeless(await resume(project))).toEqual(timeless(whole));
    expect(await weightsOf(project)).toBe(await weightsOf(unbroken));
  });

  test('takes no step again once its epochs are over', async () => {
    const project = afterBridge();
    const progress = ({ activity }: { activity: string }) => {
      if (activity.includes('difficult')) throw new Error('stopped');
    };
    const run = learn(project, 'harbour', HARBOUR, undefined, { ...silent, progress });
    await expect(run).rejects.toThrow('stopped');
    const events: string[] = [];
    const summary = await resume(project, ({ event }) => events.push(event));
    expect(events).toEqual(['start', 'summary']);
    expect(timeless(summary)).toEqual(timeless(whole));
    expect(await replayRows(project)).toEqual(await replayRows(unbroken));
  });

  test('needs its dataset no more', async () => {
    const data = join(scratch(), 'harbour.jsonl');
    writeFileSync(data, jsonLines(HARBOUR.data));
    const project = await stopped(6, { ...HARBOUR, data });
    rmSync(data);
    await resume(project);
    expect(await weightsOf(project)).toBe(await weightsOf(unbroken));
  });

  test('is not thrown away by other training, but by a rollback', async () => {
    const project = await stopped();
    const before = contentsOf(project);
    const half = /"harbour" is half learned.*--resume/;
    await expect(learn(project, 'river')).rejects.toThrow(half);
    const voice = { reporter: silent, onEvent: () => undefined };
    await expect(rebuild({ project, model }, voice)).rejects.toThrow(half);
    expect(contentsOf(project)).toEqual(before);

    expect(await rollBack(project, 'harbour')).toMatchObject({ undone: ['harbour'] });
    expect(contentsOf(project)).toEqual(contentsOf(first));
    await expect(resume(project)).rejects.toThrow('nothing to resume');
  });

  test('gives way before its first checkpoint', async () => {
    const project = await stopped(6, { ...HARBOUR, checkpointSeconds: 3600 });
    await learn(project, 'river');
    const folders = readdirSync(join(project, '.uqg/learned')).filter((it) => /^task-/.test(it));
    expect(folders).toHaveLength(2);
  });

  test.each([
    ['cut short', /checkpoint\.safetensors is cut short.*delete it/],
    ["another task's", /checkpoint\.safetensors is not a checkpoint of this task.*delete it/],
    ['a model', /checkpoint\.safetensors is not a checkpoint of this task/],
  ])('whose checkpoint is %s says so, and destroys nothing', async (fault, message) => {
    const project = await stopped();
    const file = await checkpointOf(project);
    if (fault === 'cut short') truncateSync(file, statSync(file).size - 100);
    else
      cpSync(
        await (fault === 'a model' ? weightsFile(first) : checkpointOf(await stopped())),
        file,
      );
    const before = contentsOf(project);
    await expect(resume(project)).rejects.toThrow(message);
    expect(contentsOf(project)).toEqual(before);

    rmSync(file);
    await resume(project);
    expect(await weightsOf(project)).toBe(await weightsOf(unbroken));
  });
});
