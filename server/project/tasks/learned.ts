import { passageKey, type Uses } from '../../datasets/splits';
import { type Example, type Split, SPLITS } from '../../records/example';
import type { KeptRow, ReplayMark, ReplayRow, TaskSummary } from '../../records/task';
import { InputError } from '../../system/errors';
import { Reviews } from '../reviews/reviews';
import type { Review } from '../reviews/state';
import { readHistory } from './history';
import { type Provenance, type StoredRows, TaskFolder } from './task-folder';

export interface LearnedTask {
  summary: TaskSummary;
  folder: TaskFolder;
  /** Its stored rows, `asReviewed`. The replay set has the pinned rows, and not the excluded. */
  rows: <Kind extends keyof StoredRows>(kind: Kind) => Promise<StoredRows[Kind]>;
  /** Some of its rows as the review logs have them now, whichever clone or process decided. */
  asReviewed: <Row extends Example>(rows: Row[]) => Promise<Row[]>;
}

/** The project's tasks, in the order in which they were learned. */
export async function openTasks(
  project: string,
  logs = new Reviews(project),
): Promise<LearnedTask[]> {
  const { tasks = [] } = (await readHistory(project)) ?? {};
  return tasks.map(({ summary, folder: name }) => {
    const folder = new TaskFolder(project, name);
    const asReviewed = async <Row extends Example>(stored: Row[]): Promise<Row[]> => {
      if ((await folder.readProvenance()).questions.length === 0) return stored;
      const reviews = new Map((await logs.list()).reviews.map((each) => [each.record.id, each]));
      const dropped = await logs.dropped();
      const standing = stored.filter(({ id }) => !dropped.has(id));
      return standing.map((row) => following(row, reviews.get(row.id))) as Row[];
    };
    const rows = async <Kind extends keyof StoredRows>(kind: Kind): Promise<StoredRows[Kind]> => {
      const stored = kind === 'replay' ? await replaySetOf(folder) : await folder.readRows(kind);
      return (await asReviewed<Example>(stored)) as StoredRows[Kind];
    };
    return { summary, folder, rows, asReviewed };
  });
}

async function replaySetOf(folder: TaskFolder): Promise<KeptRow[]> {
  const marks = await folder.readRows('marks');
  const marked = new Set(marks.map(({ id }) => id));
  const unmarked = (await folder.readRows('replay')).filter(({ id }) => !marked.has(id));
  const pinned = marks.filter(({ mark }) => mark === 'pinned');
  return [...unmarked, ...pinned].sort((a, b) => b.difficulty - a.difficulty);
}

/** A learned question follows its edits. A dispute changes nothing. */
function following(
  row: Example & { difficulty?: number; mark?: ReplayMark },
  review: Review | undefined,
): Example {
  if (!review || review.status === 'disputed') return row;
  const { difficulty, mark } = row;
  const notes = { ...(difficulty !== undefined && { difficulty }), ...(mark && { mark }) };
  return { ...review.record, ...notes };
}

export function findTask(
  tasks: readonly LearnedTask[],
  name: string,
  project: string,
): LearnedTask {
  const task = tasks.find(({ summary }) => summary.name === name);
  if (task) return task;
  const names = tasks.map(({ summary }) => `"${summary.name}"`).join(', ');
  throw new InputError(
    `${project} has no task named "${name}". ${names ? `It has ${names}.` : 'Train one first.'}`,
  );
}

export async function learnedTasks(project: string): Promise<TaskSummary[]> {
  return (await openTasks(project)).map(({ summary }) => summary);
}

/** The replay set of one task, or of each in turn: hardest rows first. */
export async function replayRows(project: string, task?: string): Promise<ReplayRow[]> {
  const tasks = await openTasks(project);
  const wanted = task === undefined ? tasks : [findTask(tasks, task, project)];
  const sets = wanted.map(async ({ summary, rows }) =>
    (await rows('replay')).map((row) => ({ ...row, task: summary.name })),
  );
  return (await Promise.all(sets)).flat();
}

/** What the tasks did with each passage. The first that met it has settled that. */
export async function usesOf(tasks: readonly LearnedTask[]): Promise<Uses> {
  return usesIn(await provenancesOf(tasks));
}

/** The uses that an export in splits must keep to. Those of questions include their own marks. */
export async function usesForExport(
  project: string,
  { ofQuestions }: { ofQuestions: boolean },
): Promise<Uses> {
  const uses = await usesOf(await openTasks(project));
  return ofQuestions ? withMarked(uses, (await new Reviews(project).list()).reviews) : uses;
}

function provenancesOf(tasks: readonly LearnedTask[]): Promise<Provenance[]> {
  return Promise.all(tasks.map(({ folder }) => folder.readProvenance()));
}

function usesIn(provenances: readonly Provenance[]): Uses {
  const uses = new Map<string, Split>();
  for (const { passages } of provenances) {
    for (const split of SPLITS) {
      for (const key of passages[split]) if (!uses.has(key)) uses.set(key, split);
    }
  }
  return uses;
}

/** Adds the passages on which a question of any set is marked dev or test. */
function withMarked(uses: Uses, reviews: readonly Review[]): Uses {
  const marked = reviews.map(({ record }) => record).filter(isMarked);
  return new Map([...marked.map((row) => [passageKey(row), row.split!] as const), ...uses]);
}

function isMarked({ split = 'train' }: Example): boolean {
  return split !== 'train';
}

/** The accepted questions that no task has taken, of one set or of all. */
export async function unlearnedQuestions(
  project: string,
  set?: string,
  logs = new Reviews(project),
): Promise<Record<'waiting' | 'heldOut', Review[]>> {
  const provenances = await provenancesOf(await openTasks(project));
  const taken = new Set(provenances.flatMap(({ questions }) => questions));
  const { reviews } = await logs.list();
  const uses = withMarked(usesIn(provenances), reviews);
  const isHeldOut = (row: Example): boolean =>
    isMarked(row) || (uses.size > 0 && (uses.get(passageKey(row)) ?? 'train') !== 'train');
  const found = { waiting: [] as Review[], heldOut: [] as Review[] };
  for (const review of reviews) {
    const { status, record } = review;
    if (status !== 'accepted' || (set ?? review.set) !== review.set || taken.has(record.id))
      continue;
    found[isHeldOut(record) ? 'heldOut' : 'waiting'].push(review);
  }
  return found;
}

/**
 * The rows of a task of accepted questions. There must be one to train on. Those that their dataset
 * marked dev or test come along, to score it.
 */
export async function questionsToLearn(
  project: string,
  set?: string,
  logs = new Reviews(project),
): Promise<Example[]> {
  const { waiting, heldOut } = await unlearnedQuestions(project, set, logs);
  const marked = heldOut.filter(({ record }) => isMarked(record));
  if (waiting.length > 0) return [...waiting, ...marked].map(({ record }) => record);
  const place = set === undefined ? project : `the set "${set}" of ${project}`;
  const held =
    heldOut.length > 0 ? ` Held out for scoring, and never trained on: ${heldOut.length}.` : '';
  throw new InputError(
    `No accepted question is waiting to be learned in ${place}.${held} Accept some first.`,
  );
}

/** In a clone that has learned no task, how many questions other clones accepted. */
export async function inheritedQuestions(
  project: string,
  logs = new Reviews(project),
): Promise<number> {
  return (await readHistory(project)) ? 0 : logs.acceptedElsewhere();
}
