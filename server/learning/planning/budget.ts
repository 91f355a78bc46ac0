import { Random } from '../../system/random';
import { FEWEST_DEV_ROWS, FEWEST_SCORED_ROWS } from '../../training/settings';
import { type CostModel, operationsOf } from './effort';
import { MOST_DRAFTED, type Syllabus } from './syllabus';
import type { TaskRows } from './task-data';
import type { TaskPlan } from './task-plan';

/** Epochs give way first, as new rows teach more than old ones seen again, but only down to this. */
const FEWEST_EPOCHS = 2;
/** A sampled task holds out one dev row and one test row for this many training rows. */
const ROWS_PER_HELD_OUT = 10;

/**
 * The rows and epochs with which a plan takes at most so many operations: fewer epochs, unless they
 * are `fixed`, and then a seeded sample of each split. One batch stays, whatever the budget.
 */
export function sizeToBudget(
  plan: TaskPlan,
  costs: CostModel,
  operations: number,
  { fixed }: { fixed: boolean },
): Pick<TaskPlan, 'rows' | 'settings'> {
  const { settings } = plan;
  const whole = costs.effort(plan);
  const affordable = Math.floor((operations - operationsOf(whole, 0)) / whole.epoch);
  const epochs = Math.min(settings.epochs, fixed ? Infinity : Math.max(affordable, FEWEST_EPOCHS));
  if (epochs <= affordable) return { rows: plan.rows, settings: { ...settings, epochs } };

  const random = new Random(settings.seed);
  const [train, dev, test] = [plan.rows.train, plan.rows.dev, plan.rows.test].map((rows) =>
    random.shuffled(rows),
  );
  const sample = (size: number): TaskRows => {
    const heldOut = Math.ceil(size / ROWS_PER_HELD_OUT);
    return {
      train: train!.slice(0, size),
      dev: dev!.slice(0, Math.max(heldOut, FEWEST_DEV_ROWS)),
      test: test!.slice(0, Math.max(heldOut, FEWEST_SCORED_ROWS)),
    };
  };
  // A sample's own syllabus is slow to make, and costs about what the same share of the whole does.
  const syllabusFor = (size: number): Syllabus => {
    const share = <Each>(all: Each[]): Each[] =>
      all.slice(0, Math.ceil((all.length * size) / Math.min(train!.length, MOST_DRAFTED)));
    const { own, replayed, rehearsal } = plan.syllabus;
    return { own: share(own), replayed, rehearsal: share(rehearsal) };
  };
  let [least, most] = [Math.min(settings.batchSize, train!.length), train!.length];
  while (least < most) {
    const size = Math.ceil((least + most) / 2);
    const sized = { ...plan, rows: sample(size), syllabus: syllabusFor(size) };
    const fits = operationsOf(costs.effort(sized), epochs) <= operations;
    if (fits) least = size;
    else most = size - 1;
  }
  return { rows: sample(least), settings: { ...settings, epochs } };
}
