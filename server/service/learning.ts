import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { draftOf } from '../models/manifest';
import { baseModelOf } from '../project/model/current-model';
import { historyStamp } from '../project/tasks/history';
import {
  findTask,
  inheritedQuestions,
  openTasks,
  questionsToLearn,
  unlearnedQuestions,
} from '../project/tasks/learned';
import { canRollBack, rollBack } from '../project/tasks/rollback';
import { RunReader } from '../project/tasks/run-log';
import { readUnfinished } from '../project/tasks/unfinished';
import * as protocol from '../protocol';
import type { TrainRequest } from '../records/training-requests';
import { hasCheckpoint, resumingPoint } from '../training/checkpoints';
import type { Job, Parent } from './parent';
import { openProject, settled, stampOf } from './projects';
import { inTrainer } from './trainer';
import { WarmWorker, Worker } from './worker';

/** In milliseconds. A file watcher would miss what another machine writes to a shared folder. */
const POLL_INTERVAL = 1000;

/** Two, so that turning a page or excluding a row never waits for the model. */
const lister = new WarmWorker();
const explainer = new WarmWorker();

export function serveLearning(editor: Parent): void {
  editor.answer(protocol.Overview, ({ project }) => overviewOf(project));
  editor.answer(protocol.Follow, ({ project }, job) => follow(project, job));
  editor.answer(protocol.Estimate, async (task, job) =>
    Worker.once(protocol.Work.Estimate, await trainRequest(task), job),
  );
  editor.answer(protocol.Train, async (task, job) =>
    inTrainer(protocol.Work.Train, await trainRequest(task), job),
  );
  const inOwnWorker = <P, R>(type: protocol.Request<P, R>): void =>
    editor.answer(type, (params, job) => Worker.once(type, params, job));
  inOwnWorker(protocol.Device);
  inOwnWorker(protocol.EstimateRebuild);
  inOwnWorker(protocol.ImportModel);
  editor.answer(protocol.Rebuild, (request, job) => inTrainer(protocol.Rebuild, request, job));
  editor.answer(protocol.Resume, (options, job) => inTrainer(protocol.Resume, options, job));
  editor.answer(protocol.ExportModel, (request, job) =>
    Worker.once(protocol.ExportModel, request, job).finally(() =>
      rm(draftOf(request.folder), { recursive: true, force: true }),
    ),
  );

  editor.answer(protocol.RollBack, ({ project, task }) => rollBack(project, task));
  editor.answer(protocol.TaskCurve, async ({ project, task }) => {
    const { folder } = findTask(await openTasks(project), task, project);
    return (await folder.readCurve()) ?? null;
  });

  editor.answer(protocol.ListReplay, (at, job) => lister.ask('', protocol.ListReplay, at, job));
  editor.answer(protocol.ToggleMark, (row, job) => lister.ask('', protocol.ToggleMark, row, job));
  editor.answer(protocol.ExplainRows, async ({ options: asked, rows }, job) => {
    const options = await settled(asked);
    return explainer.ask(await stampOf(options), protocol.ExplainRows, { options, rows }, job);
  });
  editor.answer(protocol.ReleaseReplay, async () => {
    await Promise.all([lister.release(), explainer.release()]);
    return null;
  });
}

async function overviewOf(project: string): Promise<protocol.ProjectOverview> {
  const { reviews } = openProject(project);
  const tasks = await openTasks(project, reviews);
  const entries = tasks.map(async ({ summary, rows }, index) => {
    const marks = await rows('marks');
    const pinned = marks.filter(({ mark }) => mark === 'pinned').length;
    const replay = { rows: (await rows('replay')).length, pinned, excluded: marks.length - pinned };
    return { ...summary, replay, canRollBack: canRollBack(tasks, index) };
  });
  const [{ waiting, heldOut }, ...listed] = await Promise.all([
    unlearnedQuestions(project, undefined, reviews),
    ...entries,
  ]);
  const sets = new Map<string, number>();
  for (const { set } of waiting) sets.set(set, (sets.get(set) ?? 0) + 1);
  const begun = await readUnfinished(project);
  return {
    model: await baseModelOf(project),
    tasks: listed,
    waiting: waiting.length,
    sets: [...sets].map(([name, count]) => ({ name, waiting: count })),
    heldOut: heldOut.length,
    inherited: await inheritedQuestions(project, reviews),
    unfinished: begun && {
      name: begun.facts.name,
      hasCheckpoint: hasCheckpoint(begun.folder),
      resumesFrom: await resumingPoint(begun.folder),
    },
  };
}

async function follow(project: string, job: Job): Promise<null> {
  const reader = new RunReader(project);
  const told = { run: '', tasks: await historyStamp(project) };
  while (!job.token.isCancellationRequested) {
    const run = await reader.read();
    const now = { run: JSON.stringify(run ?? null), tasks: await historyStamp(project) };
    if (now.tasks !== told.tasks) job.onNotice({ kind: 'tasks' });
    if (now.run !== told.run) job.onNotice({ kind: 'run', run });
    Object.assign(told, now);
    await sleep(POLL_INTERVAL);
  }
  return null;
}

async function trainRequest(task: protocol.Task): Promise<TrainRequest> {
  const { options, name, dataset, set, minutes, givingUp } = task;
  const { project } = options;
  const data =
    dataset?.path ?? (await questionsToLearn(project, set, openProject(project).reviews));
  return { ...(await settled(options)), name, data, read: dataset?.read, minutes, givingUp };
}
