// What a set remembers of its sources: how each is read, and which passages it had. Only hashes of
// paths and passages are kept, and those of a file that git does not have stay in this clone.
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { readSets, watchSources } from '../../project/reviews/sets';
import type { QuestionSet, Watched } from '../../project/reviews/sets-state';
import { shelfFor, storedSource } from '../../project/reviews/shelves';
import type { Dataset } from '../../records/read-options';
import type { Spot } from './spots';

/** A file or a folder as it was read. Absent `passages`: it was not read to its end. */
export type Sighting = Dataset & Pick<Watched, 'passages'>;

export function keyOf(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 8);
}

/** A dataset's rows that have their answers are no passages to find questions in. */
export function sightingOf(source: Dataset, spots: Spot[]): Sighting {
  const open = spots.filter(({ row }) => !row?.answer);
  return { ...source, passages: [...new Set(open.map(({ text }) => keyOf(text)))] };
}

export function watchedIn(project: string, set: QuestionSet, path: string): Watched | undefined {
  const key = pathKey(project, path);
  return set.watched.local[key] ?? set.watched.shared[key];
}

/**
 * Saves what is news of these sources. Without `afresh`, a source keeps the passages that it had when
 * it was first read, so that those which came since stay new until the set is updated.
 */
export async function remember(
  project: string,
  name: string,
  sightings: Sighting[],
  { afresh = false } = {},
): Promise<void> {
  const set = (await readSets(project)).get(name);
  const news: QuestionSet['watched'] = { shared: {}, local: {} };
  for (const { path, read, passages } of sightings) {
    const old = set && watchedIn(project, set, path);
    const kept = afresh ? passages : (old?.passages ?? passages);
    const { layout, map, encoding, key, format } = read ?? old?.read ?? {};
    const choices = { layout, map, encoding, key, format };
    const watched = JSON.parse(JSON.stringify({ read: choices, passages: kept })) as Watched;
    if (isDeepStrictEqual(watched, old)) continue;
    news[await shelfFor(project, { source: { file: path } })][pathKey(project, path)] = watched;
  }
  await watchSources(project, name, news);
}

function pathKey(project: string, path: string): string {
  return keyOf(storedSource(project, { file: path })!.file);
}
