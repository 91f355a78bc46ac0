// t5-small learns MCTest and then BoolQ, by plain fine-tuning and by STRIDER at three values of λ.
// λ is chosen on dev rows, and only the chosen run's test scores are printed.
// Usage: tsx bench/forgetting.ts FOLDER. Run it again with the same folder to go on after a stop.
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { evaluate } from '../server/learning/evaluation';
import { learnTask } from '../server/learning/learn-task';
import type { TaskSummary, TrainRequest } from '../server/learning/task';
import { learnedTasks } from '../server/project/learned';
import { silent } from '../server/reporter';
import { sample } from './data';

const LAMBDAS = [0.001, 0.01, 0.1];
const ROWS = { train: 300, dev: 60, test: 100 };
const SETTINGS = { model: 'google-t5/t5-small', epochs: 2, replaySize: 30, device: 'cpu' } as const;

const root = resolve(process.argv[2] ?? '.cache/forgetting');

/** Writes a task's three splits. They come from files, or ends of one, that share no passage. */
async function taskFiles(name: string, train: string, dev: string, test: string): Promise<string> {
  const folder = join(root, 'data', name);
  mkdirSync(folder, { recursive: true });
  const pool = await sample(train, Infinity);
  const devRows = dev === train ? pool.slice(-ROWS.dev) : await sample(dev, ROWS.dev);
  const held = new Set(devRows.map(({ passage }) => passage));
  const splits = {
    train: pool.filter(({ passage }) => !held.has(passage)).slice(0, ROWS.train),
    dev: devRows,
    test: await sample(test, ROWS.test),
  };
  for (const [split, rows] of Object.entries(splits)) {
    const lines = rows.map((row) => `${JSON.stringify({ ...row, split })}\n`);
    writeFileSync(join(folder, `${split}.jsonl`), lines.join(''));
  }
  return folder;
}

async function learn(
  run: string,
  after: string | undefined,
  request: Omit<TrainRequest, 'project'>,
): Promise<TaskSummary> {
  const project = join(root, run);
  if (after && !existsSync(project)) cpSync(join(root, after), project, { recursive: true });
  const done = (await learnedTasks(project)).find(({ name }) => name === request.name);
  return done ?? learnTask({ ...SETTINGS, ...request, project }, silent, () => undefined);
}

function report(label: string, { name, testLossBefore, scores }: TaskSummary): void {
  console.log(`${label} (${name}'s test loss was ${testLossBefore!.toFixed(3)} before)`);
  for (const { task, rows, loss, bleu4, rougeL } of scores) {
    const texts = `BLEU-4 ${bleu4!.toFixed(2)}, ROUGE-L ${rougeL!.toFixed(2)}`;
    console.log(`  ${task}, ${rows} rows: loss ${loss!.toFixed(3)}, ${texts}`);
  }
}

async function main(): Promise<void> {
  const mctest = await taskFiles(
    'mctest',
    'mctest/mc500.train.tsv',
    'mctest/mc160.dev.tsv',
    'mctest/mc500.dev.tsv',
  );
  const boolq = await taskFiles(
    'boolq',
    'boolq/train.jsonl',
    'boolq/train.jsonl',
    'boolq/test.jsonl',
  );
  report('after MCTest', await learn('first', undefined, { name: 'mctest', data: mctest }));

  const second = { name: 'boolq', data: boolq };
  report('finetune', await learn('finetune', 'first', { ...second, strategy: 'finetune' }));

  const runs = [];
  for (const lambda of LAMBDAS) {
    const summary = await learn(`strider-${lambda}`, 'first', { ...second, lambda });
    const project = join(root, `strider-${lambda}`);
    const [old] = await evaluate({ project, data: join(mctest, 'dev.jsonl'), beams: 1 }, silent);
    const losses = [old!.loss!, summary.devLoss!];
    const shown = losses.map((loss) => loss.toFixed(3)).join(' and ');
    console.log(
      `λ_ori ${lambda}, similarity ${summary.similarity.toFixed(3)}: dev losses ${shown}`,
    );
    runs.push({ lambda, summary, devLoss: losses[0]! + losses[1]! });
  }
  const best = runs.reduce((a, b) => (b.devLoss < a.devLoss ? b : a));
  report(`strider, λ_ori ${best.lambda}`, best.summary);
}

void main();
