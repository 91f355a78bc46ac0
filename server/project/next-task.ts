import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Weights } from '../backends/backend';
import type { Shapes } from '../backends/ops';
import { ExpectedError, hasCode, InputError, messageOf } from '../errors';
import type { TaskSummary } from '../learning/task';
import { checkedWeights } from '../models/checkpoint';
import type { Lineage } from '../models/manifest';
import { readHeader, safetensorsBytes } from '../models/safetensors';
import { replaceFile } from './atomic';
import { readHistory, TASK_FOLDER, writeHistory } from './history';
import { layoutOf } from './layout';
import { openTasks } from './learned';
import { asOnlyTrainer } from './lock';
import type { TaskFolder } from './task-folder';

/** How many of the latest tasks keep their weights. */
export const MODELS_KEPT = 3;
/** A Fisher that was half written, and a rebuild's staging project. */
const LEFTOVER = /^(fisher\..*\.tmp|rebuild-[0-9a-f]{8})$/;

/**
 * Runs a training job with the project to itself. What the job writes counts only once it calls
 * `commitTask`, so however it ends, the project holds the whole task or none of it.
 */
export async function whileTraining<T>(
  project: string,
  task: string,
  job: () => Promise<T>,
): Promise<T> {
  try {
    return await asOnlyTrainer(project, task, async () => {
      await tidy(project);
      try {
        return await job();
      } finally {
        await tidy(project);
      }
    });
  } catch (error) {
    if (!hasCode(error, 'ENOSPC', 'EDQUOT', 'EACCES', 'EPERM', 'EROFS', 'ENOTDIR')) throw error;
    throw new ExpectedError(
      `Cannot write to the project in ${project} (${messageOf(error)}). Its last model is ` +
        'unchanged. Make room there, or choose a folder that you can write to.',
    );
  }
}

export async function commitTask(
  project: string,
  { base, preset, encoding }: Lineage,
  folder: TaskFolder,
  summary: TaskSummary,
): Promise<void> {
  const { tasks = [] } = (await readHistory(project)) ?? {};
  const task = { folder: folder.name, summary };
  await writeHistory(project, { base, preset, encoding, tasks: [...tasks, task] });
  await forgetFisher(project);
}

export function forgetFisher(project: string): Promise<void> {
  return rm(fisherPath(project), { force: true });
}

/** The Fisher that an unfinished run left, if it was taken with the same model and rows. */
export async function readFisher(
  project: string,
  shapes: Shapes,
  fingerprint: string,
): Promise<Weights | undefined> {
  const path = fisherPath(project);
  if (!existsSync(path)) return undefined;
  try {
    const { tensors, metadata } = await readHeader(path);
    return metadata.fingerprint === fingerprint ? checkedWeights(tensors, shapes, path) : undefined;
  } catch (error) {
    // It can always be computed again.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

export function writeFisher(
  project: string,
  shapes: Shapes,
  fingerprint: string,
  fisher: Weights,
): Promise<void> {
  return replaceFile(fisherPath(project), safetensorsBytes(shapes, fisher, { fingerprint }));
}

function fisherPath(project: string): string {
  return join(layoutOf(project).learned, 'fisher.safetensors');
}

/** Removes what unfinished runs left, and the weights of old tasks. */
async function tidy(project: string): Promise<void> {
  const tasks = await openTasks(project);
  const { learned } = layoutOf(project);
  for (const name of await readdir(learned)) {
    const orphan = TASK_FOLDER.test(name) && !tasks.some(({ folder }) => folder.name === name);
    if (orphan || LEFTOVER.test(name)) await rm(join(learned, name), { recursive: true });
  }
  for (const { folder } of tasks.slice(0, -MODELS_KEPT)) await folder.removeModel();
}
