import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { expect, test } from 'vitest';
import { writeSplits } from '../../server/datasets/write';
import { scratch } from '../support/scratch';
import { CAFE, fileOf, jsonLines, read } from './files';

const row = { passage: CAFE, question: 'When?', answer: '1974' };
const record = { ...row, id: 'q', format: 'extractive' as const, distractors: [] };
const alternatives = [{ question: 'In what year?', score: -2 }];

test.each([
  ['a record', 'a.jsonl', jsonLines({ ...record, alternatives })],
  ['a record cut down by hand', 'a.jsonl', jsonLines({ ...row, alternatives })],
  [
    'a record through a spreadsheet',
    'a.csv',
    stringify([{ ...record, alternatives }], { header: true }),
  ],
])('the other wordings of %s are not its options', async (_, name, content) => {
  expect(await read(fileOf(name, content), { strict: true })).toMatchObject({
    examples: [{ format: 'extractive', answerStart: 32, distractors: [] }],
    warnings: [],
  });
});

test("another dataset's alternatives are options, and its score is no remark", async () => {
  const file = fileOf('a.jsonl', jsonLines({ ...row, alternatives: ['1947', '1974'], score: 3 }));
  const { examples } = await read(file, { remarks: true });
  expect(examples).toMatchObject([{ format: 'multichoice', distractors: ['1947'] }]);
  expect(examples[0]).not.toHaveProperty('score');
});

test("the comparison that closes augment's records is not a row", async () => {
  const file = fileOf('a.jsonl', jsonLines(record, { event: 'comparison', combined: {} }));
  expect(await read(file)).toMatchObject({ examples: [record], problems: [], warnings: [] });
});

test("a dataset card declares every row's remarks", async () => {
  const out = scratch();
  const rows = [
    { ...record, check: { passed: true } },
    { ...record, check: { passed: false, fault: 'wrong' }, alternatives },
  ];
  await writeSplits(out, () => rows, { to: 'jsonl' });
  const declared = readFileSync(join(out, 'README.md'), 'utf8').match(/(?<=^ {2}- )\{"name".*/gm)!;
  expect(declared.map((line): unknown => JSON.parse(line))).toEqual([
    {
      name: 'check',
      struct: [
        { name: 'passed', dtype: 'bool' },
        { name: 'fault', dtype: 'string' },
      ],
    },
    {
      name: 'alternatives',
      list: [
        { name: 'question', dtype: 'string' },
        { name: 'score', dtype: 'float64' },
      ],
    },
  ]);
});
