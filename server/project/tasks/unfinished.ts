// A task that has been started and not yet learned. Its folder holds all that it takes to go on.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { Lineage, lineageOf } from '../../models/manifest';
import { STRATEGY_NAMES } from '../../records/strategies';
import { advice } from '../../system/advice';
import { replaceFile } from '../../system/atomic';
import { InputError } from '../../system/errors';
import { readVersioned } from '../../system/json-file';
import { hasCheckpoint } from '../../training/checkpoints';
import { layoutOf } from '../layout';
import { fromStoredBase, readHistory, TASK_FOLDER, toStoredBase } from './history';
import { TaskFolder } from './task-folder';

const VERSION = 2;

/** The part of a task's summary that is settled before its first step. */
const Facts = z.object({
  name: z.string(),
  dataset: z.string().optional(),
  strategy: z.enum(STRATEGY_NAMES),
  similarity: z.number(),
  lambda: z.number(),
  budget: z.object({ minutes: z.number(), available: z.int() }).optional(),
  dislikes: z
    .array(z.object({ kind: z.string(), decided: z.int(), rejected: z.int(), factor: z.number() }))
    .optional(),
  recipe: z.object({
    epochs: z.int().positive(),
    replaySize: z.int(),
    lambda: z.number().optional(),
    learningRate: z.number(),
    batchSize: z.int().positive(),
    beams: z.int().positive(),
    seed: z.number(),
  }),
});

const Stored = Lineage.extend({
  folder: z.string().regex(TASK_FOLDER),
  /** The folder of the task that it follows. */
  after: z.string().optional(),
  facts: Facts,
});

export interface Unfinished extends Lineage {
  folder: TaskFolder;
  facts: z.infer<typeof Facts>;
}

/** Nothing, once the task is learned or the project has changed under it. */
export async function readUnfinished(project: string): Promise<Unfinished | undefined> {
  const path = pathOf(project);
  if (!existsSync(path)) return undefined;
  const remedy = 'Restore the file, or delete it to give up the unfinished task.';
  const { after, folder, base, ...rest } = await readVersioned(path, VERSION, Stored, remedy);
  if (after !== (await lastFolder(project))) return undefined;
  return { ...rest, base: fromStoredBase(base, project), folder: new TaskFolder(project, folder) };
}

export async function writeUnfinished(
  project: string,
  { folder, facts, ...model }: Unfinished,
): Promise<void> {
  const lineage = { ...lineageOf(model), base: toStoredBase(model.base, project) };
  const stored = { ...lineage, folder: folder.name, after: await lastFolder(project), facts };
  const text = JSON.stringify({ version: VERSION, ...stored }, null, 2);
  const displaced = await readUnfinished(project);
  await replaceFile(pathOf(project), `${text}\n`);
  await displaced?.folder.remove();
}

export function forgetUnfinished(project: string): Promise<void> {
  return rm(pathOf(project), { force: true });
}

/** Other training would throw the unfinished task away. Before its first checkpoint, it may. */
export async function requireNothingUnfinished(project: string, givingUp?: string): Promise<void> {
  const unfinished = await readUnfinished(project);
  if (!unfinished || unfinished.facts.name === givingUp || !hasCheckpoint(unfinished.folder))
    return;
  throw new InputError(
    `"${unfinished.facts.name}" is half learned in ${project}. Go on with it by ` +
      `${advice({ terminal: '"uqg train --resume"', editor: 'Resume Training' })}, or roll it back to give it up.`,
  );
}

async function lastFolder(project: string): Promise<string | undefined> {
  return (await readHistory(project))?.tasks.at(-1)!.folder;
}

function pathOf(project: string): string {
  return join(layoutOf(project).learned, 'unfinished.json');
}
