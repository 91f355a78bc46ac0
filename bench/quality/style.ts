// Whether one click teaches a style: 50 FairytaleQA questions on tales that the starter never saw,
// scored on other such tales, and then 50 OpenBookQA ones. Measure the project's keep rate after.
// Usage: tsx bench/quality/style.ts PROJECT [MODEL [LEARNING_RATE]]. The same project goes on.
import { resolve } from 'node:path';
import { learnTask } from '../../server/learning/run/learn-task';
import { learnedTasks } from '../../server/project/tasks/learned';
import type { Example, Split } from '../../server/records/example';
import type { TaskSummary } from '../../server/records/task';
import { silent } from '../../server/system/reporter';
import { atLeast } from '../checks';
import { sample } from '../data';

const ROWS = { train: 50, test: 60 };

const MACHINE = { device: 'cpu', threads: 1 } as const;

const [folder = '.cache/style', model, rate] = process.argv.slice(2);
const project = resolve(folder);

/** One dev row keeps a dev split from being carved out of the fifty. */
function taskOf(train: Example[], held: Example[]): Example[] {
  const as = (split: Split, rows: Example[]): Example[] => rows.map((row) => ({ ...row, split }));
  return [
    ...as('train', train.slice(0, ROWS.train)),
    ...as('dev', held.slice(0, 1)),
    ...as('test', held.slice(1)),
  ];
}

async function learn(name: string, data: Example[]): Promise<TaskSummary> {
  const learningRate = rate === undefined ? undefined : Number(rate);
  const request = { project, model, name, data, learningRate, beams: 1, ...MACHINE };
  const summary =
    (await learnedTasks(project)).find((task) => task.name === name) ??
    (await learnTask(request, silent, (event) => {
      if (event.event === 'epoch') console.log(JSON.stringify(event));
    }));
  const losses = summary.scores.map(({ task, loss }) => `${task} ${loss!.toFixed(3)}`);
  console.log(`${name}: from ${summary.testLossBefore!.toFixed(3)} to ${losses.join(', ')}`);
  return summary;
}

async function main(): Promise<void> {
  const rows = await sample('fairytaleqa/questions/val', Infinity);
  const tales = [...new Set(rows.map(({ source }) => source!.file))].sort();
  const ofHalf = (half: number): Example[] =>
    rows.filter(({ source }) => tales.indexOf(source!.file) % 2 === half);
  const first = await learn('tales', taskOf(ofHalf(0), ofHalf(1).slice(0, ROWS.test + 1)));
  atLeast(10, '% less held-out loss', 100 * (1 - first.scores[0]!.loss! / first.testLossBefore!));
  // A given rate is on trial, and the first task judges it.
  if (rate !== undefined) return;

  const facts = await sample('openbookqa/train_complete.jsonl', ROWS.train + 21);
  await learn('facts', taskOf(facts, facts.slice(ROWS.train)));
}

void main();
