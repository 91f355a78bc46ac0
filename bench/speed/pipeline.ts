// What an author waits for: twelve questions on a document, three in each format.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { passagesOf } from '../../server/documents/passages';
import { QuestionWriter } from '../../server/generation/question-writer';
import { FORMATS } from '../../server/records/example';
import { silent } from '../../server/system/reporter';
import { atMost } from '../checks';
import { dataPath } from '../data';
import { temporaryFolder } from '../python';
import { spread } from './figures';
import { secondsOf, THREADS } from './jobs';

const COUNT = 12;
const WARM_UP = join(__dirname, '../../examples/canal.md');

export async function pipeline(): Promise<void> {
  console.log(`${COUNT} questions on a document`);
  const documents = readdirSync(dataPath('documents'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => dataPath(`documents/${name}`));
  const options = { project: temporaryFolder(), device: 'cpu', threads: THREADS } as const;
  const writer = await QuestionWriter.open(options, silent);
  await arrivals(writer, WARM_UP, 1);
  const runs: number[][] = [];
  for (const document of documents) runs.push(await arrivals(writer, document, COUNT));
  await writer.close();

  const [firsts, lasts] = [0, COUNT - 1].map((at) => runs.map((run) => run[at] ?? Infinity));
  atMost(2.5, `seconds to the first, warm, ${spread(firsts!)}`, Math.max(...firsts!));
  atMost(45, `seconds to the last, ${spread(lasts!)}`, Math.max(...lasts!));
  atMost(3, 'GB at the peak', process.resourceUsage().maxRSS * 1024e-9);

  const cold: number[] = [];
  for (const document of documents) cold.push(await secondsOf(() => firstFromColdStart(document)));
  console.log(`  seconds from starting uqg to the first: ${spread(cold)}`);
}

/** The seconds until each question came. */
async function arrivals(writer: QuestionWriter, file: string, count: number): Promise<number[]> {
  const start = performance.now();
  const passages = passagesOf(readFileSync(file, 'utf8'), { layout: 'markdown' });
  const questions = writer.fromProse({ passages, count, formats: [...FORMATS] }, silent);
  const seconds: number[] = [];
  while (!(await questions.next()).done) seconds.push((performance.now() - start) / 1000);
  return seconds;
}

async function firstFromColdStart(document: string): Promise<void> {
  const parameters = [join(__dirname, '../../dist/cli.js'), 'generate', document];
  const child = spawn(process.execPath, parameters, {
    cwd: temporaryFolder(),
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  await once(child.stdout, 'data');
  child.kill();
}
