import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import type { Split } from '../records/example';
import { InputError } from '../system/errors';
import { LIMITS } from './limits';
import { splitInWords, splitNamed, splitsAmong } from './split-names';
import { unreadable } from './text';

export interface Found {
  file: string;
  split?: Split;
  /** Whether the author named this very file, not a folder above it. */
  named: boolean;
}

/** Hidden files, Office's lock files, a dataset's papers, and the bookmark of `generate -o`. */
const NOT_DATA = [
  /^(\.|~\$|__MACOSX$|node_modules$|dataset_infos?\.json$)|\.progress$/i,
  /^(readme|licen[cs]e|copying)(\.(md|markdown|txt|text|rst|html?|pdf|docx))?$/i,
];

const naturally = new Intl.Collator('en', { numeric: true });

/** The file at `path`, or those under it in the order of their names. */
export async function* filesAt(path: string): AsyncGenerator<Found> {
  const visited = new Set<string>();

  /** `split` is the place's own, or else that of the nearest folder that has one. */
  async function* visit(place: string, depth: number, split?: Split): AsyncGenerator<Found> {
    const refuse = (error: unknown): never => {
      throw unreadable(place, error);
    };
    const named = depth === 0;
    // A dangling link in a folder is told of when it is opened.
    const entry = await stat(place).catch((error: unknown) => (named ? refuse(error) : undefined));
    if (!entry || entry.isFile()) {
      yield { file: place, split: named ? await splitOfNamed(place) : split, named };
    } else if (entry.isDirectory()) {
      // A link may lead back to a folder that was already read.
      const real = await realpath(place).catch(refuse);
      if (visited.has(real)) return;
      visited.add(real);
      if (depth > LIMITS.nesting) {
        throw new InputError(
          `${place}: folders nest over ${LIMITS.nesting} deep. Name a lower one.`,
        );
      }
      const children = await dataIn(place).catch(refuse);
      // Inside a split's own folder, "train-stories" and "the-test" are only titles.
      const splits = splitsAmong(children, { words: split === undefined });
      const around = named ? splitNamed(basename(resolve(place))) : split;
      for (const child of children.sort(naturally.compare)) {
        // No name takes a file out of a held-out folder and into train.
        const own = splits.get(child);
        yield* visit(
          join(place, child),
          depth + 1,
          (own === 'train' ? (split ?? own) : own) ?? around,
        );
      }
    } else if (named) {
      throw new InputError(`${place}: it is a pipe or a device. Save it as a file first.`);
    }
  }

  yield* visit(path, 0);
}

async function dataIn(folder: string): Promise<string[]> {
  return (await readdir(folder)).filter((name) => !NOT_DATA.some((kind) => kind.test(name)));
}

/** A file has the same split whether it is named or its folder is. */
async function splitOfNamed(file: string): Promise<Split | undefined> {
  const name = basename(file);
  const beside = splitInWords(name) ? await dataIn(dirname(file)).catch(() => []) : [];
  return splitsAmong([name, ...beside], { words: true }).get(name);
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
