import type { Example } from '../datasets/example';
import { InputError } from '../errors';
import type { ReplayRow, TaskSummary } from '../learning/task';
import { readHistory } from './history';
import { Reviews } from './reviews';
import type { Review } from './reviews-state';
import { type StoredRows, TaskFolder } from './task-folder';

export interface LearnedTask {
  summary: TaskSummary;
  folder: TaskFolder;
  /** Its stored rows, as the review logs have them now, whichever clone or process decided. */
  rows: <Kind extends keyof StoredRows>(kind: Kind) => Promise<StoredRows[Kind]>;
}

/** The project's tasks, in the order in which they were learned. */
export async function openTasks(project: string): Promise<LearnedTask[]> {
  const { tasks = [] } = (await readHistory(project)) ?? {};
  const logs = new Reviews(project);
  return tasks.map(({ summary, folder: name }) => {
    const folder = new TaskFolder(project, name);
    const rows = async <Kind extends keyof StoredRows>(kind: Kind): Promise<StoredRows[Kind]> => {
      const stored = await folder.readRows(kind);
      if ((await folder.readProvenance()).questions.length === 0) return stored;
      const reviews = new Map((await logs.list()).reviews.map((each) => [each.record.id, each]));
      return stored.flatMap((row) => asReviewed(row, reviews.get(row.id))) as StoredRows[Kind];
    };
    return { summary, folder, rows };
  });
}

/** A learned question follows its edits and leaves if it is rejected. A dispute changes nothing. */
function asReviewed(row: Example & { difficulty?: number }, review: Review | undefined): Example[] {
  if (!review || review.status === 'disputed') return [row];
  const { difficulty } = row;
  const score = difficulty !== undefined && { difficulty };
  return review.status === 'rejected' ? [] : [{ ...review.record, ...score }];
}

export async function learnedTasks(project: string): Promise<TaskSummary[]> {
  return (await openTasks(project)).map(({ summary }) => summary);
}

/** The replay set of one task, or of each in turn: hardest rows first. */
export async function replayRows(project: string, task?: string): Promise<ReplayRow[]> {
  const tasks = await openTasks(project);
  const wanted = tasks.filter(({ summary }) => task === undefined || summary.name === task);
  if (task !== undefined && wanted.length === 0) {
    const names = tasks.map(({ summary }) => `"${summary.name}"`).join(', ');
    throw new InputError(
      `${project} has no task named "${task}". ${names ? `It has ${names}.` : 'Train one first.'}`,
    );
  }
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
