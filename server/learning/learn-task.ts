import { createHash } from 'node:crypto';
import type { Backend, Learner } from '../backends/backend';
import { openBackend } from '../backends/devices';
import { openCheckpoint } from '../models/checkpoint';
import { locateModel } from '../models/hub/locate';
import { PRESET_SETTINGS } from '../presets';
import { type OpenModel, openModel } from '../project/current-model';
import { openTasks } from '../project/learned';
import { commitTask, readFisher, whileTraining, writeFisher } from '../project/next-task';
import { TaskFolder } from '../project/task-folder';
import { Random } from '../random';
import type { Reporter } from '../reporter';
import { openLearner, scoreModel, testSetsOf } from './evaluation';
import { estimateFisher, meanOf } from './ewc';
import { type Fit, fit, requireFinite } from './loop';
import { meanLoss } from './losses';
import { checkTaskName, type Plan, planTask } from './plan';
import { difficulties, selectKept } from './replay';
import type { KeptRow, TaskSummary, TrainEvent, TrainRequest } from './task';
import { passagesOf } from './task-data';

interface Run {
  project: string;
  plan: Plan;
  /** The model that the task starts from. */
  model: OpenModel;
  backend: Backend;
  folder: TaskFolder;
  reporter: Reporter;
  onEvent: (event: TrainEvent) => void;
}

/** STRIDER for one task. If it fails or is stopped, the project stays as it was. */
export function learnTask(
  request: TrainRequest,
  reporter: Reporter,
  onEvent: (event: TrainEvent) => void,
): Promise<TaskSummary> {
  const { project, name, data } = request;
  return whileTraining(project, name, async () => {
    const started = performance.now();
    checkTaskName(name, await openTasks(project));
    const plan = await planTask(request, reporter);
    const { earlier, rows, settings, similarity, lambda } = plan;
    const backend = await openBackend(request);
    const model = await startingModel(request, plan, reporter);
    const folder = await TaskFolder.create(project, earlier.length + 1, model.folder);

    const counts = {
      train: rows.train.length,
      dev: rows.dev.length,
      test: rows.test.length,
      replayed: settings.strategy.replay ? plan.kept.length : 0,
    };
    const facts = { device: backend.device, similarity, lambda, rows: counts };
    onEvent({
      event: 'start',
      task: name,
      model: model.base.name,
      maxEpochs: settings.epochs,
      ...facts,
    });
    const { kept, ...outcome } = await train({
      project,
      plan,
      model,
      backend,
      folder,
      reporter,
      onEvent,
    });

    await folder.writeRows('replay', kept);
    for (const split of ['dev', 'test'] as const) {
      const examples = rows[split].map(({ example }) => example);
      await folder.writeRows(split, examples);
    }
    const questions = typeof data === 'string' ? [] : data.map(({ id }) => id);
    await folder.writeProvenance({ questions, passages: passagesOf(rows) });

    const learned = { ...model, ...(await openCheckpoint(folder.model)) };
    const sets = [...(await testSetsOf(earlier, model, reporter)), { task: name, rows: rows.test }];
    const scores = await scoreModel(backend, learned, sets, settings.beams, reporter);
    const summary: TaskSummary = {
      name,
      learnedAt: new Date().toISOString(),
      strategy: settings.strategyName,
      ...facts,
      rows: { ...counts, kept: kept.length },
      ...outcome,
      seconds: Math.round(performance.now() - started) / 1000,
      scores,
    };
    await commitTask(project, model, folder, summary);
    onEvent({ event: 'summary', ...summary });
    return summary;
  });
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
async function train(run: Run): Promise<Fit & { testLossBefore?: number; kept: KeptRow[] }> {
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
    return { ...result, testLossBefore, kept };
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
