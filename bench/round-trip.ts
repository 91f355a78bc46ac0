// How well the check tells a question's own answer from another of its passage, and the reader's
// accuracy on yes and on no. Exits with 1 if a bound is broken.
// Usage: tsx bench/round-trip.ts thresholds|test|yes-no [THREADS]
import { passes } from '../server/answering/check';
import type { Answered } from '../server/answering/reader';
import { Readers } from '../server/answering/readers';
import { agrees, checkOf } from '../server/answering/round-trip';
import { Terminal } from '../server/cli/terminal';
import type { Example } from '../server/datasets/example';
import { isExactMatch } from '../server/metrics/answers';
import { progressOf } from '../server/reporter';
import { atLeast, atMost } from './checks';
import { sample } from './data';
import { temporaryFolder } from './python';

const [action = '', threads] = process.argv.slice(2);

async function answer(rows: Example[]): Promise<Answered[]> {
  const readers = await Readers.open({
    project: temporaryFolder(),
    threads: Number(threads) || undefined,
  });
  const answered = [];
  for await (const row of readers.stream(rows, progressOf(new Terminal({})))) answered.push(row);
  await readers.close();
  return answered;
}

const percent = (rows: Answered[], holds: (row: Answered) => boolean): number =>
  (100 * rows.filter(holds).length) / rows.length;

/**
 * Questions with their own answer, and with another question's from the same passage. A generated
 * question has one answer, so these do too. The reader never sees it, so one reading serves both.
 */
async function pairs(file: string, count: number): Promise<Record<'gold' | 'swapped', Answered[]>> {
  const all = await sample(file, Infinity);
  const otherFor = (row: Example): Example | undefined =>
    all.find(
      ({ passage, answer }) => passage === row.passage && !isExactMatch(answer!, row.answer!),
    );
  const rows = await answer(all.filter(otherFor).slice(0, count));
  const gold = rows.map((row) => ({ ...row, answers: undefined }));
  return { gold, swapped: gold.map((row) => ({ ...row, answer: otherFor(row)!.answer })) };
}

async function thresholds(): Promise<void> {
  const { gold, swapped } = await pairs('squad/train.json', 120);
  for (const threshold of [0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1]) {
    const [own, other] = [gold, swapped].map((rows) =>
      percent(rows, (row) => agrees(row, threshold)).toFixed(1),
    );
    console.log(`F1 of ${threshold}: ${own!}% of gold and ${other!}% of swapped questions agree`);
  }
}

async function test(): Promise<void> {
  const { gold, swapped } = await pairs('squad/test.json', 200);
  const passed = (row: Answered): boolean => passes(checkOf(row));
  atLeast(75, `% of ${gold.length} gold questions pass`, percent(gold, passed));
  atMost(15, `% of ${swapped.length} swapped questions pass`, percent(swapped, passed));
}

async function yesNo(): Promise<void> {
  const answered = await answer(await sample('boolq/test.jsonl', Infinity));
  for (const label of ['yes', 'no']) {
    const rows = answered.filter((row) => row.answer === label);
    console.log(
      `${label}: ${percent(rows, (row) => agrees(row)).toFixed(1)}% of ${rows.length} rows`,
    );
  }
}

const run = new Map(Object.entries({ thresholds, test, 'yes-no': yesNo })).get(action);
if (!run) throw new Error('Give an action: thresholds, test or yes-no.');
void run();
