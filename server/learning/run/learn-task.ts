import type { RowCounts } from '../../metrics/score';
import { traineeOf } from '../../models/tuning';
import { openLearned } from '../../project/model/learned-weights';
import { commitTask, whileTraining } from '../../project/tasks/next-task';
import { logged, type Voice } from '../../project/tasks/run-log';
import { forgetUnfinished, requireNothingUnfinished } from '../../project/tasks/unfinished';
import { CurveRecorder, type TrainEvent } from '../../records/run-events';
import type { TaskSummary } from '../../records/task';
import type { ResumeRequest, TrainRequest } from '../../records/training-requests';
import type { Reporter } from '../../system/reporter';
import { readCheckpoint } from '../../training/checkpoints';
import { DivergedError } from '../../training/loop';
import { stoppable } from '../../training/stopping';
import { countdown } from '../planning/effort';
import { scoreModel, testSet, testSetsOf, writeSamples } from '../results/evaluation';
import { setbacksOf } from '../results/intervals';
import { fitTask, type Run } from './fitting';
import { reopenTask, requireUnfinished, type Started, startTask } from './start-task';

/** Hears the scores, with what each task's test rows add to them, before the task counts. */
export type OnScored = (summary: TaskSummary, counts: Map<string, RowCounts[]>) => Promise<void>;

/** STRIDER for one task. If it fails or is stopped, the project's model stays as it was. */
export function learnTask(
  request: TrainRequest,
  reporter: Reporter,
  onEvent: (event: TrainEvent) => void,
  onScored?: OnScored,
): Promise<TaskSummary> {
  const { project, name } = request;
  return whileTraining(project, name, async () => {
    await requireNothingUnfinished(project, request.givingUp);
    return logged(project, { name }, { reporter, onEvent }, (voice) =>
      learn(request, () => startTask(request, voice.reporter), voice, onScored),
    );
  });
}

/** Goes on with the task that was stopped. On the same CPU, it ends as an unbroken run would. */
export async function resumeTask(
  request: ResumeRequest,
  reporter: Reporter,
  onEvent: (event: TrainEvent) => void,
  onScored?: OnScored,
): Promise<TaskSummary> {
  const { project } = request;
  return whileTraining(project, (await requireUnfinished(project)).facts.name, async () => {
    const task = await requireUnfinished(project);
    return logged(project, { name: task.facts.name }, { reporter, onEvent }, (voice) =>
      learn(request, () => reopenTask(request, task, voice.reporter), voice, onScored),
    );
  });
}

async function learn(
  { project, checkpointSeconds, stop }: ResumeRequest,
  start: () => Promise<Started>,
  voice: Voice,
  onScored?: OnScored,
): Promise<TaskSummary> {
  const { onEvent } = voice;
  const reporter = stoppable(voice.reporter, stop);
  const began = performance.now();
  const { effort, facts, ...task } = await start();
  const { plan, model, backend, folder } = task;
  const { earlier, rows, settings } = plan;
  const { name, similarity, lambda, budget } = facts;
  const { device } = backend;
  const trainee = await traineeOf(model, settings.seed);
  const from = await readCheckpoint(folder, trainee.network.shapes);
  const counts = {
    train: rows.train.length,
    dev: rows.dev.length,
    test: rows.test.length,
    replayed: settings.strategy.replay ? plan.kept.length : 0,
  };
  onEvent({
    event: 'start',
    task: name,
    model: model.base.name,
    maxEpochs: settings.epochs,
    ...{ device, similarity, lambda, rows: counts, budget },
    resumed: from && { step: from.curve.points.at(-1)?.step ?? 0, curve: from.curve },
  });

  const secondsLeft = countdown(effort, settings.epochs);
  const recorder = new CurveRecorder(from?.curve);
  const hear = (event: TrainEvent): void => {
    recorder.add(event);
    onEvent(event.event === 'step' ? { ...event, secondsLeft: secondsLeft(event.step) } : event);
  };
  const record: Run['record'] = () => ({
    seconds: Math.round(1000 * (from?.seconds ?? 0) + performance.now() - began) / 1000,
    curve: recorder.curve,
  });
  const run = {
    ...task,
    trainee,
    project,
    from,
    checkpointSeconds,
    stop,
    record,
    reporter,
    onEvent: hear,
  };
  const { scored, kept, ...outcome } = await fitTask(run).catch(async (error: unknown) => {
    if (error instanceof DivergedError) await forgetUnfinished(project);
    throw error;
  });
  await folder.writeRows('train', scored);
  await folder.writeRows('replay', kept);
  await folder.writeCurve(recorder.curve);

  const left = { ...model, folder: folder.model, learned: name };
  const learned = { ...model, ...(await openLearned(left, reporter)) };
  const own = testSet(name, rows.test, scored, model);
  const sets = [...(await testSetsOf(earlier, model, reporter)), own];
  const samplesBefore = await writeSamples(backend, model, own, settings.beams, reporter);
  const rowCounts = new Map<string, RowCounts[]>();
  const scores = await scoreModel(backend, learned, sets, settings.beams, reporter, (of, each) =>
    rowCounts.set(of, each),
  );
  const summary: TaskSummary = {
    ...facts,
    learnedAt: new Date().toISOString(),
    device,
    rows: { ...counts, kept: kept.length },
    ...outcome,
    samplesBefore,
    seconds: record().seconds,
    scores,
    setbacks: setbacksOf(earlier.at(-1)?.summary.scores ?? [], scores),
  };
  await onScored?.(summary, rowCounts);
  await commitTask(project, model, folder, summary);
  onEvent({ event: 'summary', ...summary });
  return summary;
}
