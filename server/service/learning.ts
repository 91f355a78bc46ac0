import { InputError } from '../errors';
import type { TrainRequest } from '../learning/task';
import { learnedTasks, replayRows } from '../project/learned';
import * as protocol from '../protocol';
import type { Parent } from './parent';
import { openProject, settled } from './projects';
import { replayText, tasksText } from './texts';
import { Worker } from './worker';

export function serveLearning(editor: Parent): void {
  editor.answer(protocol.Overview, async ({ project }) => ({
    tasks: await learnedTasks(project),
    accepted: (await openProject(project).reviews.accepted()).length,
    waiting: (await openProject(project).waiting()).length,
  }));
  editor.answer(protocol.Estimate, async (task, job) =>
    Worker.once(protocol.Work.Estimate, await trainRequest(task), job),
  );
  editor.answer(protocol.Train, async (task, job) =>
    Worker.once(protocol.Work.Train, await trainRequest(task), job),
  );
  editor.answer(protocol.TasksText, async ({ project }) => tasksText(await learnedTasks(project)));
  editor.answer(protocol.ReplayText, async ({ project, task }) => {
    const names =
      task === undefined ? (await learnedTasks(project)).map(({ name }) => name) : [task];
    return replayText(names, await replayRows(project, task));
  });
}

async function trainRequest({ options, name, dataset }: protocol.Task): Promise<TrainRequest> {
  const data = dataset?.path ?? (await openProject(options.project).waiting());
  if (data.length === 0) {
    throw new InputError('No accepted question is waiting to be learned. Accept some first.');
  }
  return { ...(await settled(options)), name, data, read: dataset?.read };
}
