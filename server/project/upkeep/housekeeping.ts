// Renaming and deleting sets, and moving, sharing and forgetting sources.
import { join, resolve } from 'node:path';
import { InputError } from '../../system/errors';
import { pathWithin } from '../../system/paths';
import type { Reviews } from '../reviews/reviews';
import { changeSet, readSets, requireSet, setsWith, watchSources } from '../reviews/sets';
import type { Review } from '../reviews/state';
import { type Erased, eraseQuestions } from './erasure';

/** The project, its logs, and the name to save with what is done to them. */
export interface Keeper {
  project: string;
  logs: Reviews;
  by: string;
}

export async function renameSet(keeper: Keeper, from: string, to: string): Promise<void> {
  const { project, logs, by } = keeper;
  if ((await setNames(keeper, from)).includes(to)) {
    throw new InputError(`${project} has a set "${to}" already. Choose another name.`);
  }
  const { targets, folders = [], replaced, watched } = (await readSets(project)).get(from) ?? {};
  await changeSet(project, to, { targets, replaced });
  if (watched) await watchSources(project, to, watched);
  for (const folder of folders) await changeSet(project, to, { folder: join(project, folder) });
  await logs.move(({ set }) => (set === from ? { set: to } : undefined), by);
  await changeSet(project, from, { removed: true });
}

export async function deleteSet(keeper: Keeper, name: string): Promise<Erased> {
  await setNames(keeper, name);
  const erased = await erase(keeper, ({ set }) => set === name);
  await changeSet(keeper.project, name, { removed: true });
  return erased;
}

/** Deletes the questions from a file or a folder. With no path, it deletes those that have no source. */
export async function forgetSource(keeper: Keeper, path?: string): Promise<Erased> {
  const { project, logs } = keeper;
  const isChosen = isFrom(project, path);
  if (!(await logs.list()).reviews.some(isChosen)) {
    throw new InputError(`${project} has no question from ${path ?? 'an unknown source'}.`);
  }
  const erased = await erase(keeper, isChosen);
  if (path !== undefined) await moveFolders(project, path);
  return erased;
}

/** Lets git have the questions from a source that it does not have. Returns how many. */
export function shareSource({ project, logs, by }: Keeper, path?: string): Promise<number> {
  return logs.share(isFrom(project, path), by);
}

/** Follows a file or a folder to its new place. Returns how many questions came from it. */
export async function moveSource(keeper: Keeper, from: string, to: string): Promise<number> {
  const { project, logs, by } = keeper;
  const moved = await logs.move(({ record: { source } }) => {
    const rest = source && pathWithin(from, resolve(project, source.file));
    return rest === undefined ? undefined : { file: join(to, rest) };
  }, by);
  await moveFolders(project, from, to);
  return moved.length;
}

async function moveFolders(project: string, from: string, to?: string): Promise<void> {
  for (const { name, folders } of (await readSets(project)).values()) {
    for (const without of folders) {
      const rest = pathWithin(from, join(project, without));
      if (rest !== undefined)
        await changeSet(project, name, { without, folder: to && join(to, rest) });
    }
  }
}

function isFrom(project: string, path?: string): (review: Review) => boolean {
  return ({ record: { source } }) =>
    path === undefined || !source
      ? path === undefined && !source
      : pathWithin(path, resolve(project, source.file)) !== undefined;
}

async function erase(
  { project, logs, by }: Keeper,
  chosen: (review: Review) => boolean,
): Promise<Erased> {
  const ids = (await logs.list()).reviews.filter(chosen).map(({ record }) => record.id);
  return eraseQuestions(project, logs, ids, by);
}

/** Returns the names of all the sets, of which `name` must be one. */
async function setNames({ project, logs }: Keeper, name: string): Promise<string[]> {
  const sets = await setsWith(project, (await logs.list()).reviews);
  requireSet(project, sets, name);
  return sets.map((set) => set.name);
}
