import { existsSync } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import { isAbsolute, join, resolve } from 'node:path';
import { z } from 'zod';
import { readVersioned } from '../json-file';
import type { TaskSummary } from '../learning/task';
import { Lineage } from '../models/manifest';
import { replaceFile } from './atomic';
import { layoutOf } from './layout';
import { pathWithin, requireNoLinks } from './links';

const VERSION = 1;
export const TASK_FOLDER = /^task-\d+-[0-9a-f]{8}$/;
export const START_OVER = 'Restore the file, or delete its "learned" folder to train afresh.';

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
  const path = historyPath(project);
  await requireNoLinks(layoutOf(project).root);
  if (!existsSync(path)) return undefined;
  const history = await readVersioned(path, VERSION, History, START_OVER);
  return { ...history, base: fromStoredBase(history.base, project) };
}

export function writeHistory(project: string, history: History): Promise<void> {
  const stored = { version: VERSION, ...history, base: toStoredBase(history.base, project) };
  return replaceFile(historyPath(project), `${JSON.stringify(stored, null, 2)}\n`);
}

/** A model folder inside the project is stored by its path from there, so that both can move. */
export function toStoredBase(base: Lineage['base'], project: string): Lineage['base'] {
  const path = isAbsolute(base.name) ? pathWithin(project, base.name) : undefined;
  return path === undefined ? base : { ...base, name: `./${path}` };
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
  return JSON.stringify([stats?.mtimeMs, stats?.size]);
}

function historyPath(project: string): string {
  return join(layoutOf(project).learned, 'tasks.json');
}
