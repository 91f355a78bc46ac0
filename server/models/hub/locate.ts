import { existsSync, statSync } from 'node:fs';
import { requireDisk } from '../../system/capacity';
import { ExpectedError, InputError, isUnwritable, messageOf } from '../../system/errors';
import type { Reporter } from '../../system/reporter';
import { CONFIG_FILE } from '../weights';
import { ModelCache } from './cache';
import type { HubClient } from './client';
import { contentsOf, folderShelf } from './contents';
import { download } from './download';
import { resumableBytes } from './partial';
import { type DownloadPlan, planDownload } from './plan';
import { afterVariable, giveFolder } from './remedies';
import { absolute, hubCacheFolder, isOffline } from './settings';

export interface LocatedModel {
  /** The hub name, or the folder's absolute path. */
  name: string;
  folder: string;
  /** The hub commit. Absent for a folder. */
  revision?: string;
}

interface Wanted {
  /** False stops at the config and tokenizer: a few megabytes. */
  weights: boolean;
  /** A branch, tag or commit. Default: main. */
  revision?: string;
  signal?: AbortSignal;
}

const HUB_NAME = /^(\w[\w.-]*\/)?\w[\w.-]*$/;
const REVISION = /^\w[\w.+-]*(\/\w[\w.+-]*)*$/;

/** The folder that holds a model, after downloading whatever the cache lacks. */
export async function locateModel(
  nameOrFolder: string,
  options: Wanted & { reporter: Reporter },
): Promise<LocatedModel> {
  const found = await findOnThisMachine(nameOrFolder, options);
  if (found) return found;
  return withPlan(nameOrFolder, options, async (plan, hub, cache) => {
    await requireDisk(hubCacheFolder(), pendingBytes(plan, cache), `Downloading ${nameOrFolder}`);
    try {
      await carryOut(plan, hub, cache, options.reporter);
      await cache.rememberCommit(options.revision ?? 'main', plan.commit);
    } catch (error) {
      if (!isUnwritable(error)) throw error;
      throw new ExpectedError(
        `Cannot write to the model cache in ${hubCacheFolder()} (${messageOf(error)}). ` +
          `Make room there, or set HF_HUB_CACHE to a folder that you can write to.${afterVariable()}`,
      );
    }
    return { name: nameOrFolder, folder: cache.snapshot(plan.commit), revision: plan.commit };
  });
}

/** How much `locateModel` would download. Writes nothing, and asks the hub only if it must. */
export async function pendingDownloadBytes(nameOrFolder: string, wanted: Wanted): Promise<number> {
  if (await findOnThisMachine(nameOrFolder, wanted)) return 0;
  return withPlan(nameOrFolder, wanted, (plan, _hub, cache) => pendingBytes(plan, cache));
}

/** A model's config, from this machine or else from the hub. Writes nothing. */
export async function configText(nameOrFolder: string): Promise<string> {
  const found = await findOnThisMachine(nameOrFolder, { weights: false });
  if (found) return folderShelf(found.folder).read(CONFIG_FILE);
  return withPlan(nameOrFolder, { weights: false }, ({ commit, wanted }, hub, cache) => {
    const file = wanted.find(({ name }) => name === CONFIG_FILE);
    return file ? hub.text(file) : folderShelf(cache.snapshot(commit)).read(CONFIG_FILE);
  });
}

function pendingBytes({ wanted }: DownloadPlan, cache: ModelCache): number {
  return wanted
    .filter((file) => !cache.hasBlob(file))
    .reduce((sum, file) => sum + Math.max(0, file.size - resumableBytes(cache.blob(file))), 0);
}

/** A folder, or a hub model that is wholly cached. */
export async function findOnThisMachine(
  name: string,
  { weights, revision = 'main' }: Wanted,
): Promise<LocatedModel | undefined> {
  const path = absolute(name);
  if (name !== '' && existsSync(path)) {
    if (!statSync(path).isDirectory()) {
      throw new InputError(`${path} is a file. Give the folder that holds the model.`);
    }
    await contentsOf(path, folderShelf(path), weights);
    return { name: path, folder: path };
  }
  if (!HUB_NAME.test(name)) {
    throw new InputError(
      `There is no model folder at "${name}". Give a folder that exists, or a hub name such as ` +
        'google/flan-t5-base.',
    );
  }
  if (!REVISION.test(revision)) {
    throw new InputError(
      `"${revision}" is not a revision of ${name}. Give a branch, tag or commit.`,
    );
  }

  const cache = new ModelCache(name);
  const commit = cache.commitOf(revision);
  if (commit === undefined) return undefined;
  const folder = cache.snapshot(commit);
  try {
    await contentsOf(name, folderShelf(folder), weights);
    return { name, folder, revision: commit };
  } catch (error) {
    // What the snapshot lacks, the hub may have.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

async function withPlan<T>(
  name: string,
  { weights, revision = 'main', signal }: Wanted,
  use: (plan: DownloadPlan, hub: HubClient, cache: ModelCache) => T | Promise<T>,
): Promise<T> {
  if (isOffline()) {
    throw new ExpectedError(
      `${name} is not wholly in the cache at ${hubCacheFolder()}, and HF_HUB_OFFLINE forbids ` +
        `downloading it. Unset HF_HUB_OFFLINE once, or ${giveFolder()}.${afterVariable()}`,
    );
  }
  // A model in the cache needs no network code, which is slow to load.
  const { HubClient } = await import('./client');
  const hub = await HubClient.open(name, signal);
  const cache = new ModelCache(name);
  try {
    return await use(await planDownload(hub, cache, revision, weights), hub, cache);
  } finally {
    await hub.close();
  }
}

async function carryOut(
  { commit, wanted, absent }: DownloadPlan,
  hub: HubClient,
  cache: ModelCache,
  reporter: Reporter,
): Promise<void> {
  const total = wanted.reduce((sum, { size }) => sum + size, 0);
  let finished = 0;
  const report = (bytes: number): void => {
    const activity = `Downloading ${hub.model}`;
    reporter.progress({ activity, done: finished + bytes, total, unit: 'bytes' });
  };
  for (const name of absent) await cache.rememberAbsent(commit, name);
  for (const file of wanted) {
    if (!cache.hasBlob(file)) await download(hub, file, cache.blob(file), report);
    await cache.publish(file);
    report(file.size);
    finished += file.size;
  }
}
