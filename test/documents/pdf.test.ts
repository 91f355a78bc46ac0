import { expect, test } from 'vitest';
import { readProse } from '../../server/datasets/documents';
import { fileOf, pdfOf } from '../datasets/files';

const textsOf = async (path: string) => (await readProse(path)).map(({ text }) => text);

test('a PDF gives paragraphs across pages, without its footers', async () => {
  const pdf = pdfOf(
    [
      [700, 'The mill stood be-'],
      [688, 'side the river.'],
      [660, 'Its wheel was'],
      [648, 'made of'],
      [40, 'Mills, page 1'],
    ],
    [
      [700, 'oak and iron.'],
      [40, 'Mills, page 2'],
    ],
  );
  expect(await textsOf(fileOf('a.pdf', pdf))).toEqual([
    'The mill stood beside the river.',
    'Its wheel was made of oak and iron.',
  ]);
  await expect(readProse(fileOf('scan.pdf', pdfOf([])))).rejects.toThrow(/OCR/);
});

test('a power is not read as more digits', async () => {
  const pdf = pdfOf([[700, 'It is 10) Tj /F 7 Tf 4 Ts (8) Tj /F 10 Tf 0 Ts ( years old.']]);
  expect(await textsOf(fileOf('a.pdf', pdf))).toEqual(['It is 10^8 years old.']);
});

test('headings give topics', async () => {
  const pdf = pdfOf([
    [700, 'Wheels'],
    [660, 'The wheel is'],
    [648, 'of oak.'],
  ]);
  expect(await readProse(fileOf('a.pdf', pdf))).toMatchObject([{ topic: 'Wheels' }]);
});
