import { createHash } from 'node:crypto';
import { encodeQuietly, type Encoder } from '../encoding/rows';
import { readTask } from '../learning/planning/task-data';
import { type Example, SPLITS } from '../records/example';
import { InputError } from '../system/errors';
import { Random } from '../system/random';
import type { Reporter } from '../system/reporter';
import { FEWEST_SCORED_ROWS } from '../training/settings';
import { type ExperimentPlan, requireNoFaults } from './plan';

/** A task with the rows that the plan takes of it, each marked with its split. */
export interface SampledTask {
  name: string;
  rows: Example[];
}

export async function sampleTasks(
  path: string,
  plan: ExperimentPlan,
  encoder: Encoder,
  reporter: Reporter,
): Promise<SampledTask[]> {
  const tasks: SampledTask[] = [];
  const faults: string[] = [];
  for (const [index, { name, format, ...files }] of plan.tasks.entries()) {
    try {
      const splits = await readTask({ ...files, read: { format } }, [], reporter);
      const rows = SPLITS.flatMap((split) =>
        new Random(0)
          .shuffled(splits[split])
          .slice(0, plan.rows?.[split])
          .map((row) => ({ ...row, split })),
      );
      const test = rows.filter(({ split }) => split === 'test');
      const { length } = encodeQuietly(test, encoder);
      if (length < FEWEST_SCORED_ROWS) {
        throw new InputError(
          `"${name}" has ${length} test rows, and BLEU needs ${FEWEST_SCORED_ROWS}. Give it more.`,
        );
      }
      tasks.push({ name, rows });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      faults.push(`tasks.${index}: ${error.message}`);
    }
  }
  requireNoFaults(path, faults);
  return tasks;
}

/** The same on every machine for the same settings and rows, whichever strategies and seeds run. */
export function fingerprintOf(
  plan: ExperimentPlan,
  tasks: readonly SampledTask[],
  starter = '',
): string {
  const aside = { $schema: null, tasks: null, strategies: null, seeds: null };
  const settings = Object.entries({ ...plan, ...aside }).sort(([a], [b]) => (a < b ? -1 : 1));
  const hash = createHash('sha256').update(JSON.stringify(settings)).update(starter);
  for (const { name, rows } of tasks) {
    for (const { split, format, passage, answer, distractors, question } of rows) {
      hash.update(JSON.stringify([name, split, format, passage, answer, distractors, question]));
    }
  }
  return hash.digest('hex').slice(0, 16);
}
