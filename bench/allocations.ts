// The largest single allocation of each uqg command, on the default models and rows of 512 tokens.
// It needs Linux and a C compiler. Exits with 1 if one reaches half the size that ends Electron.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { allocationWatcher, LIMIT_MIB } from '../harness/allocator';
import { buildProduct, ROOT } from '../scripts/bundles';
import { encodeQuietly } from '../server/encoding/rows';
import { openEncoder } from '../server/project/model/current-model';
import { learnedTasks } from '../server/project/tasks/learned';
import { silent } from '../server/system/reporter';
import { check } from './checks';
import { sample } from './data';
import { temporaryFolder } from './python';

const ROWS = { first: 16, second: 14, held: 1, test: 1 };

async function main(): Promise<void> {
  const project = temporaryFolder();
  const largestOf = allocationWatcher(project);
  await buildProduct();

  const encoder = await openEncoder({ project }, silent);
  const long = encodeQuietly(await sample('narrativeqa/valid-repacked.json', 500), encoder)
    .filter(({ inputIds }) => inputIds.length === 512)
    .map(({ example }) => [example.passage, { ...example, split: undefined }] as const);
  // Rows that share a passage with a held-out one would not be trained on.
  const rows = [...new Map(long).values()].map((row) => JSON.stringify(row));
  for (const [name, count] of Object.entries(ROWS)) {
    writeFileSync(join(project, `${name}.jsonl`), rows.splice(0, count).join('\n'));
  }

  const once = '--epochs 1 --dev held.jsonl --test test.jsonl';
  process.chdir(project);
  for (const command of [
    `train first.jsonl --name first ${once} --replay-size 2`,
    `train second.jsonl --name second ${once} --checkpoint-seconds 0.001`,
    'generate first.jsonl',
    'generate first.jsonl --precision fp32',
    `train-reader first.jsonl --reader mlm ${once}`,
    'answer first.jsonl --reader mlm',
    'answer first.jsonl --reader seq2seq',
    'export-model exported',
  ]) {
    const largest = largestOf(join(ROOT, 'dist/cli.js'), ...command.split(' '), '--device', 'cpu');
    check(`uqg ${command}, in MiB (under ${LIMIT_MIB})`, largest, largest < LIMIT_MIB);
  }
  const { lambda } = (await learnedTasks(project))[1]!;
  check("the second task's EWC weight (over 0)", lambda, lambda > 0);
}

void main();
