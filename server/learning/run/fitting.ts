// A task's epochs, from its first step or from its checkpoint, and the choice of rows to keep.
import type { Backend, Learner } from '../../backends/backend';
import type { Row } from '../../encoding/rows';
import type { Trainee } from '../../models/tuning';
import type { OpenModel } from '../../project/model/current-model';
import { Reviews } from '../../project/reviews/reviews';
import type { Voice } from '../../project/tasks/run-log';
import type { TaskFolder } from '../../project/tasks/task-folder';
import type { KeptRow } from '../../records/task';
import type { Resumable } from '../../records/training-requests';
import { Random } from '../../system/random';
import { checkpointer, type Save } from '../../training/checkpointer';
import { type Checkpoint, restore } from '../../training/checkpoints';
import { type Fit, fit, requireFinite } from '../../training/loop';
import { meanLoss } from '../../training/losses';
import { lessonsOf } from '../planning/syllabus';
import type { TaskPlan } from '../planning/task-plan';
import { openLearner } from '../results/evaluation';
import { consolidate } from '../strider/consolidation';
import { difficulties, selectKept, withdrawnFrom } from '../strider/replay';

export interface Run extends Voice, Resumable {
  project: string;
  plan: TaskPlan;
  /** The model that the task starts from. */
  model: OpenModel;
  trainee: Trainee;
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
  const { plan, model, trainee, backend, folder, from, reporter } = run;
  const { rows, settings } = plan;
  const random = from ? Random.at(from.random) : new Random(settings.seed);
  const learner = await openLearner(backend, { ...model, ...trainee }, from?.position?.step);
  try {
    const testLossBefore = from
      ? from.testLossBefore
      : await meanLoss(learner, rows.test, reporter, 'Measuring the loss before');
    const save = checkpointer(folder, trainee.network, learner, run, () => ({
      random: random.state,
      testLossBefore,
      ...run.record(),
    }));
    const result = from?.fit ?? (await runEpochs(run, learner, random, save));
    if (from !== undefined || result.bestEpoch < result.epochs) {
      await learner.write('weight', await folder.readWeights(trainee));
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
  const { project, model, trainee, folder, from, reporter, onEvent } = run;
  const { earlier, rows, kept, syllabus, settings, lambda } = run.plan;
  const last = earlier.at(-1)?.folder;
  const past = [...kept, ...syllabus.replayed];
  const logs = new Reviews(project);
  const withdrawn = (): Promise<Set<Row>> => withdrawnFrom(past, earlier, logs);
  const left = await withdrawn();
  const standing = kept.filter((row) => !left.has(row));
  const penaltyWeight =
    last && lambda > 0 && standing.length > 0
      ? await consolidate(
          learner,
          { project, trainee, last, kept: standing },
          model.preset,
          lambda,
          reporter,
        )
      : 0;
  if (from) await restore(learner, from);

  const rehearsed = (await folder.readRows('progress/rehearsed')).flatMap((example) =>
    lessonsOf(example, model, { asking: true }),
  );
  const train = [...rows.train, ...syllabus.own, ...rehearsed];
  const replay = settings.strategy.replay ? past : [];
  const lesson = { train, dev: rows.dev, replay, withdrawn, penaltyWeight };
  const position = from?.position && { ...from.position, best: await folder.readBest() };
  return fit(learner, lesson, { ...settings, from: position }, random, {
    reporter,
    onEvent,
    saveBest: (best) => folder.writeWeights(trainee, learner.read('weight'), best),
    reached: (reached) => save({ position: reached }),
  });
}
