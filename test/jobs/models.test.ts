import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { jsonLines, rowsAbout, taskAbout } from '../../harness/tasks';
import { writeTinyModel } from '../../harness/tiny-model';
import { learnTask } from '../../server/learning/run/learn-task';
import { Reviews } from '../../server/project/reviews/reviews';
import { replayRows } from '../../server/project/tasks/learned';
import { RunReader } from '../../server/project/tasks/run-log';
import { Failure, type RequestOf } from '../../server/protocol';
import { silent } from '../../server/system/reporter';
import { needsPosix } from '../support/needs';
import { scratch } from '../support/scratch';
import { forkServer, isRunning, recorder } from './forked';

const PATIENTLY = { timeout: 120_000 };
let model: string;
beforeAll(async () => void (model = await writeTinyModel(scratch())));

function start() {
  const project = scratch();
  const options = { project, model, device: 'cpu' as const, threads: 1, check: false };
  const text = 'The bridge over the river opened in 1931.';
  const selection = { text, start: 36, end: 40, layout: 'text' as const };
  const subject = { kind: 'selection', selection, count: 1, wordsPerQuestion: 50 } as const;
  const wanted: RequestOf<'generate'> & { set: string } = {
    options,
    subject,
    formats: ['extractive'],
    set: 'default',
  };
  return { server: forkServer(), project, options, wanted };
}

/** Saves some suggestions as another window would, and returns their ids. */
async function suggest(project: string, count: number): Promise<string[]> {
  const reviews = new Reviews(project);
  for (const row of rowsAbout('bridge', count)) {
    await reviews.suggest({ ...row, question: row.question!, score: -1, truncated: false }, 'one');
  }
  return (await reviews.list()).reviews.map(({ record }) => record.id);
}

/** Starts a task that lasts far longer than a test needs, and waits for its first step. */
async function startTraining({ server, options }: ReturnType<typeof start>) {
  const path = join(scratch(), 'long.jsonl');
  writeFileSync(path, jsonLines(taskAbout('river', 5000, 20)));
  const listener = recorder();
  const outcome = server
    .ask('train', { options, name: 'long', dataset: { path } }, listener)
    .catch((error: unknown) => error);
  await expect.poll(() => listener.heard('training').length, PATIENTLY).toBeGreaterThan(1);
  const [trainer] = server.workers();
  const steps = () =>
    listener.heard('training').flatMap(({ event }) => (event.event === 'step' ? event.step : []));
  return { outcome, cancel: listener.cancel, trainer: trainer!, steps };
}

/** Makes a worker as deaf as one in the middle of a long model call. */
function freeze(pid: number): void {
  process.kill(pid, 'SIGSTOP');
  onTestFinished(() => void (isRunning(pid) && process.kill(pid, 'SIGCONT')));
}

describe('generation', () => {
  it('streams questions that are already saved, and adds none twice', async () => {
    const { server, project, wanted } = start();
    const listener = recorder();
    expect(await server.ask('generate', { ...wanted, reviewer: 'one' }, listener)).toEqual({
      added: 1,
      repeated: 0,
    });
    const streamed = listener.heard('review').map(({ review }) => review);
    expect(streamed).toMatchObject([
      { status: 'pending', record: { answer: '1931', origin: 'model' } },
    ]);
    expect((await new Reviews(project).list()).reviews).toEqual(streamed);

    // Neither of two jobs that start together knows what the other will write.
    const twins = [1, 2].map(() => server.ask('generate', { ...wanted, set: 'other' }));
    expect(await Promise.all(twins)).toEqual(
      expect.arrayContaining([
        { added: 1, repeated: 0 },
        { added: 0, repeated: 1 },
      ]),
    );
  });

  it('keeps its worker warm until the settings change or a task is learned elsewhere', async () => {
    const { server, options, wanted } = start();
    const workerFor = async (threads: number) => {
      await server.ask('generate', { ...wanted, options: { ...options, threads } });
      expect(server.workers()).toHaveLength(1);
      return server.workers()[0];
    };
    const first = await workerFor(1);
    expect(await workerFor(1)).toBe(first);
    const second = await workerFor(2);
    expect(second).not.toBe(first);
    await learnTask(
      { ...options, name: 'rivers', data: taskAbout('river') },
      silent,
      () => undefined,
    );
    expect(await workerFor(2)).not.toBe(second);
  });

  it('is cancelled while it runs or waits its turn, and works again', needsPosix, async () => {
    const { server, wanted } = start();
    await server.ask('generate', wanted);
    freeze(server.workers()[0]!);
    const [running, waiting] = [recorder(), recorder()];
    const first = server.ask('generate', wanted, running).catch((error: unknown) => error);
    await server.ask('listSets', wanted.options);
    const second = server.ask('generate', wanted, waiting).catch((error: unknown) => error);
    waiting.cancel();
    expect(await second).toMatchObject({ code: Failure.cancelled });
    running.cancel();
    expect(await first).toMatchObject({ code: Failure.cancelled });
    // A cancellation that overtook its request has spared the worker.
    for (const pid of server.workers()) process.kill(pid, 'SIGCONT');
    expect(await server.ask('generate', wanted)).toMatchObject({ added: 1 });
  });

  it(
    'answers a short job in a second worker while a long one holds the first',
    needsPosix,
    async () => {
      const { server, wanted } = start();
      await server.ask('generate', wanted);
      freeze(server.workers()[0]!);
      const listener = recorder();
      const subject = { ...wanted.subject, count: 100 };
      const long = server.ask('generate', { ...wanted, subject }, listener).catch(() => undefined);
      await server.ask('listSets', wanted.options);
      expect(await server.ask('generate', { ...wanted, set: 'other' })).toMatchObject({ added: 1 });
      expect(server.workers()).toHaveLength(2);
      listener.cancel();
      await long;
      await expect.poll(server.workers, PATIENTLY).toEqual([]);
    },
  );

  it('names a missing model as a foreseen failure', async () => {
    const { server, options, wanted } = start();
    const missing = { ...options, model: join(scratch(), 'absent') };
    await expect(server.ask('generate', { ...wanted, options: missing })).rejects.toMatchObject({
      code: Failure.expected,
      message: expect.stringContaining(missing.model),
    });
  });
});

describe('training', () => {
  it('learns each accepted question once, and follows later decisions in the replay set', async () => {
    const { server, project, options } = start();
    const ids = await suggest(project, 5);
    for (const id of ids.slice(0, 4))
      await server.ask('decide', { project, id, status: 'accepted' });
    expect(await server.ask('estimate', { options, name: 'first' })).toMatchObject({
      rows: expect.any(Number),
      cost: { model },
    });
    await server.ask('train', { options, name: 'first' });
    expect(await server.ask('overview', { project })).toMatchObject({
      tasks: [{ name: 'first' }],
      waiting: 0,
    });
    await expect(server.ask('train', { options, name: 'again' })).rejects.toThrow(
      /No accepted question is waiting/,
    );

    const [edited, rejected, rejectedElsewhere] = (await replayRows(project)).map(({ id }) => id);
    const edit = { question: 'Which year was it?', answer: 'then', distractors: [] };
    await server.ask('decide', { project, id: edited!, status: 'accepted', edit });
    await server.ask('decide', { project, id: rejected!, status: 'rejected' });
    const range = { group: 'replayed', start: 0, count: 1 } as const;
    const { rows } = await server.ask('listReplay', { project, task: 'first', ...range });
    expect(rows).toMatchObject([{ question: edit.question }]);
    expect((await replayRows(project)).map(({ id }) => id)).not.toContain(rejected);

    // The first task fixed the model, so the setting no longer counts.
    await new Reviews(project).decide({ id: rejectedElsewhere!, status: 'rejected' }, 'two');
    await server.ask('decide', { project, id: ids[4]!, status: 'accepted' });
    await server.ask('train', {
      options: { ...options, model: join(scratch(), 'absent') },
      name: 'second',
    });
    expect((await replayRows(project)).map(({ id }) => id)).not.toContain(rejectedElsewhere);
  });

  it('holds up neither reviews, generation nor its own cancellation', needsPosix, async () => {
    const started = start();
    const { server, project, options, wanted } = started;
    const [id] = await suggest(project, 1);
    const { outcome, cancel, trainer } = await startTraining(started);
    freeze(trainer);
    expect(await server.ask('decide', { project, id: id!, status: 'accepted' })).toMatchObject({
      status: 'accepted',
    });
    expect(await server.ask('generate', wanted)).toMatchObject({ added: 1 });
    cancel();
    expect(await outcome).toMatchObject({ code: Failure.cancelled });
    expect(isRunning(trainer)).toBe(false);

    await server.ask('train', { options, name: 'next' });
    expect(await server.ask('overview', { project })).toMatchObject({ tasks: [{ name: 'next' }] });
  });

  it('takes a checkpoint when it is cancelled, and says where it will resume', async () => {
    const started = start();
    const { server, project, options } = started;
    const { outcome, cancel, steps } = await startTraining(started);
    await expect.poll(() => steps().length, PATIENTLY).toBeGreaterThan(20);
    cancel();
    expect(await outcome).toMatchObject({ code: Failure.cancelled });
    const last = steps().at(-1)!;
    const { unfinished } = await server.ask('overview', { project });
    expect(unfinished!.resumesFrom).toBe(`step ${last}, in epoch 1`);
    expect(existsSync(join(project, '.uqg/learned/trainer.lock'))).toBe(false);
    expect(await new RunReader(project).read()).toMatchObject({ state: 'stopped' });

    const listener = recorder();
    const resumed = server.ask('resume', options, listener).catch(() => undefined);
    await expect.poll(() => listener.heard('training').length, PATIENTLY).toBeGreaterThan(1);
    listener.cancel();
    await resumed;
    expect(listener.heard('training')[1]!.event).toMatchObject({ step: last + 1 });
  });

  it('says so when its process is killed', async () => {
    const { outcome, trainer } = await startTraining(start());
    process.kill(trainer, 'SIGKILL');
    expect(await outcome).toMatchObject({
      code: Failure.expected,
      message: expect.stringMatching(/worker process stopped \((SIGKILL|exit code)/),
    });
  });

  it.each(['kill', 'disconnect'] as const)(
    'leaves no process after a %s of the server',
    async (how) => {
      const started = start();
      const { child } = started.server;
      const { trainer } = await startTraining(started);
      if (how === 'kill') child.kill('SIGKILL');
      else child.disconnect();
      await expect.poll(() => [child.pid!, trainer].filter(isRunning), PATIENTLY).toEqual([]);
      expect(await replayRows(started.project)).toEqual([]);
    },
  );
});
