// Which entries go to the logs that are committed, and how they name their sources.
import { realpathSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import type { Source } from '../../records/example';
import { InputError } from '../../system/errors';
import { pathWithin } from '../../system/paths';
import { staysOutOfGit } from '../git';
import { type Entry, subjectOf } from './entry';
import type { Ledger } from './ledger';
import type { Shelf } from './log';

export async function shelfFor(
  project: string,
  question: { local?: true; source?: Source },
): Promise<Shelf> {
  const { local, source } = question;
  const file = source && resolve(project, source.file);
  return (local ?? (file && (await staysOutOfGit(project, file)))) ? 'local' : 'shared';
}

/** An entry lies beside its question, unless it names a place on this machine. */
export function byShelf(entries: Entry[], ledger: Ledger): Map<Shelf, Entry[]> {
  const shelves = new Map<Shelf, Entry[]>();
  for (const entry of entries) {
    const leadsOut = entry.type === 'move' && isAbsolute(entry.file ?? '');
    const shelf = leadsOut ? 'local' : ledger.shelfOf(subjectOf(entry));
    if (!shelves.get(shelf)?.push(entry)) shelves.set(shelf, [entry]);
  }
  return shelves;
}

/** A source may have left git since its question was committed, and its new text must not follow. */
export async function requireShareable(
  project: string,
  ledger: Ledger,
  id: string,
  passage?: string,
): Promise<void> {
  const { local, record } = ledger.reviews.get(id)!;
  const isNew = (passage ?? record.passage) !== record.passage;
  if (!isNew || local || ledger.questions.get(id)!.shared) return;
  if ((await shelfFor(project, record)) === 'shared') return;
  throw new InputError(
    `This question is in the logs that you commit, and git does not have ${record.source!.file}. ` +
      'Leave its passage as it is, or generate a new question from that file.',
  );
}

/** A file in the project goes by its path from there. */
export function storedSource(project: string, source?: Source): Source | undefined {
  if (!source) return undefined;
  const file = resolve(project, source.file);
  const within = pathWithin(project, file) ?? pathWithin(realpathSync.native(project), file);
  return { ...source, file: within ?? file };
}
