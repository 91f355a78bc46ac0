import { InputError } from '../errors';
import { readHistory, removeHistory, writeHistory } from './history';
import { findTask, type LearnedTask, openTasks } from './learned';
import { forgetFisher, MODELS_KEPT, whileTraining } from './next-task';
import { forgetRun } from './run-log';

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

/** Undoes a task and the later ones. The reviews are not touched. */
export async function rollBack(project: string, task: string): Promise<Rollback> {
  // A mistaken name or folder must not leave a project behind.
  findTask(await openTasks(project), task, project);
  return whileTraining(project, `the rollback of ${task}`, async () => {
    const tasks = await openTasks(project);
    const index = tasks.indexOf(findTask(tasks, task, project));
    const current = tasks[index - 1]?.summary.name;
    if (!canRollBack(tasks, index)) {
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
    if (index === 0) await removeHistory(project);
    else await writeHistory(project, { ...history, tasks: history.tasks.slice(0, index) });
    await forgetFisher(project);
    await forgetRun(project);
    return {
      undone: undone.map(({ summary }) => summary.name),
      current,
      questions: provenances.reduce((count, { questions }) => count + questions.length, 0),
    };
  });
}
