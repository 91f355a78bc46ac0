// A rebuild learns its tasks in a project of their own, so that the real one changes in one step.
import { readdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { readHistory, writeHistory } from './history';
import { layoutOf } from './layout';
import { forgetFisher, STAGING } from './next-task';
import { TaskFolder } from './task-folder';

/** It lies in the last task's folder, and outlives a stop for as long as that task is the last. */
export function stagingProject(last: TaskFolder, fingerprint: string): string {
  return join(last.path, `rebuild-${fingerprint}`);
}

/** Removes what other rebuilds left. Returns whether there was any. */
export async function clearOtherStaging(staging: string): Promise<boolean> {
  const names = await readdir(dirname(staging));
  const others = names.filter((name) => STAGING.test(name) && name !== basename(staging));
  for (const name of others) await rm(join(dirname(staging), name), { recursive: true });
  return others.length > 0;
}

/** Puts the staged tasks in place of the project's own. The caller holds the trainer's lock. */
export async function adoptStaged(project: string, staging: string): Promise<void> {
  const history = (await readHistory(staging))!;
  // Once a task has moved out, no later rebuild may take up the rest.
  const emptied = join(layoutOf(project).learned, 'rebuild.tmp');
  await rename(staging, emptied);
  for (const { folder } of history.tasks) {
    await rename(new TaskFolder(emptied, folder).path, new TaskFolder(project, folder).path);
  }
  await writeHistory(project, history);
  await forgetFisher(project);
}
