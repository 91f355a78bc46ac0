import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { open, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { hasCode } from '../errors';

/** Replaces a file so that a reader, or a crash, sees the old content or the new and never a mix. */
export async function replaceFile(
  path: string,
  content: string | Uint8Array | AsyncIterable<Uint8Array>,
): Promise<void> {
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    const file = await open(draft, 'wx');
    try {
      await writeFile(file, content);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(draft, path);
    await syncFolder(dirname(path));
  } finally {
    await rm(draft, { force: true });
  }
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
  for (const name of names.filter(isLeftover)) await rm(join(folder, name), { recursive: true });
}
