import { InputError } from '../../system/errors';
import { readHistory, removeHistory, writeHistory } from './history';
import { findTask, type LearnedTask, openTasks } from './learned';
import { forgetFisher, MODELS_KEPT, whileTraining } from './next-task';
import { forgetRun } from './run-log';
import { forgetUnfinished, readUnfinished } from './unfinished';

export interface Rollback {
  /** The tasks that were undone, in the order in which they were learned. */
  undone: string[];
  /** The task whose model the project has now. Absent: the base model. */
  current?: string;
  /** How many reviewed questions those tasks were made of. They count as not yet learned. */
  questions: number;
}

/** Whether the weights from before the task at `index` are still there. */
export function canRollBack(tasks: readonly LearnedTask[], index: number): boolean {
  return tasks[index - 1]?.folder.hasWeights() ?? true;
}

/** Undoes a task and the later ones, an unfinished one among them. The reviews are not touched. */
export async function rollBack(project: string, task: string): Promise<Rollback> {
  const find = async (): Promise<{ tasks: LearnedTask[]; index: number; begun: string[] }> => {
    const tasks = await openTasks(project);
    const name = (await readUnfinished(project))?.facts.name;
    const index = name === task ? tasks.length : tasks.indexOf(findTask(tasks, task, project));
    return { tasks, index, begun: name === undefined ? [] : [name] };
  };
  // A mistaken name or folder must not leave a project behind.
  await find();
  return whileTraining(project, `the rollback of ${task}`, async () => {
    const { tasks, index, begun } = await find();
    const current = tasks[index - 1]?.summary.name;
    if (index < tasks.length && !canRollBack(tasks, index)) {
      const possible = tasks.filter((_, at) => canRollBack(tasks, at));
      throw new InputError(
        `Undoing "${task}" needs the weights of "${current!}", and only the last ${MODELS_KEPT} ` +
          'tasks keep theirs. Nothing was changed. These can be rolled back: ' +
          `${possible.map(({ summary }) => `"${summary.name}"`).join(', ')}.`,
      );
    }
    const undone = tasks.slice(index);
    const provenances = await Promise.all(undone.map(({ folder }) => folder.readProvenance()));
    const history = (await readHistory(project))!;
    for (const { folder } of undone) await folder.makeProvisional();
    if (index === 0) await removeHistory(project);
    else await writeHistory(project, { ...history, tasks: history.tasks.slice(0, index) });
    await forgetUnfinished(project);
    await forgetFisher(project);
    await forgetRun(project);
    return {
      undone: [...undone.map(({ summary }) => summary.name), ...begun],
      current,
      questions: provenances.reduce((count, { questions }) => count + questions.length, 0),
    };
  });
}
