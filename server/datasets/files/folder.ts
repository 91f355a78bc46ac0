import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { InputError } from '../../errors';
import type { Split } from '../example';
import { LIMITS } from '../limits';
import { splitOfPlace } from '../splits';
import { unreadable } from './text';

export interface Found {
  file: string;
  split?: Split;
  /** Whether the author named this very file, not a folder above it. */
  named: boolean;
}

/** Hidden files, Office's lock files, a dataset's papers, and the bookmark of `generate -o`. */
const NOT_DATA =
  /^(\.|~\$|__MACOSX$|node_modules$|(readme|licen[cs]e|copying|dataset_infos?)(\.\w+)?$)|\.progress$/i;

const naturally = new Intl.Collator('en', { numeric: true });

/** The file at `path`, or those under it in the order of their names. */
export async function* filesAt(path: string): AsyncGenerator<Found> {
  const visited = new Set<string>();

  async function* visit(place: string, folders: string[]): AsyncGenerator<Found> {
    const refuse = (error: unknown): never => {
      throw unreadable(place, error);
    };
    const name = basename(resolve(place));
    const named = folders.length === 0;
    // A dangling link in a folder is told of when it is opened.
    const entry = await stat(place).catch((error: unknown) => (named ? refuse(error) : undefined));
    if (!entry || entry.isFile()) {
      yield { file: place, split: splitOfPlace(folders, name), named };
    } else if (entry.isDirectory()) {
      // A link may lead back to a folder that was already read.
      const real = await realpath(place).catch(refuse);
      if (visited.has(real)) return;
      visited.add(real);
      if (folders.length > LIMITS.nesting) {
        throw new InputError(
          `${place}: folders nest over ${LIMITS.nesting} deep. Name a lower one.`,
        );
      }
      const children = (await readdir(place).catch(refuse)).filter(
        (child) => !NOT_DATA.test(child),
      );
      for (const child of children.sort(naturally.compare)) {
        yield* visit(join(place, child), [...folders, name]);
      }
    } else if (named) {
      throw new InputError(`${place}: it is a pipe or a device. Save it as a file first.`);
    }
  }

  yield* visit(path, []);
}

/** A file's extension in lower case, seen through `.gz`. */
export function extensionOf(file: string): string {
  return /\.(\w+)$/.exec(file.toLowerCase().replace(/\.gz$/, ''))?.[1] ?? '';
}

/** The first of these files that exists, as it is or zipped. */
export async function firstExisting(...files: string[]): Promise<string | undefined> {
  for (const file of files.flatMap((name) => [name, `${name}.gz`])) {
    const entry = await stat(file).catch(() => undefined);
    if (entry?.isFile()) return file;
  }
  return undefined;
}
