// Chooses λ_ori. A model learns one task, and then a second at each value. The best value has the
// lowest sum of the two tasks' losses on dev rows. No dataset's test rows are read.
// Usage: tsx bench/quality/lambda.ts sweep|full|first-click FOLDER [λ …]. The same folder goes on after a stop.
import { cpSync, existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { learnTask } from '../../server/learning/run/learn-task';
import { learnedTasks } from '../../server/project/tasks/learned';
import type { Example, Split } from '../../server/records/example';
import type { TaskSummary } from '../../server/records/task';
import type { TrainRequest } from '../../server/records/training-requests';
import { silent } from '../../server/system/reporter';
import { sample } from '../data';

interface Trial {
  /** Two training files. Each lends its last passages as dev rows. */
  files: [first: string, second: string];
  rows: { train: number; scored: number };
  settings: Partial<TrainRequest>;
}

const SWEEP: Trial = {
  files: ['mctest/mc500.train.tsv', 'boolq/train.jsonl'],
  rows: { train: 200, scored: 100 },
  settings: { model: 'google-t5/t5-small', maxInputTokens: 192, epochs: 2, replaySize: 20 },
};
const TRIALS: Record<string, Trial> = {
  sweep: SWEEP,
  full: { ...SWEEP, settings: { ...SWEEP.settings, full: true } },
  'first-click': {
    files: ['openbookqa/train_complete.jsonl', 'boolq/train.jsonl'],
    rows: { train: 30, scored: 28 },
    settings: {},
  },
};

const [trialName = 'sweep', folder = '.cache/lambda', ...values] = process.argv.slice(2);
const { files, rows, settings } = TRIALS[trialName]!;

/** The rows to score on go in as the test split, and one more keeps a dev split from being carved. */
async function rowsOf(file: string): Promise<Example[]> {
  const pool = await sample(file, Infinity);
  const held = pool.slice(-rows.scored - 1);
  const passages = new Set(held.map(({ passage }) => passage));
  const train = pool.filter(({ passage }) => !passages.has(passage)).slice(0, rows.train);
  const as = (split: Split, some: Example[]): Example[] => some.map((row) => ({ ...row, split }));
  return [...as('train', train), ...as('dev', held.slice(0, 1)), ...as('test', held.slice(1))];
}

async function learn(project: string, file: string, lambda?: number): Promise<TaskSummary> {
  const done = (await learnedTasks(project)).find(({ name }) => name === file);
  const request = { ...settings, project, name: file, data: await rowsOf(file), lambda, beams: 1 };
  return done ?? learnTask({ ...request, device: 'cpu', threads: 1 }, silent, () => undefined);
}

function report(label: string, { similarity, scores }: TaskSummary): void {
  const losses = scores.map(({ loss }) => loss!);
  const sum = losses.reduce((a, b) => a + b);
  const shown = losses.map((loss) => loss.toFixed(3)).join(' + ');
  console.log(`${label}: ${shown} = ${sum.toFixed(3)}, similarity ${similarity.toFixed(3)}`);
}

async function main(): Promise<void> {
  const first = resolve(folder, trialName, 'first');
  report('after the first task', await learn(first, files[0]));
  for (const lambda of values.length > 0 ? values.map(Number) : [0, 0.01, 0.1, 1, 10]) {
    const project = join(first, '..', String(lambda));
    if (!existsSync(project)) cpSync(first, project, { recursive: true });
    report(`λ_ori ${lambda}`, await learn(project, files[1], lambda));
  }
}

void main();
