import { baseModelOf } from '../project/model/current-model';
import { type KeepRate, keepRatesOf } from '../project/reviews/keep-rates';
import type { Reviews } from '../project/reviews/reviews';
import { inheritedQuestions, openTasks, unlearnedQuestions } from '../project/tasks/learned';
import { canRollBack } from '../project/tasks/rollback';
import { readUnfinished } from '../project/tasks/unfinished';
import type { TaskSummary } from '../records/task';
import { hasCheckpoint, resumingPoint } from '../training/checkpoints';

export interface TaskEntry extends TaskSummary {
  /** The replay set as the next task would find it. */
  replay: { rows: number; pinned: number; excluded: number };
  /** Whether the weights from before it are still there. */
  canRollBack: boolean;
}

export interface ProjectOverview {
  /** The base model, once a task has fixed it. */
  model?: string;
  tasks: TaskEntry[];
  /** The accepted questions that are not yet learned: in all, and in each set that has any. */
  waiting: number;
  sets: { name: string; waiting: number }[];
  /** Those that no task took or will take, as their passages are held out. */
  heldOut: number;
  /** In a clone that has learned no task: the questions that other clones accepted. */
  inherited: number;
  keepRates: KeepRate[];
  /** A task that was started and is not learned. It may be running. */
  unfinished?: { name: string; hasCheckpoint: boolean; resumesFrom: string };
}

export async function overviewOf(project: string, reviews: Reviews): Promise<ProjectOverview> {
  const tasks = await openTasks(project, reviews);
  const entries = tasks.map(async ({ summary, rows }, index) => {
    const marks = await rows('marks');
    const pinned = marks.filter(({ mark }) => mark === 'pinned').length;
    const replay = { rows: (await rows('replay')).length, pinned, excluded: marks.length - pinned };
    return { ...summary, replay, canRollBack: canRollBack(tasks, index) };
  });
  const [{ waiting, heldOut }, ...listed] = await Promise.all([
    unlearnedQuestions(project, undefined, reviews),
    ...entries,
  ]);
  const sets = new Map<string, number>();
  for (const { set } of waiting) sets.set(set, (sets.get(set) ?? 0) + 1);
  const begun = await readUnfinished(project);
  return {
    model: await baseModelOf(project),
    tasks: listed,
    waiting: waiting.length,
    sets: [...sets].map(([name, count]) => ({ name, waiting: count })),
    heldOut: heldOut.length,
    inherited: await inheritedQuestions(project, reviews),
    keepRates: keepRatesOf((await reviews.list()).reviews),
    unfinished: begun && {
      name: begun.facts.name,
      hasCheckpoint: hasCheckpoint(begun.folder),
      resumesFrom: await resumingPoint(begun.folder),
    },
  };
}
