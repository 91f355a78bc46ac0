import { existsSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { isAbsolute, join, resolve } from 'node:path';
import * as z from 'zod';
import { Lineage } from '../../models/manifest';
import type { TaskSummary } from '../../records/task';
import { replaceFile } from '../../system/atomic';
import { InputError } from '../../system/errors';
import { readVersioned } from '../../system/json-file';
import { pathWithin, portablePath, requireNoLinks } from '../../system/paths';
import { layoutOf } from '../layout';

const VERSION = 2;
export const TASK_FOLDER = /^task-\d+-[0-9a-f]{8}$/;
/** A task folder that has this inside may be deleted whenever no index names it. No other may. */
export const PROVISIONAL = 'progress';
const INDEX = 'tasks.json';
const REMEDY = "Restore the file, or delete it: the last task's folder has a copy.";

const History = Lineage.extend({
  tasks: z
    .array(
      z.object({
        folder: z.string().regex(TASK_FOLDER),
        summary: z
          .looseObject({ name: z.string() })
          .transform((it) => it as unknown as TaskSummary),
      }),
    )
    .min(1),
});

/** The tasks that a project has learned, in order. Replacing this file is what commits a task. */
export type History = z.infer<typeof History>;

/** Nothing, before the first task. */
export async function readHistory(project: string): Promise<History | undefined> {
  await requireNoLinks(layoutOf(project).root);
  const history = await wholeHistory(project);
  return history && { ...history, base: fromStoredBase(history.base, project) };
}

/** An index that is missing, or older than the task folders, gives way to the last task's copy. */
async function wholeHistory(project: string): Promise<History | undefined> {
  const { learned } = layoutOf(project);
  const before = await historyStamp(project);
  const index = await readIndex(learned);
  const finished = await finishedTasks(learned);
  const lackedBy = (history?: History): string[] =>
    finished.filter((name) => !history?.tasks.some(({ folder }) => folder === name));
  const unnamed = lackedBy(index);
  if (unnamed.length === 0) return index;
  // A trainer has committed between the two readings.
  if (before !== (await historyStamp(project))) return wholeHistory(project);

  for (const name of finished) {
    const copy = await readIndex(join(learned, name));
    const isWhole = copy?.tasks.every(({ folder }) => existsSync(join(learned, folder)));
    if (isWhole && lackedBy(copy).length === 0) return copy;
  }
  throw new InputError(
    `${join(learned, INDEX)} ${index ? 'does not name' : 'is missing, and nothing else names'} the ` +
      `learned ${unnamed.join(', ')} beside it. Nothing was changed. Restore the latest ${INDEX}, ` +
      'or move those folders away to go on without them.',
  );
}

async function readIndex(folder: string): Promise<History | undefined> {
  const path = join(folder, INDEX);
  return existsSync(path) ? readVersioned(path, VERSION, History, REMEDY) : undefined;
}

/** The task folders that hold a learned task, whatever the index says. */
async function finishedTasks(learned: string): Promise<string[]> {
  const has = (task: string, file: string): boolean => existsSync(join(learned, task, file));
  return (existsSync(learned) ? await readdir(learned) : []).filter(
    (name) => TASK_FOLDER.test(name) && !has(name, PROVISIONAL) && has(name, 'provenance.json'),
  );
}

export async function writeHistory(project: string, history: History): Promise<void> {
  const { learned } = layoutOf(project);
  const stored = { version: VERSION, ...history, base: toStoredBase(history.base, project) };
  const text = `${JSON.stringify(stored, null, 2)}\n`;
  const copies = history.tasks.map(({ folder }) => join(learned, folder, INDEX));
  await replaceFile(copies.pop()!, text);
  await replaceFile(historyPath(project), text);
  for (const copy of copies) await rm(copy, { force: true });
}

/** A model folder inside the project is stored by its path from there, so that both can move. */
export function toStoredBase(base: Lineage['base'], project: string): Lineage['base'] {
  const path = isAbsolute(base.name) ? pathWithin(project, base.name) : undefined;
  return path === undefined ? base : { ...base, name: `./${path}` };
}

/** For a file that leaves this machine. A model folder from elsewhere keeps only its name. */
export function portableBase(base: Lineage['base'], project: string): Lineage['base'] {
  return isAbsolute(base.name) ? { ...base, name: `./${portablePath(base.name, project)}` } : base;
}

export function fromStoredBase(base: Lineage['base'], project: string): Lineage['base'] {
  return base.name.startsWith('./') ? { ...base, name: resolve(project, base.name) } : base;
}

export function removeHistory(project: string): Promise<void> {
  return rm(historyPath(project), { force: true });
}

/** Changes whenever the tasks do. */
export async function historyStamp(project: string): Promise<string> {
  const stats = await stat(historyPath(project)).catch(() => undefined);
  return JSON.stringify([stats?.ino, stats?.mtimeMs, stats?.size]);
}

function historyPath(project: string): string {
  return join(layoutOf(project).learned, INDEX);
}
