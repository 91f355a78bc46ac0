import { cpSync, readdirSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sinon from 'sinon';
import { describe, expect, test } from 'vitest';
import { jsonLines, listener, taskAbout } from '../../harness/tasks';
import { writeTinyModel } from '../../harness/tiny-model';
import { OnnxBackend } from '../../server/backends/onnx/backend';
import { ReplayLister } from '../../server/learning/results/replay-listing';
import { estimateRebuild, rebuild } from '../../server/learning/run/rebuild';
import { importModel } from '../../server/learning/transfer/continuation';
import { learnedTasks, openTasks, replayRows } from '../../server/project/tasks/learned';
import { rollBack } from '../../server/project/tasks/rollback';
import { RunReader } from '../../server/project/tasks/run-log';
import { readUnfinished } from '../../server/project/tasks/unfinished';
import type { TrainEvent } from '../../server/records/run-events';
import type { TaskSummary } from '../../server/records/task';
import { silent } from '../../server/system/reporter';
import {
  contentsOf,
  copyOf,
  learn,
  resume,
  stopAt,
  weightsFile,
  weightsOf,
} from '../support/learning';
import { scratch } from '../support/scratch';

const model = await writeTinyModel(scratch());
const first = scratch();
await learn(first, 'bridge', { model });

const afterBridge = () => copyOf(first);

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

  test('that is given up stays until another job takes its place', async () => {
    const project = await stopped();
    const before = contentsOf(project);
    const givingUp = 'harbour';
    await expect(learn(project, 'river', { givingUp, data: 'nosuch.jsonl' })).rejects.toThrow(
      'nosuch',
    );
    await expect(importModel(project, scratch(), silent, { givingUp })).rejects.toThrow(
      'holds no model',
    );
    expect(contentsOf(project)).toEqual(before);
    await learn(project, 'river', { givingUp });
    expect(await readUnfinished(project)).toBeUndefined();
    expect(
      readdirSync(join(project, '.uqg/learned')).filter((it) => /^task-/.test(it)),
    ).toHaveLength(2);
  });

  test.each([
    ['between two steps', 6],
    ['in the check of the dev rows', 0],
  ])('by a cancel %s loses no step, though no checkpoint was due', async (_, step) => {
    const [project, stop, steps] = [afterBridge(), new AbortController(), [] as number[]];
    const onEvent = (event: TrainEvent) => {
      if (event.event === 'step' && steps.push(event.step) === step) stop.abort();
    };
    const progress = ({ activity }: { activity: string }) => {
      if (step === 0 && activity.includes('dev rows')) stop.abort();
    };
    const dev = step === 0 ? { data: taskAbout('harbour', 12, 40) } : {};
    const request = { ...HARBOUR, ...dev, checkpointSeconds: 3600, stop: stop.signal };
    await expect(
      learn(project, 'harbour', request, onEvent, { ...silent, progress }),
    ).rejects.toThrow('Stopped');
    await resume(project, (event) => event.event === 'step' && steps.push(event.step));
    expect(steps).toEqual(Array.from({ length: 12 }, (_, at) => at + 1));
    const whole = step === 0 ? afterBridge() : unbroken;
    if (step === 0) await learn(whole, 'harbour', { ...HARBOUR, ...dev });
    expect(await weightsOf(project)).toBe(await weightsOf(whole));
  });

  test('does not replay a row that has been excluded since', async () => {
    const project = await stopped(5);
    const [{ id }] = await replayRows(project);
    await new ReplayLister().mark(project, 'bridge', id, 'excluded');
    const replayed: Record<number, number> = {};
    await resume(project, (event) => {
      if (event.event === 'step')
        replayed[event.epoch] = (replayed[event.epoch] ?? 0) + event.replayed;
    });
    expect(replayed).toEqual({ 2: 3, 3: 3 });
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

describe('a stopped rebuild', async () => {
  const other = await writeTinyModel(scratch(), 't5');
  const lister = new ReplayLister();
  const exclude = async (project: string, at: number) =>
    lister.mark(project, 'bridge', (await replayRows(project))[at]!.id, 'excluded');
  const request = (project: string) =>
    ({ project, model: other, device: 'cpu', threads: 1, checkpointSeconds: 0 }) as const;
  const staged = (project: string) => Object.keys(contentsOf(project)).join().includes('rebuild');

  const marked = copyOf(unbroken);
  await exclude(marked, 0);
  // Only the second task has a third epoch.
  const halfway = copyOf(marked);
  const stopping = (event: TrainEvent) => {
    if (event.event === 'step' && event.epoch === 3) throw new Error('stopped');
  };
  await rebuild(request(halfway), { reporter: silent, onEvent: stopping }).catch(() => undefined);

  test('goes on from its checkpoint, and ends as an unbroken one does', async () => {
    const [project, whole] = [copyOf(halfway), copyOf(marked)];
    expect(await learnedTasks(project)).toEqual(await learnedTasks(unbroken));
    const secondsOf = async (of: string) =>
      (await estimateRebuild(request(of), silent)).cost.seconds.most;
    sinon.stub(OnnxBackend.prototype, 'speed').resolves(1e9);
    expect(await secondsOf(project)).toBeLessThan(await secondsOf(whole));
    sinon.restore();

    const mistyped = { ...request(project), model: join(scratch(), 'none') };
    const quiet = { reporter: silent, onEvent: () => undefined };
    await expect(rebuild(mistyped, quiet)).rejects.toThrow('none');

    const events: TrainEvent[] = [];
    const summaries = await rebuild(request(project), {
      reporter: silent,
      onEvent: (event) => events.push(event),
    });
    expect(events.filter(({ event }) => event !== 'epoch').slice(0, 3)).toMatchObject([
      { event: 'summary', name: 'bridge' },
      { event: 'start', task: 'harbour' },
      { event: 'step', epoch: 3 },
    ]);
    expect(summaries.map(timeless)).toEqual((await rebuild(request(whole), quiet)).map(timeless));
    expect(await weightsOf(project)).toBe(await weightsOf(whole));
    const listed = async (of: string) => (await openTasks(of))[0]!.rows('train');
    expect(await listed(project)).toEqual(await listed(whole));
    expect(staged(project)).toBe(false);
  });

  test('starts again, with a warning, once the rows have changed', async () => {
    const [project, { reporter, warnings }] = [copyOf(halfway), listener()];
    await exclude(project, 1);
    const run = rebuild(request(project), { reporter, onEvent: stopAt(1) });
    await expect(run).rejects.toThrow('stopped');
    expect(warnings).toContainEqual(expect.stringContaining('cannot take it up'));
    expect(await new RunReader(project).read()).toMatchObject({ start: { task: 'bridge' } });
  });

  test('leaves the disk with the next task', async () => {
    const project = copyOf(halfway);
    expect(staged(project)).toBe(true);
    await learn(project, 'river');
    expect(staged(project)).toBe(false);
  });
});
