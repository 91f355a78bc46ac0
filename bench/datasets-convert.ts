// The time and peak memory of `uqg convert` on 26,000 and 260,000 rows, in each streamed layout.
// Usage: npx tsx bench/datasets-convert.ts
import { spawnSync } from 'node:child_process';
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { buildProduct, ROOT } from '../scripts/bundles';
import { writeDataset } from '../server/datasets/write';
import { outputLayoutOf } from '../server/records/output-layouts';
import type { Example } from '../server/records/example';
import { Random } from '../server/system/random';
import { temporaryFolder } from './python';

const CLI = join(ROOT, 'dist/cli.js');
const SIZES = [26_000, 260_000];
const CONVERSIONS = [
  ['jsonl', 'jsonl'],
  ['json', 'jsonl'],
  ['csv', 'jsonl'],
  ['gift', 'jsonl'],
  ['jsonl', 'csv'],
] as const;

const WORDS = 'the mill river stone wheel grain turned under autumn flood café and of'.split(' ');
const REPORT_PEAK = `data:text/javascript,process.on('exit', () => console.log(process.resourceUsage().maxRSS))`;

/** Rows of SQuAD's size: a passage of 130 words, and a question of 10. */
function* rows(count: number): Generator<Example> {
  const random = new Random(1);
  const words = (length: number): string =>
    Array.from({ length }, () => WORDS[random.below(WORDS.length)]).join(' ');
  for (let at = 0; at < count; at++) {
    const [before, answer] = [words(65), `lot ${at}`];
    yield {
      id: `question-number-${at}`,
      format: 'extractive',
      passage: `${before} ${answer}, ${words(63)}.`,
      answer,
      answerStart: before.length + 1,
      distractors: [],
      question: `${words(10)}?`,
    };
  }
}

function measure(input: string, output: string, count: number): { seconds: number; peak: number } {
  const started = performance.now();
  const words = ['--import', REPORT_PEAK, CLI, 'convert', input, '-o', output, '--json'];
  const { status, stdout, stderr } = spawnSync(process.execPath, words, { encoding: 'utf8' });
  const seconds = (performance.now() - started) / 1000;
  const [summary = '', kilobytes] = stdout.trim().split('\n');
  if (status !== 0 || (JSON.parse(summary) as { rows: number }).rows !== count) {
    throw new Error(`The conversion of ${input} failed: ${summary} ${stderr}`);
  }
  return { seconds, peak: (Number(kilobytes) * 1024) / 1e6 };
}

async function main(): Promise<void> {
  await buildProduct();
  const folder = temporaryFolder();
  console.log('| from | to | rows | input, MB | seconds | peak memory, MB |');
  console.log('| --- | --- | --: | --: | --: | --: |');
  for (const [from, to] of CONVERSIONS) {
    for (const count of SIZES) {
      const [input, output] = [join(folder, `in.${from}`), join(folder, `out.${to}`)];
      await writeDataset(input, () => rows(count), { to: outputLayoutOf(input)! });
      const { seconds, peak } = measure(input, output, count);
      const size = statSync(input).size / 1e6;
      const cells = [from, to, count, size.toFixed(0), seconds.toFixed(1), peak.toFixed(0)];
      console.log(`| ${cells.join(' | ')} |`);
      for (const file of [input, output]) rmSync(file);
    }
  }
}

void main();
