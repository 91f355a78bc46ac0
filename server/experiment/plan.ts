import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import * as z from 'zod';
import { FORMATS } from '../records/example';
import { PRESETS } from '../records/options';
import { STRATEGY_NAMES } from '../records/strategies';
import { advice } from '../system/advice';
import { InputError } from '../system/errors';
import { readJson } from '../system/json-file';
import { FEWEST_SCORED_ROWS } from '../training/settings';

const REMEDY = 'experiments/plan.schema.json describes a plan.';
const FILES = ['data', 'dev', 'test'] as const;

const count = (description: string, least = 1): z.ZodOptional<z.ZodInt> =>
  z.int().min(least).optional().describe(description);
const distinct = (values: unknown[]): boolean => new Set(values).size === values.length;

const Task = z.strictObject({
  name: z.string().regex(/^\S(.*\S)?$/, 'Give a name, on one line'),
  data: z.string().describe("The dataset's file or folder."),
  dev: z.string().optional().describe("Dev rows, in place of the dataset's own."),
  test: z.string().optional().describe("Test rows, in place of the dataset's own."),
  format: z.enum(FORMATS).optional().describe("Every row's format. Default: inferred."),
});

export const ExperimentPlan = z.strictObject({
  $schema: z.string().optional(),
  model: z.string().optional().describe("A hub name or a folder. Default: the preset's."),
  preset: z.enum(PRESETS).optional(),
  starter: z
    .boolean()
    .optional()
    .describe('Whether runs begin as a new project does, with the starter and Focus. Default: no.'),
  adapter: z
    .boolean()
    .optional()
    .describe('Whether runs train an adapter, as a new project does. Default: every weight.'),
  tasks: z
    .array(Task)
    .min(2)
    .refine((tasks) => distinct(tasks.map(({ name }) => name)), 'Give each task its own name')
    .describe('In the order in which they are learned.'),
  rows: z
    .strictObject({
      train: count('Default: all.'),
      dev: count('Default: all.'),
      test: count('Default: all.', FEWEST_SCORED_ROWS),
    })
    .optional()
    .describe('The most rows of each task. The same random sample serves every run.'),
  strategies: z.array(z.enum(STRATEGY_NAMES)).min(1).refine(distinct, 'Name each strategy once'),
  seeds: z.array(z.int().min(0)).min(1).refine(distinct, 'Name each seed once').default([0]),
  maxInputTokens: count('Passages are cut to fit. Default: 512.', 32),
  epochs: count('The most for each task.'),
  replaySize: count('The rows kept of each task.'),
  lambda: z
    .number()
    .min(0)
    .optional()
    .describe('The weight of the EWC penalty, before similarity.'),
  learningRate: z.number().positive().optional(),
  batchSize: count('Rows in a step.'),
  beams: z.int().min(1).max(32).optional().describe('For scoring. 1 is greedy.'),
});
export type ExperimentPlan = z.infer<typeof ExperimentPlan>;

export const planSchema = (): object =>
  z.toJSONSchema(ExperimentPlan, { io: 'input', target: 'draft-7' });

/** Reads a plan, with its datasets' paths resolved. One error names all that is wrong with it. */
export async function readPlan(path: string, dataFolder = dirname(path)): Promise<ExperimentPlan> {
  const given = await readJson(path, z.looseObject({ tasks: z.unknown().optional() }), REMEDY);
  const parsed = ExperimentPlan.safeParse(given);
  const faults = (parsed.error?.issues ?? []).map(
    ({ path: at, message }) => `${at.join('.') || 'the plan'}: ${message}`,
  );
  const tasks = z.array(z.record(z.string(), z.unknown()).catch({})).catch([]).parse(given.tasks);
  for (const [index, task] of tasks.entries()) {
    for (const key of FILES) {
      const file = typeof task[key] === 'string' && resolve(dataFolder, task[key]);
      if (!file || existsSync(file)) continue;
      faults.push(
        `tasks.${index}.${key}: ${file} is missing. Mend the path${advice({ terminal: ', or give --data', editor: '' })}`,
      );
    }
  }
  requireNoFaults(path, faults);

  const plan = parsed.data!;
  for (const task of plan.tasks) {
    for (const key of FILES) if (task[key]) task[key] = resolve(dataFolder, task[key]);
  }
  return plan;
}

export function requireNoFaults(path: string, faults: readonly string[]): void {
  if (faults.length === 0) return;
  const list = faults.map((fault) => `  ${fault}\n`).join('');
  throw new InputError(`${path} cannot be run, and nothing was trained.\n${list}${REMEDY}`);
}
