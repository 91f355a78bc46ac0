import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Weights } from '../../backends/backend';
import type { Shapes } from '../../backends/ops';
import { type Lineage, lineageOf } from '../../models/manifest';
import { readHeader, safetensorsBytes } from '../../models/safetensors';
import { checkedWeights } from '../../models/weights';
import type { TaskSummary } from '../../records/task';
import { removeFrom, replaceFile } from '../../system/atomic';
import { InputError } from '../../system/errors';
import { layoutOf } from '../layout';
import { asOnlyTrainer } from '../lock';
import { readHistory, TASK_FOLDER, writeHistory } from './history';
import { openTasks } from './learned';
import { TaskFolder } from './task-folder';
import { forgetUnfinished, readUnfinished } from './unfinished';

/** Where every weight is trained, how many of the latest tasks keep theirs. */
export const MODELS_KEPT = 3;
/** Half-written files. A lock's draft may be a live process's. */
const LEFTOVER = /^(?!trainer\.lock).*\.tmp$/;
/** A rebuild's staging project. */
export const STAGING = /^rebuild-[0-9a-f]+$/;

/**
 * Runs a training job with the project to itself. What the job writes counts only once it calls
 * `commitTask`, so however it ends, the project holds the whole task or none of it.
 */
export function whileTraining<T>(project: string, task: string, job: () => Promise<T>): Promise<T> {
  return asOnlyTrainer(project, task, async () => {
    await tidy(project);
    try {
      return await job();
    } finally {
      // A failure here must not hide how the job ended. The next trainer meets it again.
      await tidy(project).catch(() => undefined);
    }
  });
}

export async function commitTask(
  project: string,
  model: Lineage,
  folder: TaskFolder,
  summary: TaskSummary,
): Promise<void> {
  const { tasks = [] } = (await readHistory(project)) ?? {};
  const task = { folder: folder.name, summary };
  await writeHistory(project, { ...lineageOf(model), tasks: [...tasks, task] });
  await forgetFisher(project);
}

export function forgetFisher(project: string): Promise<void> {
  return rm(fisherPath(project), { force: true });
}

/** A Fisher, with a hash of the model and the rows that it was taken with. */
export interface SavedFisher {
  fingerprint: string;
  fisher: Weights;
}

export async function readFisher(
  project: string,
  shapes: Shapes,
): Promise<SavedFisher | undefined> {
  const path = fisherPath(project);
  if (!existsSync(path)) return undefined;
  try {
    const { tensors, metadata } = await readHeader(path);
    return {
      fingerprint: metadata.fingerprint ?? '',
      fisher: checkedWeights(tensors, shapes, path),
    };
  } catch (error) {
    // It can always be computed again.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

export function writeFisher(
  project: string,
  shapes: Shapes,
  { fingerprint, fisher }: SavedFisher,
): Promise<void> {
  return replaceFile(fisherPath(project), safetensorsBytes(shapes, fisher, { fingerprint }));
}

function fisherPath(project: string): string {
  return join(layoutOf(project).learned, 'fisher.safetensors');
}

/** Removes what dead runs left and no resumed one needs, and the weights of old tasks. */
async function tidy(project: string): Promise<void> {
  const learned = (await openTasks(project)).map(({ folder }) => folder);
  const unfinished = (await readUnfinished(project))?.folder;
  if (!unfinished) await forgetUnfinished(project);
  const wanted = new Set([...learned, unfinished].map((folder) => folder?.name));
  // The history has every finished task, so any other folder is provisional.
  for (const name of await readdir(layoutOf(project).learned)) {
    if (TASK_FOLDER.test(name) && !wanted.has(name)) await new TaskFolder(project, name).remove();
  }
  await removeFrom(layoutOf(project).learned, (name) => LEFTOVER.test(name));
  if (unfinished) await removeFrom(unfinished.path, (name) => name.endsWith('.tmp'), true);
  for (const folder of learned) await rm(folder.progress, { recursive: true, force: true });
  for (const { path } of learned.slice(0, -1)) await removeFrom(path, (name) => STAGING.test(name));
  if ((await readHistory(project))?.tuning === 'adapter') return;
  // An import brings tasks with no weights, which must not push out those that have them.
  const models = learned.filter((folder) => existsSync(folder.model));
  for (const folder of models.slice(0, -MODELS_KEPT)) await folder.removeModel();
}
