// A task's epochs, from its first step or from its checkpoint, and the choice of rows to keep.
import type { Backend, Learner } from '../backends/backend';
import { openCheckpoint } from '../models/checkpoint';
import { type Checkpoint, restore } from '../project/checkpoints';
import type { OpenModel } from '../project/current-model';
import { Reviews } from '../project/reviews';
import type { Voice } from '../project/run-log';
import type { TaskFolder } from '../project/task-folder';
import { Random } from '../random';
import { checkpointer, type Save } from './checkpointer';
import { consolidate } from './consolidation';
import { openLearner } from './evaluation';
import { type Fit, fit, requireFinite } from './loop';
import { meanLoss } from './losses';
import type { Plan } from './plan';
import { difficulties, selectKept, withdrawnFrom } from './replay';
import type { Row } from './rows';
import type { Resumable } from './stopping';
import type { KeptRow } from './task';

export interface Run extends Voice, Resumable {
  project: string;
  plan: Plan;
  /** The model that the task starts from. */
  model: OpenModel;
  backend: Backend;
  folder: TaskFolder;
  /** Absent: the task starts at its first step. */
  from?: Checkpoint;
  /** What the run has to show so far, its earlier sittings included. */
  record: () => Pick<Checkpoint, 'seconds' | 'curve'>;
}

export interface Fitted extends Fit {
  testLossBefore?: number;
  /** Every training row with its difficulty, and those to replay. Both are hardest first. */
  scored: KeptRow[];
  kept: KeptRow[];
}

/** Leaves the best weights in the task's folder. */
export async function fitTask(run: Run): Promise<Fitted> {
  const { plan, model, backend, folder, from, reporter } = run;
  const { rows, settings } = plan;
  const random = from ? Random.at(from.random) : new Random(settings.seed);
  const learner = await openLearner(backend, model, from?.position?.step);
  try {
    const testLossBefore = from
      ? from.testLossBefore
      : await meanLoss(learner, rows.test, reporter, 'Measuring the loss before');
    const save = checkpointer(folder, model.network, learner, run, () => ({
      random: random.state,
      testLossBefore,
      ...run.record(),
    }));
    const result = from?.fit ?? (await runEpochs(run, learner, random, save));
    if (from !== undefined || result.bestEpoch < result.epochs) {
      await learner.write('weight', (await openCheckpoint(folder.model)).weights);
    }
    await save({ fit: result });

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

async function runEpochs(run: Run, learner: Learner, random: Random, save: Save): Promise<Fit> {
  const { project, model, folder, from, reporter, onEvent } = run;
  const { earlier, rows, kept, settings, lambda } = run.plan;
  const last = earlier.at(-1)?.folder;
  const logs = new Reviews(project);
  const withdrawn = (): Promise<Set<Row>> => withdrawnFrom(kept, earlier, logs);
  const left = await withdrawn();
  const standing = kept.filter((row) => !left.has(row));
  const penaltyWeight =
    last && lambda > 0 && standing.length > 0
      ? await consolidate(learner, { project, model, last, kept: standing }, lambda, reporter)
      : 0;
  if (from) await restore(learner, from);

  const replay = settings.strategy.replay ? kept : [];
  const lesson = { ...rows, replay, withdrawn, penaltyWeight };
  const position = from?.position && { ...from.position, best: await folder.readBest() };
  return fit(learner, lesson, { ...settings, from: position }, random, {
    reporter,
    onEvent,
    saveBest: (best) => folder.writeWeights(model.network.shapes, learner.read('weight'), best),
    reached: (reached) => save({ position: reached }),
  });
}
