import type { ModelCache } from './cache';
import type { HubClient, HubFile, Lookup } from './client';
import { contentsOf, folderShelf, type Shelf } from './contents';

/** What the cache needs before it holds a model. */
export interface DownloadPlan {
  commit: string;
  wanted: HubFile[];
  /** Files that the hub says this commit does not have. */
  absent: string[];
}

/** Asks the hub about whatever the cache does not know. Writes nothing. */
export async function planDownload(
  hub: HubClient,
  cache: ModelCache,
  revision: string,
  weights: boolean,
): Promise<DownloadPlan> {
  // A cached branch keeps its commit, so that weights match the config fetched before them.
  const commit = cache.commitOf(revision) ?? (await hub.commitOf(revision));
  const local = folderShelf(cache.snapshot(commit));
  const lookups = new Map<string, Lookup>();
  const onHub = (name: string): HubFile | undefined => {
    const lookup = lookups.get(name);
    return typeof lookup === 'object' ? lookup : undefined;
  };
  const shelf: Shelf = {
    async has(name) {
      if (await local.has(name)) return true;
      if (cache.isAbsent(commit, name)) return false;
      lookups.set(name, await hub.lookUp(name, commit));
      return onHub(name) !== undefined;
    },
    read(name) {
      const file = onHub(name);
      return file ? hub.text(file) : local.read(name);
    },
  };
  const names = await contentsOf(hub.model, shelf, weights);
  return {
    commit,
    wanted: names.flatMap((name) => onHub(name) ?? []),
    absent: [...lookups.keys()].filter((name) => lookups.get(name) === 'absent'),
  };
}
