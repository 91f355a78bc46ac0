// A rebuild learns its tasks in a project of their own, so that the real one changes in one step.
import { randomBytes } from 'node:crypto';
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { readHistory, writeHistory } from './history';
import { layoutOf } from './layout';
import { forgetFisher } from './next-task';
import { TaskFolder } from './task-folder';

/** An empty project inside this one. The next trainer removes whatever is left of it. */
export function stagingProject(project: string): string {
  return join(layoutOf(project).learned, `rebuild-${randomBytes(4).toString('hex')}`);
}

/** Puts the staged tasks in place of the project's own. The caller holds the trainer's lock. */
export async function adoptStaged(project: string, staging: string): Promise<void> {
  const history = (await readHistory(staging))!;
  for (const { folder } of history.tasks) {
    await rename(new TaskFolder(staging, folder).path, new TaskFolder(project, folder).path);
  }
  await writeHistory(project, history);
  await forgetFisher(project);
}
