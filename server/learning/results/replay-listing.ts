// A task's training rows by difficulty, for the author who decides which of them are replayed.
import { findTask, type LearnedTask, openTasks } from '../../project/tasks/learned';
import type { KeptRow, ReplayMark } from '../../records/task';
import { InputError } from '../../system/errors';

const BINS = 30;

export type ReplayGroup = 'replayed' | ReplayMark | 'all';

export interface ListedRow extends KeptRow {
  /** From 1, the hardest, among all the task's training rows. */
  rank: number;
  replayed: boolean;
  mark?: ReplayMark;
}

export interface ReplayRange {
  group: ReplayGroup;
  start: number;
  count: number;
}

export interface ReplayListing {
  counts: Record<ReplayGroup, number>;
  /** Equal stretches of difficulty, from 0 to `hardest`. */
  bins: { rows: number; replayed: number }[];
  hardest: number;
  median: number;
  /** The rows of the range, and how many the group lists. */
  rows: ListedRow[];
  total: number;
}

/** Holds one task's training rows, which may be many, between requests. */
export class ReplayLister {
  private held?: { path: string; rows: KeptRow[] };

  async list(project: string, name: string, range: ReplayRange): Promise<ReplayListing> {
    const task = findTask(await openTasks(project), name, project);
    const replayed = new Set((await task.rows('replay')).map(({ id }) => id));
    const marks = new Map((await task.rows('marks')).map(({ id, mark }) => [id, mark]));
    const all = (await this.rowsOf(task)).map((row, index): ListedRow => {
      return { ...row, rank: index + 1, replayed: replayed.has(row.id), mark: marks.get(row.id) };
    });
    const groups = {
      // An excluded row keeps its place, so that the list does not shift under the author.
      replayed: all.filter((row) => row.replayed || row.mark === 'excluded'),
      pinned: all.filter(({ mark }) => mark === 'pinned'),
      excluded: all.filter(({ mark }) => mark === 'excluded'),
      all,
    };
    const hardest = all[0]?.difficulty ?? 0;
    const bins = Array.from({ length: BINS }, () => ({ rows: 0, replayed: 0 }));
    for (const row of all) {
      const bin = bins[Math.min(Math.floor((BINS * row.difficulty) / (hardest || 1)), BINS - 1)]!;
      bin.rows++;
      bin.replayed += Number(row.replayed);
    }
    const sizes = Object.entries(groups).map(([group, rows]) => [group, rows.length]);
    return {
      counts: {
        ...(Object.fromEntries(sizes) as ReplayListing['counts']),
        replayed: replayed.size,
      },
      total: groups[range.group].length,
      bins,
      hardest,
      median: all[Math.floor(all.length / 2)]?.difficulty ?? 0,
      rows: groups[range.group].slice(range.start, range.start + range.count),
    };
  }

  /** Pins or excludes a training row. With no mark, its difficulty decides again. */
  async mark(project: string, name: string, id: string, mark?: ReplayMark): Promise<void> {
    const task = findTask(await openTasks(project), name, project);
    const row = (await this.rowsOf(task)).find((each) => each.id === id);
    if (!row) throw new InputError(`"${name}" has no training row with the id "${id}".`);
    const others = (await task.folder.readRows('marks')).filter((each) => each.id !== id);
    await task.folder.writeRows('marks', mark ? [...others, { ...row, mark }] : others);
  }

  async toggle(project: string, name: string, id: string, mark: ReplayMark): Promise<void> {
    const marks = await findTask(await openTasks(project), name, project).folder.readRows('marks');
    const has = marks.some((row) => row.id === id && row.mark === mark);
    await this.mark(project, name, id, has ? undefined : mark);
  }

  private async rowsOf(task: LearnedTask): Promise<KeptRow[]> {
    const { path } = task.folder;
    if (this.held?.path !== path) this.held = { path, rows: await task.folder.readRows('train') };
    return task.asReviewed(this.held.rows);
  }
}
