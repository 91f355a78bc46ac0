// What an author does with learned tasks: inspect, mark, roll back, rebuild and follow.
import { spawnSync } from 'node:child_process';
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import sinon from 'sinon';
import { afterEach, describe, expect, test } from 'vitest';
import { jsonLines, listener, rowsAbout, taskAbout } from '../../harness/tasks';
import { writeTinyModel } from '../../harness/tiny-model';
import { OnnxBackend } from '../../server/backends/onnx/backend';
import { SlotLearner } from '../../server/backends/slot-learner';
import { encodeExample } from '../../server/encoding/unified';
import { estimateTraining } from '../../server/learning/planning/estimate';
import { Explainer } from '../../server/learning/results/explain';
import { ReplayLister } from '../../server/learning/results/replay-listing';
import { learnTask } from '../../server/learning/run/learn-task';
import { estimateRebuild, rebuild } from '../../server/learning/run/rebuild';
import { baseModelOf, findModel } from '../../server/project/model/current-model';
import { Reviews } from '../../server/project/reviews/reviews';
import {
  learnedTasks,
  openTasks,
  questionsToLearn,
  replayRows,
} from '../../server/project/tasks/learned';
import { rollBack } from '../../server/project/tasks/rollback';
import { logged, RunReader } from '../../server/project/tasks/run-log';
import type { TrainRequest } from '../../server/records/training-requests';
import { silent } from '../../server/system/reporter';
import { learnedIds } from '../support/learning';
import { scratch } from '../support/scratch';

const [model, otherModel] = [
  await writeTinyModel(scratch()),
  await writeTinyModel(scratch(), 't5'),
];
const DEVICE = { device: 'cpu', threads: 1 } as const;
const QUICK = {
  ...DEVICE,
  model,
  epochs: 1,
  batchSize: 4,
  learningRate: 0.01,
  replaySize: 4,
  beams: 1,
};
const ALL = { group: 'all', start: 0, count: 100 } as const;
const quiet = { reporter: silent, onEvent: () => undefined };

const learn = (project: string, name: string, request: Partial<TrainRequest> = {}) =>
  learnTask({ ...QUICK, project, name, data: taskAbout(name), ...request }, silent, quiet.onEvent);
const ids = (rows: { id: string }[]) => rows.map(({ id }) => id);

// A dataset that is since gone, and then six accepted questions.
const original = scratch();
const dataset = join(scratch(), 'bridge.jsonl');
writeFileSync(dataset, jsonLines(taskAbout('bridge', 12, 2, 10)));
await learn(original, 'bridge', { data: dataset });
rmSync(dataset);
const logs = new Reviews(original);
for (const row of rowsAbout('city', 6)) {
  const passage = `${row.passage}\u2028More.`;
  const question = { ...row, passage, question: row.question!, score: -1, truncated: false };
  const { id } = (await logs.suggest(question, 'one'))!.record;
  await logs.decide({ id, status: 'accepted' }, 'one');
}
await learn(original, 'accepted', { data: await questionsToLearn(original) });
mkdirSync(join(original, '.uqg/local/readers'));

function copy() {
  const project = scratch();
  cpSync(original, project, { recursive: true });
  return project;
}

/** What learning must never touch. */
function authorsWork(project: string) {
  const folder = join(project, '.uqg/reviews');
  const texts = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
  return [texts, existsSync(join(project, '.uqg/local/readers'))];
}

afterEach(() => sinon.restore());

test('a task with no test rows has samples from the models before and after it', async () => {
  const { scores, samplesBefore } = (await learnedTasks(original))[1]!;
  const asked = (samples: typeof samplesBefore) =>
    samples!.map(({ answer, reference }) => [answer, reference]);
  expect(scores[1]).toMatchObject({ rows: 0, samples: { length: 3 } });
  expect(asked(samplesBefore)).toEqual(asked(scores[1]!.samples));
  const [low, high] = scores[0]!.intervals!.loss!;
  expect(low).toBeLessThan(scores[0]!.loss!);
  expect(high).toBeGreaterThan(scores[0]!.loss!);
});

describe('the replay inspector', () => {
  test("places the replay set in the hard end of the task's rows", async () => {
    const { rows, bins, counts } = await new ReplayLister().list(original, 'bridge', ALL);
    expect(counts).toEqual({ all: 12, replayed: 4, pinned: 0, excluded: 0 });
    expect(ids(rows.slice(0, 4))).toEqual(ids(await replayRows(original, 'bridge')));
    expect(bins.reduce((sum, bin) => sum + bin.rows, 0)).toBe(12);
    expect(bins.at(-1)!.replayed).toBeGreaterThan(0);
  });

  test("gives token losses that spell the question and add up to the row's difficulty", async () => {
    const rows = await replayRows(original, 'accepted');
    const explainer = await Explainer.open({ project: original, ...DEVICE }, silent);
    const explanations = await explainer.explain(rows);
    await explainer.close();
    const { tokenizer } = await findModel({ project: original }, silent, { weights: false });
    expect(ids(explanations)).toEqual(ids(rows));
    for (const [at, { pieces, endLoss, loss }] of explanations.entries()) {
      const { question, difficulty } = rows[at]!;
      const total = pieces.reduce((sum, piece) => sum + (piece.loss ?? 0), endLoss);
      expect(pieces.map(({ text }) => text).join('')).toBe(question);
      expect(total / (tokenizer.encode(question!).length + 1)).toBeCloseTo(difficulty, 3);
      expect(loss).toBeCloseTo(difficulty, 3);
    }
  });

  test('keeps an excluded row out of the next task and its Fisher, and puts a pinned one in', async () => {
    const [project, lister] = [copy(), new ReplayLister()];
    const { rows } = await lister.list(project, 'bridge', ALL);
    const [hardest, easiest] = [rows[0]!, rows[11]!];
    await lister.mark(project, 'bridge', hardest.id, 'excluded');
    await lister.mark(project, 'bridge', easiest.id, 'pinned');
    const accumulate = sinon.spy(SlotLearner.prototype, 'accumulate');
    await learn(project, 'harbour');
    const { tokenizer, encoding } = await findModel({ project }, silent, { weights: false });
    const seen = accumulate.args.flatMap(([pairs]) => pairs.map(({ inputIds }) => inputIds.join()));
    const times = (row: typeof hardest) =>
      seen.filter((input) => input === encodeExample(row, tokenizer, encoding).inputIds.join())
        .length;
    expect([hardest, rows[1]!, rows[10]!, easiest].map(times)).toEqual([0, 2, 0, 2]);

    for (const { id } of [hardest, easiest]) await lister.mark(project, 'bridge', id);
    expect(await replayRows(project, 'bridge')).toEqual(await replayRows(original, 'bridge'));
    await expect(lister.mark(project, 'bridge', 'nothing', 'pinned')).rejects.toThrow(
      'no training row',
    );
  });
});

describe('a rollback', () => {
  test('returns to the earlier weights, and its questions wait again', async () => {
    const project = copy();
    const [first, second] = await openTasks(project);
    await expect(questionsToLearn(project)).rejects.toThrow('No accepted question is waiting');
    expect(await rollBack(project, 'accepted')).toEqual({
      undone: ['accepted'],
      current: 'bridge',
      questions: 6,
    });
    expect((await findModel({ project }, silent, { weights: true })).folder).toBe(
      first!.folder.model,
    );
    expect(existsSync(second!.folder.path)).toBe(false);
    expect(await questionsToLearn(project)).toHaveLength(6);
    expect(authorsWork(project)).toEqual(authorsWork(original));
  });

  test('refuses an unknown task, and one whose earlier weights are gone, but never the first', async () => {
    const project = copy();
    await (await openTasks(project))[0]!.folder.removeModel();
    await expect(rollBack(project, 'river')).rejects.toThrow('no task named "river"');
    await expect(rollBack(project, 'accepted')).rejects.toThrow(
      /needs the weights of "bridge".*rolled back: "bridge"/,
    );
    expect(await learnedTasks(project)).toEqual(await learnedTasks(original));
    expect((await rollBack(project, 'bridge')).undone).toEqual(['bridge', 'accepted']);
    expect(await baseModelOf(project)).toBeUndefined();
    expect(readdirSync(join(project, '.uqg/learned'))).toEqual(['.gitignore']);
  });
});

describe('a rebuild', () => {
  test('learns the stored rows on the new model, with the reviews and marks as they are now', async () => {
    const [project, lister] = [copy(), new ReplayLister()];
    const { rows } = await lister.list(project, 'bridge', ALL);
    await lister.mark(project, 'bridge', rows[0]!.id, 'excluded');
    await lister.mark(project, 'bridge', rows[11]!.id, 'pinned');
    const [rejected, ...kept] = [...(await learnedIds(project))];
    await new Reviews(project).decide({ id: rejected!, status: 'rejected' }, 'one');
    const work = authorsWork(project);

    const request = { project, model: otherModel, ...DEVICE };
    expect(await estimateRebuild(request, silent)).toMatchObject({
      rows: 16,
      cost: { model: otherModel },
    });
    const summaries = await rebuild(request, quiet);
    expect(summaries).toMatchObject([
      { name: 'bridge', epochs: 1, rows: { train: 11, dev: 2, test: 10, kept: 4 } },
      { name: 'accepted', rows: { train: 5 } },
    ]);
    expect(await learnedTasks(project)).toEqual(summaries);
    expect(await baseModelOf(project)).toBe(otherModel);
    expect([...(await learnedIds(project))]).toEqual(kept);
    expect((await lister.list(project, 'bridge', ALL)).counts).toMatchObject({
      all: 12,
      pinned: 1,
      excluded: 1,
    });
    expect(authorsWork(project)).toEqual(work);
    expect(readdirSync(join(project, '.uqg/learned'))).toHaveLength(5);
  });

  test('that fails in its last task changes nothing, and says so in the run log', async () => {
    const project = copy();
    const onEvent = (event: { event: string; task?: string }) => {
      if (event.task === 'accepted') throw new Error('The power went.');
    };
    await expect(
      rebuild({ project, model: otherModel, ...DEVICE }, { ...quiet, onEvent }),
    ).rejects.toThrow('power');
    expect(await learnedTasks(project)).toEqual(await learnedTasks(original));
    expect(readdirSync(join(project, '.uqg/learned'))).toEqual(
      readdirSync(join(original, '.uqg/learned')),
    );
    expect(await new RunReader(project).read()).toMatchObject({
      state: 'failed',
      tasks: ['bridge', 'accepted'],
      failure: 'The power went.',
    });
  });
});

describe('a time budget', () => {
  const request = {
    ...QUICK,
    epochs: undefined,
    name: 'river',
    data: taskAbout('river', 400, 60, 60),
  };
  const estimate = async (minutes?: number) =>
    (await estimateTraining({ ...request, project: scratch(), minutes }, silent)).cost;

  test('takes epochs away first and then rows, and no more than it must', async () => {
    sinon.stub(OnnxBackend.prototype, 'speed').resolves(1e9);
    const whole = (await estimate()).seconds.most / 60;
    expect((await estimate(1.01 * whole)).budgeted).toBeUndefined();
    const [half, little] = [
      (await estimate(whole / 2)).budgeted!,
      (await estimate(whole / 20)).budgeted!,
    ];
    expect(half).toMatchObject({ rows: 400, epochs: 9 });
    expect(little.epochs).toBe(2);
    expect(little.rows).toBeLessThan(200);
    for (const { seconds, minutes } of [half, little]) {
      expect(seconds.most / 60 / minutes).toBeLessThanOrEqual(1);
      expect(seconds.most / 60 / minutes).toBeGreaterThan(0.9);
    }
  });

  test('says how many rows it used, warns if it cannot be kept, and leaves the rest unlearned', async () => {
    const [project, { reporter, warnings }] = [scratch(), listener()];
    const data = rowsAbout('river', 19, { origin: 'model' });
    const summary = await learnTask(
      { ...request, project, data, minutes: 1e-9 },
      reporter,
      quiet.onEvent,
    );
    expect(summary).toMatchObject({ rows: { train: 4 }, epochs: 2, budget: { available: 19 } });
    expect(warnings).toEqual([expect.stringContaining('Even 4 training rows will take longer')]);
    const used = ids(await replayRows(project)).sort();
    expect([...(await learnedIds(project))].sort()).toEqual(used);
    expect(used).not.toEqual(ids(data.slice(0, 4)));
  });
});

describe('the run log', () => {
  const step = (number: number) =>
    ({ event: 'step', epoch: 1, step: number, loss: 3, penalty: 0, replayed: 0 }) as const;

  test('holds the curve that the task keeps', async () => {
    const run = (await new RunReader(original).read())!;
    expect(run).toMatchObject({
      name: 'accepted',
      state: 'done',
      start: { rows: { replayed: 4 } },
    });
    expect(run.curve.points).toHaveLength(3);
    expect(run.curve).toEqual(await (await openTasks(original))[1]!.folder.readCurve());
  });

  test('is followed as it grows, through half a line, a new run, a death and its removal', async () => {
    const project = copy();
    const [reader, path] = [new RunReader(project), join(project, '.uqg/learned/run.jsonl')];
    expect((await reader.read())!.name).toBe('accepted');
    let unfinished = '';
    await logged(project, { name: 'river' }, quiet, async ({ onEvent }) => {
      onEvent(step(1));
      const line = `${JSON.stringify({ ...step(2), at: 1 })}\n`;
      appendFileSync(path, line.slice(0, 20));
      expect(await reader.read()).toMatchObject({
        name: 'river',
        state: 'running',
        curve: { points: { length: 1 } },
      });
      appendFileSync(path, line.slice(20));
      expect((await reader.read())!.curve.points).toHaveLength(2);
      unfinished = readFileSync(path, 'utf8');
    });
    expect((await reader.read())!.state).toBe('done');

    const dead = spawnSync(process.execPath, ['-e', '']).pid;
    writeFileSync(path, unfinished.replace(`"pid":${process.pid}`, `"pid":${dead}`));
    expect((await reader.read())!.state).toBe('stopped');
    rmSync(path);
    expect(await reader.read()).toBeUndefined();
  });
});
