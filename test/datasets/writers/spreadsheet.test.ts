import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { parseValue } from 'numfmt';
import { expect, test } from 'vitest';
import {
  guarded,
  guardedIfFormula,
  unguarded,
} from '../../../server/datasets/containers/spreadsheet-guard';
import { writeSplits } from '../../../server/datasets/write';
import { scratch } from '../../support/scratch';
import { CAFE, fileOf, read, xlsxOf } from '../files';
import { record, written } from './written';

const AT_RISK = [
  ...['=1+1', '+1', '-x', '@sum', ' =1', "'=1", "'50%", 'true', 'False'],
  ...[
    '007',
    '1.50',
    '.5',
    '5.',
    '1e5',
    '2.5E-3',
    '123456789012',
    '1,200',
    '50%',
    '(5)',
    '$5',
    '5 €',
  ],
  ...['1/2', '1 1/2', '3-4', '1.2.2020', '2020-01-02T10:00', '10:30', '5 pm', '5 p', '１２'],
  ...['July 1961', '4 July', 'July 4, 1961', '4-Jul-61', 'SEPT2', 'MARCH1'],
];
const SAFE = [
  '1961',
  '0',
  '3.25',
  'July',
  'in July 1961',
  '5 m',
  '5 miles',
  "'68",
  "'Tis",
  'B12',
  '4th',
];
const answers = (texts: string[]) =>
  texts.map((answer, at) => record({ id: `q${at}`, format: 'abstractive', answer, split: 'test' }));
const cellsIn = (text: string) =>
  parse<{ answer: string }>(text, { bom: true, columns: true }).map(({ answer }) => answer);

test('CSV guards what a spreadsheet would run or rewrite, and says so', async () => {
  const { text, file, losses } = await written(answers([...AT_RISK, ...SAFE]), 'csv');
  expect(cellsIn(text)).toEqual([...AT_RISK.map((cell) => `'${cell}`), ...SAFE]);
  expect(losses).toMatchObject([
    { rows: AT_RISK.length, message: expect.stringMatching(/apostrophe/) },
  ]);
  expect((await read(file)).examples.map(({ answer }) => answer)).toEqual(
    [...AT_RISK, ...SAFE].map((cell) => cell.trim()),
  );
});

test('the guard is undone in a workbook that was saved from the CSV file', async () => {
  const Sheet1 = [
    ['passage', 'question', 'answer'],
    [CAFE, 'When?', "'July 1974"],
  ];
  const { examples } = await read(fileOf('saved.xlsx', xlsxOf({ Sheet1 })));
  expect(examples).toMatchObject([{ answer: 'July 1974' }]);
});

test('the files of splits, which programs load, guard only formulas', async () => {
  const folder = scratch();
  await writeSplits(folder, () => answers(['July 1961', '-5', '=1+1']), { to: 'csv' });
  const text = readFileSync(join(folder, 'test.csv'), 'utf8');
  expect(cellsIn(text)).toEqual(['July 1961', '-5', "'=1+1"]);
});

const piece = fc.constantFrom(
  ..."0 1 5 12 1961 ' = - + / : . , % $ ( ) e pm May x".split(' '),
  ' ',
);
const cells = fc.string({ unit: piece, maxLength: 5 });

test('reading undoes either guard', () => {
  const undone = (cell: string) =>
    [guarded, guardedIfFormula].every((guard) => unguarded(guard(cell)) === cell);
  fc.assert(fc.property(cells, undone), { seed: 1, numRuns: 5000 });
});

test('a library that parses as Excel does changes no cell that is left bare', () => {
  const kept = (cell: string) => String(parseValue(cell)?.v ?? cell) === cell;
  fc.assert(
    fc.property(cells, (cell) => guarded(cell) !== cell || kept(cell)),
    { seed: 1, numRuns: 5000 },
  );
});
