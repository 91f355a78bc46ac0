// A change to a set is a small file of its own, which is never edited or removed. So git has
// nothing to merge, whoever changes what. docs/files.md describes the format.
import { randomUUID } from 'node:crypto';
import { mkdir, readdir } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import * as z from 'zod';
import { FORMATS } from '../../records/example';
import { replaceFile } from '../../system/atomic';
import { ExpectedError, hasCode, InputError, messageOf } from '../../system/errors';
import { readVersioned } from '../../system/json-file';
import { pathWithin, requireNoLinks } from '../../system/paths';
import { layoutOf, prepareProject } from '../layout';
import { emptySet, type QuestionSet, type Targets } from './sets-state';
import type { Review } from './state';

const VERSION = 1;
const REMEDY = 'Restore it from git, or delete it: it holds no question.';

const changeShape = z.object({
  at: z.iso.datetime({ offset: true }),
  set: z.string().min(1),
  /** `null` removes a format's target, and a format that is not named keeps its own. */
  targets: z.partialRecord(z.enum(FORMATS), z.int().positive().nullable()).optional(),
  folder: z.string().refine(staysInside, 'It leaves the project').optional(),
  /** A folder that is a source no more. */
  without: z.string().optional(),
  replaced: z.array(z.string()).optional(),
  /** All that was said of the set before is void. */
  removed: z.literal(true).optional(),
});
type Change = z.infer<typeof changeShape>;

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

/** Creates the set if it is new, and saves whatever in `change` is not so already. */
export async function changeSet(project: string, name: string, change: SetChange): Promise<void> {
  const earlier = await readChanges(project);
  const set = setsAfter(earlier).get(name);
  const news = newsIn(change, set ?? emptySet(name), project);
  if (set && Object.keys(news).length === 0) return;

  // A slow clock must not put this change before one that its author has seen.
  const time = Math.max(Date.now(), Date.parse(earlier.at(-1)?.at ?? '1970') + 1);
  const saved = { version: VERSION, at: new Date(time).toISOString(), set: name, ...news };
  if (!changeShape.safeParse(saved).success) {
    throw new InputError('A set needs a name, and each target must be a whole number above 0.');
  }
  const folder = folderOf(project);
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
  for (const { set: name, targets = {}, folder, without, replaced = [], removed } of changes) {
    const set = sets.get(name) ?? emptySet(name);
    const standing = Object.entries({ ...set.targets, ...targets }).filter(([, count]) => count);
    sets.set(name, {
      name,
      targets: Object.fromEntries(standing),
      folders: [...new Set(set.folders.concat(folder ?? []))].filter((each) => each !== without),
      replaced: set.replaced.concat(replaced),
    });
    if (removed) sets.delete(name);
  }
  return sets;
}

/** Oldest first, and in the same order in every clone. */
async function readChanges(project: string): Promise<Change[]> {
  await requireNoLinks(layoutOf(project).root);
  const names = await readdir(folderOf(project)).catch((error: unknown) => {
    if (hasCode(error, 'ENOENT')) return [];
    throw error;
  });
  const changes = [];
  for (const name of names.filter((each) => each.endsWith('.json')).sort()) {
    changes.push(await readVersioned(join(folderOf(project), name), VERSION, changeShape, REMEDY));
  }
  return changes.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

function staysInside(path: string): boolean {
  return !isAbsolute(path) && !path.split(/[\\/]/).includes('..');
}

function folderOf(project: string): string {
  return join(layoutOf(project).root, 'sets');
}
