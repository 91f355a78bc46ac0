// Whether other programs read our exports of public data: Python `datasets`, and a GIFT parser.
// Usage: UQG_DATA=… UQG_PYTHON=… npx tsx bench/datasets-export.ts
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'gift-pegjs';
import { readDataset } from '../server/datasets/read';
import { writeDataset, writeSplits } from '../server/datasets/write';
import type { Example } from '../server/records/example';
import { dataPath } from './data';
import { python, temporaryFolder } from './python';

/** Rows without distractors come first, so that a loader which guesses types guesses wrong. */
const SOURCES = ['squad', 'boolq/train.jsonl', 'narrativeqa', 'mctest', 'race/dev', 'arc_easy'];

async function checkJsonLines(examples: Example[]): Promise<void> {
  const folder = temporaryFolder();
  const { splits } = await writeSplits(folder, () => examples, { to: 'jsonl' });
  const loaded = JSON.parse(python('references/load_export.py', folder), (_, value: unknown) =>
    // Arrow gives an absent field as null.
    value === null ? undefined : value,
  ) as { splits: Record<string, Example[]>; trainAlone: number };
  const byId = new Map(
    Object.values(loaded.splits)
      .flat()
      .map((row) => [row.id, row]),
  );
  for (const example of examples) {
    assert.deepEqual({ ...byId.get(example.id), split: '' }, { ...example, split: '' });
  }
  assert.equal(loaded.trainAlone, splits.train);
  console.log(`Python datasets gave back all ${examples.length} records:`, splits);
}

async function checkGift(examples: Example[]): Promise<void> {
  const file = join(temporaryFolder(), 'quiz.gift');
  const { rows } = await writeDataset(file, () => examples, { to: 'gift' });
  const types: Record<string, number> = {};
  const questions = readFileSync(file, 'utf8')
    .trimEnd()
    .split('\n\n')
    .flatMap((text) => parse(text));
  for (const { type } of questions) types[type] = (types[type] ?? 0) + 1;
  assert.equal(questions.length, rows);
  console.log(`gift-pegjs read all ${rows} questions:`, types);
}

async function main(): Promise<void> {
  const examples: Example[] = [];
  for (const name of SOURCES) {
    for await (const row of readDataset(dataPath(name))) {
      examples.push({ ...row, id: `${name}/${row.id}` });
    }
  }
  await checkJsonLines(examples);
  await checkGift(examples);
}

void main();
