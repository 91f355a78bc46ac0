import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import sinon from 'sinon';
import { afterEach, describe, expect, test } from 'vitest';
import { relativeError } from '../../harness/numbers';
import { listener, rowsAbout, taskAbout } from '../../harness/tasks';
import { writeTinyModel } from '../../harness/tiny-model';
import { SlotLearner } from '../../server/backends/slot-learner';
import { encodeExample } from '../../server/encoding/unified';
import { estimateTraining } from '../../server/learning/planning/estimate';
import { evaluate } from '../../server/learning/results/evaluation';
import { learnTask } from '../../server/learning/run/learn-task';
import { openModel } from '../../server/project/model/current-model';
import { Reviews } from '../../server/project/reviews/reviews';
import { learnedTasks, openTasks, replayRows } from '../../server/project/tasks/learned';
import type { TrainEvent } from '../../server/records/run-events';
import type { TrainRequest } from '../../server/records/training-requests';
import { silent } from '../../server/system/reporter';
import { copyOf, learnedIds } from '../support/learning';
import { scratch } from '../support/scratch';

const model = await writeTinyModel(scratch());
const COMMON = {
  model,
  device: 'cpu',
  threads: 1,
  epochs: 2,
  batchSize: 4,
  learningRate: 0.01,
  replaySize: 4,
  beams: 1,
} as const;

async function learn(project: string, name: string, request: Partial<TrainRequest> = {}) {
  const events: TrainEvent[] = [];
  const { reporter, ...heard } = listener();
  const whole = { ...COMMON, project, name, data: taskAbout(name), ...request };
  const summary = await learnTask(whole, reporter, (event) => events.push(event));
  return { summary, events, steps: events.filter((event) => event.event === 'step'), ...heard };
}

const first = scratch();
const bridge = await learn(first, 'bridge');

/** A new project that has learned "bridge". */
const afterBridge = () => copyOf(first);

/** A new project that has learned "bridge" from accepted questions. */
async function afterReviewing() {
  const project = scratch();
  const reviews = new Reviews(project);
  for (const row of rowsAbout('bridge', 6)) {
    const question = { ...row, question: row.question!, score: -1, truncated: false };
    const { id } = (await reviews.suggest(question, 'reviewer'))!.record;
    await reviews.decide({ id, status: 'accepted' }, 'reviewer');
  }
  await learn(project, 'bridge', { data: await reviews.accepted() });
  return { project, reviews };
}

async function weightsOf(project: string) {
  const { weights } = await openModel({ project }, silent);
  return weights.read('encoder.block.0.layer.0.SelfAttention.v.weight');
}

afterEach(() => sinon.restore());

describe('a first task', () => {
  test('lowers its test loss, with no penalty and no replay', () => {
    const { summary, events, steps } = bridge;
    expect(summary.scores[0]!.loss).toBeLessThan(summary.testLossBefore! - 0.5);
    expect(summary).toMatchObject({
      lambda: 0,
      similarity: 0,
      rows: { train: 12, replayed: 0, kept: 4 },
    });
    expect(steps.map((step) => step.penalty)).toEqual([0, 0, 0, 0, 0, 0]);
    expect(events.at(-1)).toEqual({ event: 'summary', ...summary });
  });

  test('keeps its hardest training rows', async () => {
    const project = scratch();
    await learn(project, 'bridge', { replaySize: 100 });
    const all = await replayRows(project);
    expect(all.map((row) => row.split)).toEqual(Array(12).fill('train'));
    const hardest = all.toSorted((a, b) => b.difficulty - a.difficulty).slice(0, 4);
    expect(await replayRows(first)).toEqual(hardest);
  });

  test('gives the same weights for the same seed, and others for another', async () => {
    const [same, other] = [scratch(), scratch()];
    await learn(same, 'bridge');
    await learn(other, 'bridge', { seed: 5 });
    expect(await weightsOf(same)).toEqual(await weightsOf(first));
    expect(await weightsOf(other)).not.toEqual(await weightsOf(first));
  });

  test('stops three epochs after its best, and keeps the best weights', async () => {
    const project = scratch();
    const dev = rowsAbout('bridge', 20, { split: 'dev', question: 'When was a harbour 77 to?' });
    const data = [
      ...rowsAbout('bridge', 12, { split: 'train' }),
      ...dev,
      ...dev.map((row) => ({ ...row, split: 'test' as const })),
    ];
    const { summary, events } = await learn(project, 'bridge', {
      data,
      epochs: undefined,
      learningRate: 0.03,
    });
    const devLosses = events
      .filter((event) => event.event === 'epoch')
      .map((event) => event.devLoss!);
    expect(summary.epochs).toBeLessThan(20);
    expect(summary.epochs - summary.bestEpoch).toBe(3);
    expect(summary.devLoss).toBe(Math.min(...devLosses));
    expect(summary.scores[0]!.loss).toBeCloseTo(summary.devLoss!, 4);
  });

  test('runs three epochs on few dev rows, and gives BLEU only from 30 test rows', async () => {
    const { summary } = await learn(scratch(), 'bridge', {
      data: taskAbout('bridge', 8, 19, 30),
      epochs: undefined,
    });
    expect(summary).toMatchObject({ epochs: 3, bestEpoch: 3 });
    const { rows, bleu4, rougeL } = summary.scores[0]!;
    expect(rows).toBe(30);
    for (const score of [bleu4, rougeL]) {
      expect(score).toBeGreaterThanOrEqual(0);
      expect(score).toBeLessThanOrEqual(100);
    }
    expect(bridge.summary.scores[0]).not.toHaveProperty('bleu4');
    expect(bridge.summary.scores[0]!.samples).toHaveLength(3);
  });
});

describe('a later task', () => {
  test('gets every kept row into a batch once an epoch, and no dev or test row', async () => {
    const project = afterBridge();
    const accumulate = sinon.spy(SlotLearner.prototype, 'accumulate');
    const { summary } = await learn(project, 'harbour');
    const trained = accumulate.args.filter(([, dropout]) => dropout).flatMap(([pairs]) => pairs);

    const { tokenizer, encoding } = await openModel({ project }, silent);
    const lesson = [...(await replayRows(first)), ...rowsAbout('harbour', 12, { split: 'train' })];
    const inputs = lesson.map((row) => encodeExample(row, tokenizer, encoding).inputIds.join());
    expect(trained.map((pair) => pair.inputIds.join()).sort()).toEqual(
      [...inputs, ...inputs].sort(),
    );
    expect(summary.scores.map(({ task }) => task)).toEqual(['bridge', 'harbour']);
  });

  test('pays a penalty, weighted by similarity, that holds the weights back', async () => {
    const deep = scratch();
    await learn(deep, 'bridge', { model: await writeTinyModel(scratch(), 'flan') });
    const [held, free] = [copyOf(deep), copyOf(deep)];
    const { summary, steps } = await learn(held, 'harbour', { model: undefined, lambda: 10 });
    await learn(free, 'harbour', { model: undefined, strategy: 'replay-only' });
    expect(summary.similarity).toBeGreaterThan(0.05);
    expect(summary.similarity).toBeLessThan(0.95);
    expect(summary.lambda).toBeCloseTo(10 * summary.similarity, 10);
    expect(steps[0]!.penalty).toBe(0);
    expect(Math.min(...steps.slice(1).map((step) => step.penalty))).toBeGreaterThan(0);
    const moved = async (project: string) =>
      relativeError(await weightsOf(project), await weightsOf(deep));
    expect(await moved(held)).toBeLessThan(0.7 * (await moved(free)));
  });

  test('scales the Fisher to mean 1, except under the paper preset', async () => {
    const update = sinon.spy(SlotLearner.prototype, 'update');
    const { summary } = await learn(afterBridge(), 'harbour', { lambda: 1, learningRate: 1e-4 });
    // AdamW's first step moves each weight by about the learning rate, so Σ F·Δ² ≈ weights · rate².
    const { adapter } = await openModel({ project: first }, silent);
    const weights = [...adapter!.shapes.values()].reduce(
      (sum, [rows, columns = 1]) => sum + rows! * columns,
      0,
    );
    const { penalty } = await update.returnValues[1]!;
    expect(penalty / (summary.lambda * weights * 1e-8)).toBeCloseTo(1, 1);

    const paper = scratch();
    await learn(paper, 'bridge', { preset: 'paper' });
    const { lambda, similarity } = (await learn(paper, 'harbour')).summary;
    expect(lambda).toBeCloseTo(120_000 * similarity);
    expect(update.lastCall.args[0].penaltyWeight).toBe(lambda);
  });

  test.each([
    ['strider', { replayed: 8, penalised: true, kept: 4, fromBase: false }],
    ['finetune', { replayed: 0, penalised: false, kept: 4, fromBase: false }],
    ['random', { replayed: 8, penalised: true, kept: 4, fromBase: false }],
    ['fixed-lambda', { replayed: 8, penalised: true, kept: 4, fromBase: false, lambda: 2 }],
    ['no-replay', { replayed: 0, penalised: true, kept: 4, fromBase: false }],
    ['replay-only', { replayed: 8, penalised: false, kept: 4, fromBase: false }],
    ['multitask', { replayed: 8, penalised: false, kept: 12, fromBase: true }],
    ['dedicated', { replayed: 0, penalised: false, kept: 4, fromBase: true }],
  ] as const)('follows the %s strategy', async (strategy, expected) => {
    const { summary, steps } = await learn(afterBridge(), 'again', {
      data: taskAbout('bridge'),
      strategy,
      lambda: 2,
    });
    expect({
      replayed: steps.reduce((sum, step) => sum + step.replayed, 0),
      penalised: steps.some((step) => step.penalty > 0),
      kept: summary.rows.kept,
      fromBase: summary.testLossBefore === bridge.summary.testLossBefore,
      lambda: summary.lambda,
    }).toMatchObject(expected);
  });

  test('is warned that multitask has only the rows that earlier tasks kept', async () => {
    const { warnings } = await learn(afterBridge(), 'harbour', { strategy: 'multitask' });
    expect(warnings).toEqual([expect.stringContaining('"bridge" kept only 4 of its 12 rows')]);
  });

  test('is scored again, alike, by evaluate', async () => {
    const project = afterBridge();
    const { summary } = await learn(project, 'harbour');
    expect(await evaluate({ ...COMMON, project }, silent)).toEqual(summary.scores);
  });

  test('leaves every weight for the last three tasks only', async () => {
    const project = scratch();
    for (const name of ['bridge', 'a', 'b', 'c'])
      await learn(project, name, { epochs: 1, strategy: 'finetune', full: true });
    const tasks = await openTasks(project);
    expect(tasks.map(({ folder }) => existsSync(folder.model))).toEqual([false, true, true, true]);
    expect(await replayRows(project, 'bridge')).toHaveLength(4);
  });

  test('is estimated to need more than a first', async () => {
    const request = { ...COMMON, name: 'harbour', data: taskAbout('harbour') };
    const alone = await estimateTraining({ ...request, project: scratch() }, silent);
    const later = await estimateTraining({ ...request, project: first }, silent);
    expect(alone).toMatchObject({
      rows: 12,
      cost: { model, downloadBytes: undefined },
      smaller: undefined,
    });
    expect(alone.cost.seconds.least).toBeGreaterThan(0);
    expect(later.cost.memoryBytes).toBeGreaterThan(alone.cost.memoryBytes);
  });
});

describe('a task that fails', () => {
  const learnedFolder = (project: string) => join(project, '.uqg/learned');

  test.each([
    ['a loss that turns NaN', { learningRate: 1e30 }, /NaN.*last good model/],
    [
      'no usable rows',
      { data: rowsAbout('x', 3, { question: undefined }) },
      /no row can be trained on/,
    ],
    ['a missing file', { data: 'no-such-file.jsonl' }, /no-such-file\.jsonl/],
    ['a name in use', { name: 'bridge' }, /already learned "bridge"/],
    ['a blank name', { name: ' ' }, /needs a name/],
    ['another preset', { preset: 'paper' }, /first task fixed/],
  ] as const)('on %s says so, and changes nothing', async (_, request, message) => {
    const project = afterBridge();
    await expect(learn(project, 'harbour', request)).rejects.toThrow(message);
    expect(await learnedTasks(project)).toEqual(await learnedTasks(first));
    expect(await weightsOf(project)).toEqual(await weightsOf(first));
    const left = readdirSync(learnedFolder(project)).filter((name) => !name.startsWith('fisher'));
    expect(left).toEqual(readdirSync(learnedFolder(first)));
  });

  test('leaves its Fisher for the next try, unless the kept rows change', async () => {
    const [retried, direct] = [afterBridge(), afterBridge()];
    const { project: edited, reviews } = await afterReviewing();
    const tookFisher = async (project: string) =>
      [...(await learn(project, 'harbour')).activities].some((text) =>
        text.includes('earlier tasks need'),
      );
    for (const project of [retried, edited]) {
      await expect(learn(project, 'harbour', { learningRate: 1e30 })).rejects.toThrow('NaN');
    }
    await reviews.decide({ id: (await replayRows(edited))[0]!.id, status: 'rejected' }, 'reviewer');
    expect([await tookFisher(retried), await tookFisher(edited), await tookFisher(direct)]).toEqual(
      [false, true, true],
    );
    expect(await weightsOf(retried)).toEqual(await weightsOf(direct));
  });

  test('is told who holds the lock, unless the holder is dead', async () => {
    const project = afterBridge();
    const lock = (pid: number) =>
      writeFileSync(
        join(learnedFolder(project), 'trainer.lock'),
        JSON.stringify({ pid, host: hostname(), task: 'river', since: 'noon' }),
      );
    lock(process.pid);
    await expect(learn(project, 'harbour')).rejects.toThrow(
      `Process ${process.pid} on ${hostname()} has been training "river"`,
    );
    lock(spawnSync(process.execPath, ['-e', '']).pid);
    expect((await learn(project, 'harbour')).summary.name).toBe('harbour');
  });

  test('refuses a project of a newer format', async () => {
    const project = afterBridge();
    const path = join(learnedFolder(project), 'tasks.json');
    writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), version: 3 }));
    await expect(learn(project, 'harbour')).rejects.toThrow(/tasks\.json was written by a newer/);
    expect(readdirSync(learnedFolder(project))).toEqual(readdirSync(learnedFolder(first)));
  });
});

test("an edit, a rejection and their undoing reach a learned question's replay copy", async () => {
  const { project, reviews } = await afterReviewing();
  const before = await replayRows(project);
  const [edited, rejected, ...rest] = before;
  expect(await learnedIds(project)).toContain(edited!.id);

  const wording = { question: edited!.question!, answer: edited!.answer!, distractors: [] };
  const edit = { ...wording, question: 'Why?' };
  await reviews.decide({ id: edited!.id, status: 'accepted', edit }, 'reviewer');
  await reviews.decide({ id: rejected!.id, status: 'rejected' }, 'reviewer');
  expect(await replayRows(project)).toEqual([
    { ...edited, question: 'Why?', origin: 'edited' },
    ...rest,
  ]);
  expect((await learn(project, 'harbour')).summary.rows.replayed).toBe(3);

  await reviews.decide({ id: edited!.id, status: 'accepted', edit: wording }, 'reviewer');
  await reviews.decide({ id: rejected!.id, status: 'accepted' }, 'reviewer');
  expect(await replayRows(project, 'bridge')).toEqual(before);
});
