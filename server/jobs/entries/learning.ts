import { setTimeout as sleep } from 'node:timers/promises';
import { overviewOf } from '../../authoring/overview';
import type { ExperimentRequest } from '../../experiment/experiment';
import type { EvaluateRequest } from '../../learning/results/evaluation';
import { historyStamp } from '../../project/tasks/history';
import { findTask, openTasks, questionsToLearn } from '../../project/tasks/learned';
import * as rollback from '../../project/tasks/rollback';
import { RunReader } from '../../project/tasks/run-log';
import type { ModelChoice } from '../../records/options';
import type { Dataset } from '../../records/read-options';
import type { TrainEvent } from '../../records/run-events';
import type { RebuildRequest, ResumeRequest, TrainRequest } from '../../records/training-requests';
import type { Reporter } from '../../system/reporter';
import { type InProject, job, type OnModel, type Running } from '../job';
import { logsOf } from '../open-project';

/** In milliseconds. A file watcher would miss what another machine writes to a shared folder. */
const POLL_INTERVAL = 1000;

/** With no dataset, the task is the accepted questions not yet learned, of one set or of all. */
export interface Task
  extends
    OnModel,
    Omit<TrainRequest, keyof ModelChoice | 'data' | 'dataset' | 'read' | 'passages' | 'stop'> {
  dataset?: Dataset;
  set?: string;
  /** Where to find the passages of rows that have none. */
  documents?: Dataset[];
}

type OfTask = InProject & { task: string };

export const overview = job('server', (place: InProject) =>
  overviewOf(place.project, logsOf(place)),
);

/** Streams `run` and `tasks` notices until it is cancelled. */
export const follow = job('server', async ({ project }: InProject, running) => {
  const reader = new RunReader(project);
  const told = { run: '', tasks: await historyStamp(project) };
  while (!running.stop.aborted) {
    const run = await reader.read();
    const now = { run: JSON.stringify(run ?? null), tasks: await historyStamp(project) };
    if (now.tasks !== told.tasks) running.notify({ kind: 'tasks' });
    if (now.run !== told.run) running.notify({ kind: 'run', run });
    Object.assign(told, now);
    await sleep(POLL_INTERVAL);
  }
  return null;
});

/** Whether a dataset begins as an old quiz does, with questions that have no passage. */
export const lacksPassages = job('worker', async (dataset: Dataset) =>
  (await import('../../authoring/subjects/documents')).lacksPassages(dataset),
);

export const estimate = job('worker', async (task: Task, running) => {
  const { estimateTraining } = await import('../../learning/planning/estimate');
  return estimateTraining(await trainRequest(task, running), running);
});

/** Streams `training` notices. Cancelling takes a checkpoint, and leaves the model as it was. */
export const train = job('trainer', async (task: Task, running) => {
  const { learnTask } = await import('../../learning/run/learn-task');
  return learnTask(
    { ...(await trainRequest(task, running)), stop: running.stop },
    running,
    eventsTo(running),
  );
});

export const resume = job('trainer', async (request: ResumeRequest, running) => {
  const { resumeTask } = await import('../../learning/run/learn-task');
  return resumeTask({ ...request, stop: running.stop }, running, eventsTo(running));
});

export const estimateRebuild = job('worker', async (request: RebuildRequest, running) =>
  (await import('../../learning/run/rebuild')).estimateRebuild(request, running),
);

/** Like `train`, for every learned task in turn, on another model. */
export const rebuild = job('trainer', async (request: RebuildRequest, running) =>
  (await import('../../learning/run/rebuild')).rebuild(
    { ...request, stop: running.stop },
    { reporter: running, onEvent: eventsTo(running) },
  ),
);

export const rollBack = job('server', ({ project, task }: OfTask) =>
  rollback.rollBack(project, task),
);

export const taskCurve = job('server', async ({ project, task }: OfTask) => {
  const { folder } = findTask(await openTasks(project), task, project);
  return (await folder.readCurve()) ?? null;
});

export const evaluate = job('worker', async (request: EvaluateRequest, running) =>
  (await import('../../learning/results/evaluation')).evaluate(request, running),
);

/** Checks an experiment's plan, and says what its model would download. */
export const planDownload = job(
  'worker',
  async ({ plan }: Pick<ExperimentRequest, 'plan'>) =>
    (await (await import('../../experiment/experiment')).downloadFor(plan)) ?? null,
);

/** Streams `experiment` notices. After a cancel, the same request goes on. */
export const runExperiment = job('trainer', async (request: ExperimentRequest, running) =>
  (await import('../../experiment/experiment')).runExperiment(
    { ...request, stop: running.stop },
    running,
    (event) => running.notify({ kind: 'experiment', event }),
  ),
);

async function trainRequest(
  { options, dataset, set, documents, ...task }: Task,
  reporter: Reporter,
): Promise<TrainRequest> {
  const { passagesAt } = await import('../../authoring/subjects/documents');
  const passages = documents && (await passagesAt(documents, reporter));
  const data = dataset?.path ?? (await questionsToLearn(options.project, set));
  return { ...options, ...task, data, passages, read: dataset?.read };
}

function eventsTo(running: Running): (event: TrainEvent) => void {
  return (event) => running.notify({ kind: 'training', event });
}
