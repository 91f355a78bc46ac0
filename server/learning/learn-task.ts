import { createHash } from 'node:crypto';
import type { Backend, Learner } from '../backends/backend';
import { openBackend } from '../backends/devices';
import type { RowCounts } from '../metrics/score';
import { openCheckpoint } from '../models/checkpoint';
import { locateModel } from '../models/hub/locate';
import { PRESET_SETTINGS } from '../presets';
import { type OpenModel, openModel } from '../project/current-model';
import { openTasks } from '../project/learned';
import { commitTask, readFisher, whileTraining, writeFisher } from '../project/next-task';
import { logged, type Voice } from '../project/run-log';
import { TaskFolder } from '../project/task-folder';
import { Random } from '../random';
import type { Reporter } from '../reporter';
import { sizeToBudget } from './budget';
import { CurveRecorder } from './curve';
import { CostModel, countdown, EFFICIENCY, operationsOf } from './effort';
import { openLearner, scoreModel, testSet, testSetsOf, writeSamples } from './evaluation';
import { estimateFisher, meanOf } from './ewc';
import { setbacksOf } from './intervals';
import { type Fit, fit, requireFinite } from './loop';
import { meanLoss } from './losses';
import { checkTaskName, type Plan, planTask, resized } from './plan';
import { difficulties, selectKept } from './replay';
import type { KeptRow, TaskSummary, TrainEvent, TrainRequest } from './task';
import { passagesOf } from './task-data';

/** Every training row with its difficulty, and those of them to replay. Both are hardest first. */
interface Selection {
  scored: KeptRow[];
  kept: KeptRow[];
}

interface Run extends Voice {
  project: string;
  plan: Plan;
  /** The model that the task starts from. */
  model: OpenModel;
  backend: Backend;
  folder: TaskFolder;
}

/** Hears the scores, with what each task's test rows add to them, before the task counts. */
type OnScored = (summary: TaskSummary, counts: Map<string, RowCounts[]>) => Promise<void>;

/** STRIDER for one task. If it fails or is stopped, the project stays as it was. */
export function learnTask(
  request: TrainRequest,
  reporter: Reporter,
  onEvent: (event: TrainEvent) => void,
  onScored?: OnScored,
): Promise<TaskSummary> {
  const { project, name } = request;
  return whileTraining(project, name, () =>
    logged(project, { name }, { reporter, onEvent }, (voice) => learn(request, voice, onScored)),
  );
}

async function learn(
  request: TrainRequest,
  { reporter, onEvent }: Voice,
  onScored?: OnScored,
): Promise<TaskSummary> {
  const { project, name, minutes } = request;
  const started = performance.now();
  checkTaskName(name, await openTasks(project));
  const whole = await planTask(request, reporter);
  const backend = await openBackend(request, reporter);
  const costs = await CostModel.of(whole.model.folder);
  const plan = await withinBudget(whole, request, costs, backend, reporter);
  const { earlier, rows, settings, similarity, lambda } = plan;
  const model = await startingModel(request, plan, reporter);
  const folder = await TaskFolder.create(project, earlier.length + 1, model.folder);

  const counts = {
    train: rows.train.length,
    dev: rows.dev.length,
    test: rows.test.length,
    replayed: settings.strategy.replay ? plan.kept.length : 0,
  };
  const budget = minutes !== undefined && { minutes, available: whole.rows.train.length };
  const facts = {
    device: backend.device,
    similarity,
    lambda,
    rows: counts,
    ...(budget && { budget }),
  };
  onEvent({
    event: 'start',
    task: name,
    model: model.base.name,
    maxEpochs: settings.epochs,
    ...facts,
  });

  const secondsLeft = countdown(costs.effort(plan), settings.epochs);
  const recorder = new CurveRecorder();
  const hear = (event: TrainEvent): void => {
    recorder.add(event);
    onEvent(event.event === 'step' ? { ...event, secondsLeft: secondsLeft(event.step) } : event);
  };
  const run = { project, plan, model, backend, folder, reporter, onEvent: hear };
  const { scored, kept, ...outcome } = await train(run);
  await store(run, request, { scored, kept });
  await folder.writeCurve(recorder.curve);

  const learned = { ...model, ...(await openCheckpoint(folder.model)) };
  const own = testSet(name, rows.test, scored, model);
  const sets = [...(await testSetsOf(earlier, model, reporter)), own];
  const samplesBefore = await writeSamples(backend, model, own, settings.beams, reporter);
  const rowCounts = new Map<string, RowCounts[]>();
  const scores = await scoreModel(backend, learned, sets, settings.beams, reporter, (task, each) =>
    rowCounts.set(task, each),
  );
  const { epochs, replaySize, learningRate, batchSize, beams, seed } = settings;
  const summary: TaskSummary = {
    name,
    learnedAt: new Date().toISOString(),
    strategy: settings.strategyName,
    ...facts,
    rows: { ...counts, kept: kept.length },
    recipe: { epochs, replaySize, lambda: request.lambda, learningRate, batchSize, beams, seed },
    ...outcome,
    samplesBefore,
    seconds: Math.round(performance.now() - started) / 1000,
    scores,
    setbacks: setbacksOf(earlier.at(-1)?.summary.scores ?? [], scores),
  };
  await onScored?.(summary, rowCounts);
  await commitTask(project, model, folder, summary);
  onEvent({ event: 'summary', ...summary });
  return summary;
}

async function withinBudget(
  whole: Plan,
  { minutes, epochs }: TrainRequest,
  costs: CostModel,
  backend: Backend,
  reporter: Reporter,
): Promise<Plan> {
  if (minutes === undefined) return whole;
  const operations = 60 * minutes * EFFICIENCY * (await backend.speed());
  const plan = resized(
    whole,
    sizeToBudget(whole, costs, operations, { fixed: epochs !== undefined }),
  );
  if (operationsOf(costs.effort(plan), plan.settings.epochs) > operations) {
    reporter.warn(
      `Even ${plan.rows.train.length} training rows will take longer than ${minutes} min here, ` +
        'with all the replaying and scoring. Allow more time, or use a faster device or model.',
    );
  }
  return plan;
}

/** Leaves the task's rows in its folder, and where they came from. */
async function store(
  { plan, folder }: Run,
  { data }: TrainRequest,
  { scored, kept }: Selection,
): Promise<void> {
  await folder.writeRows('train', scored);
  await folder.writeRows('replay', kept);
  for (const split of ['dev', 'test'] as const) {
    const examples = plan.rows[split].map(({ example }) => example);
    await folder.writeRows(split, examples);
  }
  const spared = new Set(plan.spared);
  const ids = typeof data === 'string' ? [] : data.map(({ id }) => id);
  const questions = ids.filter((id) => !spared.has(id));
  await folder.writeProvenance({ questions, passages: passagesOf(plan.rows) });
}

async function startingModel(
  request: TrainRequest,
  { settings }: Plan,
  reporter: Reporter,
): Promise<OpenModel> {
  const model = await openModel(request, reporter);
  if (settings.strategy.start === 'previous' || model.learned === undefined) return model;
  const { name, revision } = model.base;
  const { folder } = await locateModel(name, { weights: true, revision, reporter });
  return { ...model, folder, ...(await openCheckpoint(folder)) };
}

/** Fits the task, leaves the best weights in its folder, and picks the rows to keep. */
async function train(run: Run): Promise<Fit & Selection & { testLossBefore?: number }> {
  const { plan, model, backend, folder, reporter, onEvent } = run;
  const { rows, settings } = plan;
  const random = new Random(settings.seed);
  const learner = await openLearner(backend, model);
  try {
    const testLossBefore = await meanLoss(
      learner,
      rows.test,
      reporter,
      'Measuring the loss before',
    );
    const replay = settings.strategy.replay ? plan.kept : [];
    const penaltyWeight = await consolidate(learner, run);
    const result = await fit(learner, { ...rows, replay, penaltyWeight }, settings, random, {
      reporter,
      onEvent,
      saveBest: () => folder.writeWeights(model.network.shapes, learner.read('weight')),
    });
    if (result.bestEpoch < result.epochs) {
      await learner.write('weight', (await openCheckpoint(folder.model)).weights);
    }

    const scores = await difficulties(learner, rows.train, reporter);
    scores.forEach(requireFinite);
    const scored = rows.train.map(({ example }, at) => ({ ...example, difficulty: scores[at]! }));
    const kept = selectKept(scored, settings.strategy.keep, settings.replaySize, random);
    scored.sort((a, b) => b.difficulty - a.difficulty);
    return { ...result, testLossBefore, scored, kept };
  } finally {
    await learner.dispose();
  }
}

/** Readies the penalty of Eq. 6, anchored at the present weights, and returns its weight. */
async function consolidate(learner: Learner, run: Run): Promise<number> {
  const { project, model, reporter } = run;
  const { kept, lambda } = run.plan;
  if (lambda === 0) return 0;

  // The Fisher is taken now, not after the last task, as the author may have edited its rows since.
  // It is saved until the task is learned, so that a second try need not wait for it.
  const { shapes } = model.network;
  const ids = kept.map(({ inputIds, targetIds }) => [inputIds, targetIds]);
  const fingerprint = createHash('sha256')
    .update(JSON.stringify([run.plan.earlier.at(-1)!.folder.name, ids]))
    .digest('hex');
  const saved = await readFisher(project, shapes, fingerprint);
  if (saved) await learner.write('fisher', saved);
  else {
    await estimateFisher(learner, kept, reporter);
    await writeFisher(project, shapes, fingerprint, learner.read('fisher'));
  }
  await learner.write('anchor', learner.read('weight'));

  if (!PRESET_SETTINGS[model.preset].normaliseFisher) return lambda;
  const mean = await meanOf(model.network, learner.read('fisher'));
  return mean === 0 ? 0 : lambda / mean;
}
