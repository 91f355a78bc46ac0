import { homedir } from 'node:os';
import { join } from 'node:path';

/** A folder of this user's, for what belongs to no project and can be made again. */
export function cacheFolder(name: string): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'unified-qg', name);
}
