import { existsSync } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '../errors';
import { readJson } from '../json-file';
import type { TaskSummary } from '../learning/task';
import { Lineage } from '../models/manifest';
import { replaceFile } from './atomic';
import { layoutOf } from './layout';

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
  if (!existsSync(path)) return undefined;
  const { version } = await readJson(path, z.object({ version: z.int() }), START_OVER);
  if (version > VERSION) {
    throw new InputError(`${path} was written by a newer Unified QG. Update to open it.`);
  }
  return readJson(path, History, START_OVER);
}

export function writeHistory(project: string, history: History): Promise<void> {
  const text = JSON.stringify({ version: VERSION, ...history }, null, 2);
  return replaceFile(historyPath(project), `${text}\n`);
}

export function removeHistory(project: string): Promise<void> {
  return rm(historyPath(project));
}

/** Changes whenever the tasks do. */
export async function historyStamp(project: string): Promise<string> {
  const stats = await stat(historyPath(project)).catch(() => undefined);
  return JSON.stringify([stats?.mtimeMs, stats?.size]);
}

function historyPath(project: string): string {
  return join(layoutOf(project).learned, 'tasks.json');
}
