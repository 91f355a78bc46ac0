import type { Example } from '../datasets/example';
import { InputError } from '../errors';
import type { ReplayRow, TaskSummary } from '../learning/task';
import { readHistory } from './history';
import { TaskFolder } from './task-folder';

export interface LearnedTask {
  summary: TaskSummary;
  folder: TaskFolder;
}

/** The project's tasks, in the order in which they were learned. */
export async function openTasks(project: string): Promise<LearnedTask[]> {
  const { tasks = [] } = (await readHistory(project)) ?? {};
  return tasks.map(({ summary, folder }) => ({ summary, folder: new TaskFolder(project, folder) }));
}

export async function learnedTasks(project: string): Promise<TaskSummary[]> {
  return (await openTasks(project)).map(({ summary }) => summary);
}

/** The replay set of one task, or of each in turn: hardest rows first. */
export async function replayRows(project: string, task?: string): Promise<ReplayRow[]> {
  const tasks = await openTasks(project);
  const wanted = tasks.filter(({ summary }) => task === undefined || summary.name === task);
  if (task !== undefined && wanted.length === 0) {
    const names = tasks.map(({ summary }) => `"${summary.name}"`).join(', ');
    throw new InputError(
      `${project} has no task named "${task}". ${names ? `It has ${names}.` : 'Train one first.'}`,
    );
  }
  const sets = wanted.map(async ({ summary, folder }) =>
    (await folder.readRows('replay')).map((row) => ({ ...row, task: summary.name })),
  );
  return (await Promise.all(sets)).flat();
}

/** The ids of the reviewed questions that have been part of a task. */
export async function learnedIds(project: string): Promise<Set<string>> {
  const provenances = (await openTasks(project)).map(({ folder }) => folder.readProvenance());
  return new Set((await Promise.all(provenances)).flatMap(({ questions }) => questions));
}

/** Carries a learned question's edit, or with no `revised` its rejection, to its stored copies. */
export async function reviseKept(project: string, id: string, revised?: Example): Promise<void> {
  for (const { folder } of await openTasks(project)) {
    if ((await folder.readProvenance()).questions.includes(id)) await folder.revise(id, revised);
  }
}
