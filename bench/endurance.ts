// Whether memory stays flat, and a project's folder bounded. Exits with 1 if a bound is broken.
// Usage: tsx bench/endurance.ts generate|train|tasks [DEVICE]
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { rowsAbout, taskAbout } from '../harness/tasks';
import { randomPairs, writeTinyModel } from '../harness/tiny-model';
import { openBackend } from '../server/backends/devices';
import { collectGarbage } from '../server/backends/garbage';
import { weightBytes } from '../server/backends/ops';
import { QuestionWriter } from '../server/generation/question-writer';
import { openLearner } from '../server/learning/results/evaluation';
import { learnTask } from '../server/learning/run/learn-task';
import { openModel } from '../server/project/model/current-model';
import { MODELS_KEPT } from '../server/project/tasks/next-task';
import type { DeviceChoice, ModelOptions } from '../server/records/options';
import { Random } from '../server/system/random';
import { silent } from '../server/system/reporter';
import { trainStep } from '../server/training/loop';
import { atMost } from './checks';
import { temporaryFolder } from './python';

const [TIMES, WARM_UP, TASKS] = [500, 100, 30];
const MB = 1e6;

async function watchMemory(work: (time: number) => Promise<unknown>): Promise<void> {
  const resident: number[] = [];
  for (let time = 1; time <= TIMES; time++) {
    await work(time);
    if (time % WARM_UP > 0) continue;
    collectGarbage();
    resident.push(process.memoryUsage.rss() / MB);
  }
  console.log(`MB after each ${WARM_UP}: ${resident.map((each) => each.toFixed(0)).join(', ')}`);
  atMost(5, '% of growth after the first', 100 * (resident.at(-1)! / resident[0]! - 1));
}

async function generate(options: ModelOptions): Promise<void> {
  const writer = await QuestionWriter.open(options, silent);
  const written: string[] = [];
  await watchMemory(async (time) => {
    const rows = rowsAbout('bridge '.repeat(1 + (time % 37)), 1);
    for await (const { question } of writer.fromDataset(rows, {}, silent)) written.push(question);
  });
  await writer.close();
  console.log(`${written.length} questions were written and checked.`);
}

async function train(options: ModelOptions): Promise<void> {
  const learner = await openLearner(await openBackend(options), await openModel(options, silent));
  const settings = { learningRate: 1e-3, weightDecay: 0.01, maxNorm: 1 };
  const dropout = new Random(0);
  await watchMemory((time) => trainStep(learner, randomPairs(4, time), settings, 1, dropout));
  await learner.dispose();
}

async function tasks(options: ModelOptions): Promise<void> {
  const { project } = options;
  const quick = { ...options, epochs: 1, replaySize: 1, beams: 1, checkpointSeconds: 0 };
  const model = weightBytes((await openModel(options, silent)).network);
  let most = 0;
  for (let task = 1; task <= TASKS; task++) {
    const name = `task${task}`;
    await learnTask({ ...quick, name, data: taskAbout(name, 4, 1, 1) }, silent, () => undefined);
    const files = readdirSync(project, { recursive: true, encoding: 'utf8' });
    const bytes = files.reduce((sum, file) => sum + statSync(join(project, file)).size, 0);
    if (task % 10 === 0 || task === MODELS_KEPT)
      console.log(`${task}: ${(bytes / MB).toFixed(2)} MB`);
    most = Math.max(most, bytes);
  }
  atMost(
    MODELS_KEPT + 1,
    `the most disk use, in models of ${(model / MB).toFixed(2)} MB`,
    most / model,
  );
}

async function main(part = '', device = 'cpu'): Promise<void> {
  const run = new Map(Object.entries({ generate, train, tasks })).get(part);
  if (!run) throw new Error('Give a part: generate, train or tasks.');
  const model = await writeTinyModel(temporaryFolder(), 'flan', { d_model: 96, d_ff: 384 });
  await run({ project: temporaryFolder(), model, device: device as DeviceChoice });
}

void main(...process.argv.slice(2));
