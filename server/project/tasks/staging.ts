// A rebuild learns its tasks in a project of their own, so that the real one changes in one step.
import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { renameWhenFree } from '../../system/atomic';
import { hasCheckpoint } from '../../training/checkpoints';
import { layoutOf } from '../layout';
import { readHistory, writeHistory } from './history';
import { openTasks } from './learned';
import { forgetFisher, STAGING } from './next-task';
import { TaskFolder } from './task-folder';
import { readUnfinished } from './unfinished';

/** It lies in the last task's folder, and outlives a stop for as long as that task is the last. */
export function stagingProject(last: TaskFolder, fingerprint: string): string {
  return join(last.path, `rebuild-${fingerprint}`);
}

/** The staging projects of other rebuilds that got as far as a checkpoint. */
export async function otherStaging(staging: string): Promise<string[]> {
  const found: string[] = [];
  for (const name of await readdir(dirname(staging))) {
    if (!STAGING.test(name) || name === basename(staging)) continue;
    const other = join(dirname(staging), name);
    const begun = await readUnfinished(other);
    if ((await readHistory(other)) ?? (begun && hasCheckpoint(begun.folder))) found.push(other);
  }
  return found;
}

/** Puts the staged tasks in place of the project's own. The caller holds the trainer's lock. */
export async function adoptStaged(project: string, staging: string): Promise<void> {
  const history = (await readHistory(staging))!;
  // Once a task has moved out, no later rebuild may take up the rest.
  const emptied = join(layoutOf(project).learned, 'rebuild.tmp');
  await renameWhenFree(staging, emptied);
  for (const { folder } of history.tasks) {
    const staged = new TaskFolder(emptied, folder);
    await staged.makeProvisional();
    await renameWhenFree(staged.path, new TaskFolder(project, folder).path);
  }
  for (const { folder } of await openTasks(project)) await folder.makeProvisional();
  await writeHistory(project, history);
  await forgetFisher(project);
}
