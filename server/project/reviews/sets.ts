// A change to a set is a small file of its own, which is never edited or removed. So git has
// nothing to merge, whoever changes what. docs/files.md describes the format.
import { randomUUID } from 'node:crypto';
import { mkdir, readdir } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import * as z from 'zod';
import { FORMATS } from '../../records/example';
import { KEY_STYLES, LAYOUTS, MAPPABLE } from '../../records/read-options';
import { replaceFile } from '../../system/atomic';
import { ExpectedError, hasCode, InputError, messageOf } from '../../system/errors';
import { readVersioned } from '../../system/json-file';
import { pathWithin, requireNoLinks } from '../../system/paths';
import { layoutOf, prepareProject } from '../layout';
import { type Shelf, SHELVES } from './log';
import { emptySet, type QuestionSet, type Targets } from './sets-state';
import type { Review } from './state';

const VERSION = 1;
const REMEDY = 'Restore it from git, or delete it: it holds no question.';

const readChoices = z
  .object({
    layout: z.enum(LAYOUTS),
    map: z.partialRecord(z.enum(MAPPABLE), z.string()),
    encoding: z.string(),
    key: z.enum(KEY_STYLES),
    format: z.enum(FORMATS),
  })
  .partial()
  // A later release may have other layouts.
  .catch({});

const changeShape = z.object({
  at: z.iso.datetime({ offset: true }),
  set: z.string().min(1),
  /** `null` removes a format's target, and a format that is not named keeps its own. */
  targets: z.partialRecord(z.enum(FORMATS), z.int().positive().nullable()).optional(),
  folder: z.string().refine(staysInside, 'It leaves the project').optional(),
  /** A folder that is a source no more. */
  without: z.string().optional(),
  replaced: z.array(z.string()).optional(),
  watched: z
    .record(z.string(), z.object({ read: readChoices, passages: z.array(z.string()).optional() }))
    .optional(),
  /** All that was said of the set before is void. */
  removed: z.literal(true).optional(),
});
type Change = z.infer<typeof changeShape> & { shelf: Shelf };

export interface SetChange {
  /** All the set's targets, as they should now be. */
  targets?: Targets;
  /** An absolute path. One outside the project means nothing in another clone, and is not kept. */
  folder?: string;
  /** A folder as the set has it, from the project. */
  without?: string;
  /** Questions whose rejection leaves no gap. */
  replaced?: string[];
  removed?: true;
}

/** The sets that have been created or changed. The review logs may name others. */
export async function readSets(project: string): Promise<Map<string, QuestionSet>> {
  return setsAfter(await readChanges(project));
}

/** Every set, by name: those that were created, and those that only their questions name. */
export async function setsWith(project: string, reviews: Review[]): Promise<QuestionSet[]> {
  const sets = await readSets(project);
  return [...new Set([...sets.keys(), ...reviews.map(({ set }) => set)])]
    .sort(new Intl.Collator('en', { numeric: true }).compare)
    .map((name) => sets.get(name) ?? emptySet(name));
}

export function requireSet<Named extends { name: string }>(
  project: string,
  sets: Named[],
  name: string,
): Named {
  const set = sets.find((each) => each.name === name);
  if (set) return set;
  const others = sets.map((each) => `"${each.name}"`).join(', ');
  throw new InputError(`${project} has no set "${name}".${others && ` It has ${others}.`}`);
}

/** Creates the set if it is new, and saves whatever in `change` is not so already. */
export async function changeSet(project: string, name: string, change: SetChange): Promise<void> {
  const earlier = await readChanges(project);
  const set = setsAfter(earlier).get(name);
  const news = newsIn(change, set ?? emptySet(name), project);
  if (set && Object.keys(news).length === 0) return;
  await save(project, earlier, { set: name, ...news }, 'shared');
}

/** Each source's entry replaces its earlier one. */
export async function watchSources(
  project: string,
  name: string,
  news: QuestionSet['watched'],
): Promise<void> {
  for (const shelf of SHELVES) {
    if (Object.keys(news[shelf]).length === 0) continue;
    await save(project, await readChanges(project), { set: name, watched: news[shelf] }, shelf);
  }
}

async function save(
  project: string,
  earlier: Change[],
  news: Partial<Change>,
  shelf: Shelf,
): Promise<void> {
  // A slow clock must not put this change before one that its author has seen.
  const time = Math.max(Date.now(), Date.parse(earlier.at(-1)?.at ?? '1970') + 1);
  const saved = { version: VERSION, at: new Date(time).toISOString(), ...news };
  if (!changeShape.safeParse(saved).success) {
    throw new InputError('A set needs a name, and each target must be a whole number above 0.');
  }
  const folder = folderOf(project, shelf);
  try {
    await prepareProject(project);
    await mkdir(folder, { recursive: true });
    await replaceFile(join(folder, `${randomUUID()}.json`), `${JSON.stringify(saved)}\n`);
  } catch (error) {
    throw new ExpectedError(
      `The set was not saved in ${folder}: ${messageOf(error)}. Make that folder writable.`,
    );
  }
}

function newsIn(change: SetChange, set: QuestionSet, project: string): Partial<Change> {
  const { targets = set.targets, without, replaced = [], removed } = change;
  if (removed) return { removed };
  const moved = FORMATS.filter((format) => targets[format] !== set.targets[format]);
  const folder = change.folder && pathWithin(project, change.folder)?.replace(/^$/, '.');
  return {
    ...(moved.length > 0 && {
      targets: Object.fromEntries(moved.map((format) => [format, targets[format] ?? null])),
    }),
    ...(folder && !set.folders.includes(folder) && { folder }),
    ...(without !== undefined && { without }),
    ...(replaced.length > 0 && { replaced }),
  };
}

function setsAfter(changes: Change[]): Map<string, QuestionSet> {
  const sets = new Map<string, QuestionSet>();
  for (const change of changes) {
    const {
      set: name,
      targets = {},
      folder,
      without,
      replaced = [],
      watched,
      shelf,
      removed,
    } = change;
    const set = sets.get(name) ?? emptySet(name);
    const standing = Object.entries({ ...set.targets, ...targets }).filter(([, count]) => count);
    sets.set(name, {
      name,
      targets: Object.fromEntries(standing),
      folders: [...new Set(set.folders.concat(folder ?? []))].filter((each) => each !== without),
      replaced: set.replaced.concat(replaced),
      watched: { ...set.watched, [shelf]: { ...set.watched[shelf], ...watched } },
    });
    if (removed) sets.delete(name);
  }
  return sets;
}

/** Oldest first, and in the same order in every clone. */
async function readChanges(project: string): Promise<Change[]> {
  await requireNoLinks(layoutOf(project).root);
  const changes = [];
  for (const shelf of SHELVES) {
    const folder = folderOf(project, shelf);
    const names = await readdir(folder).catch((error: unknown) => {
      if (hasCode(error, 'ENOENT', 'ENOTDIR')) return [];
      throw error;
    });
    for (const name of names.filter((each) => each.endsWith('.json')).sort()) {
      changes.push({
        ...(await readVersioned(join(folder, name), VERSION, changeShape, REMEDY)),
        shelf,
      });
    }
  }
  return changes.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

function staysInside(path: string): boolean {
  return !isAbsolute(path) && !path.split(/[\\/]/).includes('..');
}

function folderOf(project: string, shelf: Shelf): string {
  const { root, local } = layoutOf(project);
  return join(shelf === 'shared' ? root : local, 'sets');
}
