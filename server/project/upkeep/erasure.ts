// Deleting questions, with every copy of their text that the project holds.
import { removeFrom } from '../../system/atomic';
import { InputError } from '../../system/errors';
import type { Reviews } from '../reviews/reviews';
import { readHistory, writeHistory } from '../tasks/history';
import { type LearnedTask, openTasks } from '../tasks/learned';
import { STAGING, whileTraining } from '../tasks/next-task';
import { forgetRun } from '../tasks/run-log';
import { KINDS, type StoredRows, type TaskFolder } from '../tasks/task-folder';
import { readUnfinished } from '../tasks/unfinished';

export interface Erased {
  questions: number;
  /** The tasks that had learned some of them. Their rows are gone, but not what the weights took in. */
  tasks: string[];
}

export async function eraseQuestions(
  project: string,
  logs: Reviews,
  ids: string[],
  by: string,
): Promise<Erased> {
  const chosen = new Set(ids);
  // A task that learned them from an export has their ids in its rows alone.
  const holds = async (folder: TaskFolder, train: keyof StoredRows = 'train'): Promise<boolean> => {
    for (const kind of [train, 'dev', 'test'] as const) {
      if ((await folder.readRows(kind)).some(({ id }) => chosen.has(id))) return true;
    }
    return false;
  };
  const holders = async (): Promise<LearnedTask[]> => {
    const tasks = [];
    for (const task of await openTasks(project)) if (await holds(task.folder)) tasks.push(task);
    // Its checkpoint counts its steps through the rows that it has.
    const begun = await readUnfinished(project);
    if (!begun || (tasks.length === 0 && !(await holds(begun.folder, 'progress/train'))))
      return tasks;
    throw new InputError(
      `The unfinished task "${begun.facts.name}" trains on some of these questions. Nothing was ` +
        'deleted. Finish it or roll it back first.',
    );
  };
  const erase = async (tasks: LearnedTask[]): Promise<Erased> => {
    // The logs go last: until then, a deletion that was cut short can be asked for again.
    if (tasks.length > 0) await eraseLearned(project, tasks, chosen);
    await logs.erase(ids, by);
    return { questions: ids.length, tasks: tasks.map(({ summary }) => summary.name) };
  };
  if ((await holders()).length === 0) return erase([]);
  return whileTraining(project, 'the deletion of questions', async () => erase(await holders()));
}

async function eraseLearned(
  project: string,
  tasks: LearnedTask[],
  ids: Set<string>,
): Promise<void> {
  for (const { folder } of tasks) {
    for (const kind of KINDS) {
      const rows = (await folder.readRows(kind)).filter(({ id }) => !ids.has(id));
      await folder.writeRows(kind, rows as StoredRows[typeof kind]);
    }
  }
  const history = (await readHistory(project))!;
  const names = new Set(tasks.map(({ summary }) => summary.name));
  for (const { summary } of history.tasks) {
    if (names.has(summary.name)) summary.samplesBefore = [];
    for (const scores of summary.scores) if (names.has(scores.task)) scores.samples = [];
  }
  await writeHistory(project, history);
  await forgetRun(project);
  await removeFrom((await openTasks(project)).at(-1)!.folder.path, (name) => STAGING.test(name));
}
