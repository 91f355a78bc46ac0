import { cp } from 'node:fs/promises';
import type { KeptRow } from '../learning/task';
import { readHistory, writeHistory } from './history';
import { whileTraining } from './next-task';
import { TaskFolder } from './task-folder';

/** Gives a new project another's learned tasks, with `keep` choosing their replay sets anew. */
export function forkProject(
  from: string,
  to: string,
  keep: (trainingRows: KeptRow[]) => KeptRow[],
): Promise<void> {
  return whileTraining(to, 'a copy', async () => {
    const history = (await readHistory(from))!;
    for (const { folder: name, summary } of history.tasks) {
      const folder = new TaskFolder(to, name);
      await cp(new TaskFolder(from, name).path, folder.path, { recursive: true });
      const kept = keep(await folder.readRows('train'));
      await folder.writeRows('replay', kept);
      summary.rows.kept = kept.length;
    }
    await writeHistory(to, history);
  });
}
