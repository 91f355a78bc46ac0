// Git carries symbolic links, so a project from elsewhere could use one to lead us out of its folder.
import { lstat, readdir, realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep, win32 } from 'node:path';
import { hasCode, InputError } from './errors';

/** A path from `folder` with `/` between its parts, if it lies inside. Links are not followed. */
export function pathWithin(folder: string, path: string): string | undefined {
  const from = relative(folder, path);
  const parts = from.split(sep);
  return isAbsolute(from) || parts[0] === '..' ? undefined : parts.join('/');
}

/** A path that tells nothing of any machine: the one from the project, or else the name alone. */
export function portablePath(path: string, project: string): string {
  // Windows' rules take in the paths of the other systems, and a record may come from any.
  const climbs = path.split(/[\\/]/).includes('..');
  if (!win32.isAbsolute(path) && !climbs) return path;
  const within = isAbsolute(path) || climbs ? pathWithin(project, resolve(path)) : undefined;
  return within ?? win32.basename(path);
}

/** Where a path leads once every link is followed, whether or not its last parts are there yet. */
export async function realPlace(path: string): Promise<string> {
  const whole = resolve(path);
  const above = dirname(whole);
  return realpath(whole).catch(async () =>
    above === whole ? whole : join(await realPlace(above), basename(whole)),
  );
}

/** Whether `path` is there, and is still inside `folder` once every link is followed. */
export async function isReallyWithin(folder: string, path: string): Promise<boolean> {
  const real = await realpath(path).catch(() => undefined);
  return real !== undefined && pathWithin(await realpath(folder), real) !== undefined;
}

/** Refuses a folder that is a link, or has one anywhere in it. */
export async function requireNoLinks(folder: string): Promise<void> {
  try {
    const stats = await lstat(folder);
    if (stats.isSymbolicLink()) {
      throw new InputError(
        `${folder} is a symbolic link, which could lead out of the project. Nothing was ` +
          'changed. Replace it with what it points to, or delete it.',
      );
    }
    const entries = stats.isDirectory() ? await readdir(folder, { withFileTypes: true }) : [];
    for (const entry of entries)
      if (!entry.isFile()) await requireNoLinks(join(folder, entry.name));
  } catch (error) {
    // It may not be there yet, or a trainer has just tidied it away.
    if (!hasCode(error, 'ENOENT', 'ENOTDIR')) throw error;
  }
}
