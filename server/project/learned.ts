import type { Example } from '../datasets/example';
import { InputError } from '../errors';
import type { KeptRow, ReplayMark, ReplayRow, TaskSummary } from '../learning/task';
import { readHistory } from './history';
import { Reviews } from './reviews';
import type { Review } from './reviews-state';
import { type StoredRows, TaskFolder } from './task-folder';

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
      return stored.flatMap((row) => following(row, reviews.get(row.id))) as Row[];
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

/** A learned question follows its edits and leaves if it is rejected. A dispute changes nothing. */
function following(
  row: Example & { difficulty?: number; mark?: ReplayMark },
  review: Review | undefined,
): Example[] {
  if (!review || review.status === 'disputed') return [row];
  const { difficulty, mark } = row;
  const notes = { ...(difficulty !== undefined && { difficulty }), ...(mark && { mark }) };
  return review.status === 'rejected' ? [] : [{ ...review.record, ...notes }];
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

/** The ids of the reviewed questions that have been part of a task. */
export async function learnedIds(project: string): Promise<Set<string>> {
  const provenances = (await openTasks(project)).map(({ folder }) => folder.readProvenance());
  return new Set((await Promise.all(provenances)).flatMap(({ questions }) => questions));
}

/** The accepted questions that no task has learned, of one set or of all. There must be some. */
export async function questionsToLearn(
  project: string,
  set?: string,
  logs = new Reviews(project),
): Promise<Example[]> {
  const learned = await learnedIds(project);
  const waiting = (await logs.accepted(set)).filter(({ id }) => !learned.has(id));
  if (waiting.length > 0) return waiting;
  const place = set === undefined ? project : `the set "${set}" of ${project}`;
  throw new InputError(
    `No accepted question is waiting to be learned in ${place}. Accept some first.`,
  );
}

/** In a clone that has learned no task, how many questions other clones accepted. */
export async function inheritedQuestions(
  project: string,
  logs = new Reviews(project),
): Promise<number> {
  return (await readHistory(project)) ? 0 : logs.acceptedElsewhere();
}
