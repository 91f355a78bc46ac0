// A project's learned tasks, copied to another: for an experiment, or for another machine.
import { withPortableSource } from '../../datasets/published';
import { copyModel } from '../../models/model-folder';
import type { Example } from '../../records/example';
import type { KeptRow } from '../../records/task';
import { type History, readHistory, writeHistory } from './history';
import { type LearnedTask, openTasks } from './learned';
import { whileTraining } from './next-task';
import { KINDS, type StoredRows, TaskFolder } from './task-folder';

/**
 * Copies all of a task but its model. The rows take the reviews' edits with them, and leave the
 * places of this machine behind.
 */
export async function copyTask(
  { folder, asReviewed }: LearnedTask,
  project: string,
): Promise<TaskFolder> {
  const copy = new TaskFolder(project, folder.name);
  await copy.makeProvisional();
  for (const kind of KINDS) {
    const rows = await asReviewed<Example>(await folder.readRows(kind));
    const portable = rows.map((row) => withPortableSource(row, folder.project));
    await copy.writeRows(kind, portable as StoredRows[typeof kind]);
  }
  await copy.writeProvenance(await folder.readProvenance());
  const curve = await folder.readCurve();
  if (curve) await copy.writeCurve(curve);
  return copy;
}

/** Gives a project's own copy of a task the marks that it lacks. */
export async function addMarks({ folder }: LearnedTask, project: string): Promise<void> {
  const copy = new TaskFolder(project, folder.name);
  const marks = [...(await folder.readRows('marks')), ...(await copy.readRows('marks'))];
  await copy.writeRows('marks', [...new Map(marks.map((row) => [row.id, row])).values()]);
}

/** Gives a new project another's learned tasks, with `keep` choosing their replay sets anew. */
export function forkProject(
  from: string,
  to: string,
  keep: (trainingRows: KeptRow[]) => KeptRow[],
): Promise<void> {
  return whileTraining(to, 'a copy', async () => {
    const tasks: History['tasks'] = [];
    for (const task of await openTasks(from)) {
      const { folder, summary } = task;
      const copy = await copyTask(task, to);
      if (folder.hasWeights()) await copyModel(folder.model, copy.model);
      const kept = keep(await folder.readRows('train'));
      await copy.writeRows('replay', kept);
      summary.rows.kept = kept.length;
      tasks.push({ folder: folder.name, summary });
    }
    await writeHistory(to, { ...(await readHistory(from))!, tasks });
  });
}
