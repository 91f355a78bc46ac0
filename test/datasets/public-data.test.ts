import { join } from 'node:path';
import { expect, test } from 'vitest';
import { needsPublicData, PUBLIC_DATA } from '../support/needs';
import { read } from './files';

/** Each path's rows by split, and the rows that cannot be used. */
const COUNTS: [path: string, rows: Record<string, number>, skipped?: number][] = [
  ['mctest/mc160.train.tsv', { train: 280 }],
  ['mctest', { train: 1480, dev: 320 }],
  ['squad', { train: 3129 + 4000, test: 587 }],
  ['race', { train: 4863, dev: 1106 }],
  ['narrativeqa', { dev: 500, test: 500 }],
  ['fairytaleqa', { train: 8548, dev: 1025 }],
  ['arc_easy/with-para', { train: 2251, dev: 570 }],
  ['arc_easy/ARC-Easy-Dev.jsonl', { none: 570 }],
  ['arc_challenge', { train: 1119, dev: 299 }],
  ['openbookqa', { train: 4957, dev: 500 + 500 }],
  ['boolq/train.jsonl', { train: 2573 }],
  ['boolq/test.jsonl', { test: 696 }],
  ['boolq/superglue', { none: 250 }],
  ['layouts/squad2-dev-sample.json', { none: 71 }, 79],
  ['layouts/cmrc2018-trial-squadstyle-sample.json', { none: 151 }],
  ['layouts/race-hf-middle-validation-sample.jsonl', { none: 100 }],
  ['layouts/mmlu-astronomy_test.csv', { none: 152 }],
  ['layouts/unifiedqa-socialiqa-dev-sample.tsv', { none: 100 }],
  ['layouts/sciq-test-sample.csv', { none: 200 }],
  ['layouts/squad-flat-sample.csv', { none: 50 }],
];

test.for(COUNTS)('%s opens with no flags', needsPublicData, async ([path, rows, skipped = 0]) => {
  const { examples, problems, warnings } = await read(join(PUBLIC_DATA, path));
  const counts: Record<string, number> = {};
  for (const { split = 'none' } of examples) counts[split] = (counts[split] ?? 0) + 1;
  expect(counts).toEqual(rows);
  expect(problems.filter(({ outcome }) => outcome === 'skipped')).toHaveLength(skipped);
  expect(warnings).toEqual([]);
  const incomplete = examples.filter(({ question, answer }) => !question || !answer);
  expect(incomplete).toHaveLength(path === 'boolq/superglue' ? 50 : 0);
});
