import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { open, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from './errors';

/** In milliseconds, about ten seconds in all: a virus scanner may read a whole model. */
const PAUSES = [10, 20, 50, 100, 200, 500, 1000, 2000, 3000, 3000];

/**
 * Replaces a file so that a reader, or a crash, sees the old content or the new and never a mix.
 * The file keeps its permissions.
 */
export async function replaceFile(
  path: string,
  content: string | Uint8Array | AsyncIterable<Uint8Array>,
): Promise<void> {
  const draft = `${path}.${randomUUID()}.tmp`;
  const mode = (await stat(path).catch(() => undefined))?.mode;
  try {
    const file = await open(draft, 'wx', mode);
    try {
      // The umask has taken its bits off. A file system with no permissions may refuse this.
      if (mode !== undefined) await file.chmod(mode).catch(() => undefined);
      await writeFile(file, content);
      await file.sync();
    } finally {
      await file.close();
    }
    await renameWhenFree(draft, path);
    await syncFolder(dirname(path));
  } finally {
    await rm(draft, { force: true });
  }
}

/** Windows refuses a rename for as long as any program has either file open. */
export async function renameWhenFree(from: string, to: string): Promise<void> {
  for (const pause of process.platform === 'win32' ? PAUSES : []) {
    try {
      await rename(from, to);
      return;
    } catch (error) {
      if (!hasCode(error, 'EPERM', 'EACCES', 'EBUSY')) throw error;
      await sleep(pause);
    }
  }
  await rename(from, to);
}

/** Writes a file whose content never varies, unless it is there. */
export async function createFile(path: string, content: string): Promise<void> {
  if (!existsSync(path)) await replaceFile(path, content);
}

/** A new name survives a power cut only once its folder is flushed. Not every system can do that. */
export async function syncFolder(path: string): Promise<void> {
  if (process.platform === 'win32') return;
  const folder = await open(path, 'r');
  try {
    await folder.sync();
  } catch (error) {
    if (!hasCode(error, 'EINVAL', 'ENOTSUP')) throw error;
  } finally {
    await folder.close();
  }
}

/** Removes what a stopped job left in a folder. */
export async function removeFrom(
  folder: string,
  isLeftover: (name: string) => boolean,
  recursive = false,
): Promise<void> {
  const names = existsSync(folder) ? await readdir(folder, { recursive }) : [];
  for (const name of names.filter(isLeftover)) {
    await rm(join(folder, name), { recursive: true, maxRetries: 5 });
  }
}
