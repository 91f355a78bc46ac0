import { expect, test } from 'vitest';
import { readProse } from '../../server/datasets/documents';
import { docxOf, fileOf } from '../datasets/files';

const run = (text: string, properties = '') =>
  `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
const paragraph = (runs: string, properties = '') =>
  `<w:p><w:pPr>${properties}</w:pPr>${runs}</w:p>`;
const textsOf = async (path: string) => (await readProse(path)).map(({ text }) => text);

test('Word gives paragraphs and lists, without headings or deleted text', async () => {
  const body = [
    paragraph(run('Why do mills turn?'), '<w:pStyle w:val="Titre1"/>'),
    paragraph(
      `${run('The wh')}${run('eel ')}<w:del><w:r><w:delText>never </w:delText></w:r></w:del>${run('turns.')}`,
    ),
    paragraph(run('Rye &amp; oats'), '<w:numPr/>'),
    paragraph(run('Wheat'), '<w:numPr/>'),
  ];
  expect(await textsOf(fileOf('a.docx', docxOf(body.join(''))))).toEqual([
    'The wheel turns. Rye & oats. Wheat.',
  ]);
});

test("a Word table's cells stand under their headings", async () => {
  const row = (...cells: string[]) =>
    `<w:tr>${cells.map((cell) => `<w:tc>${paragraph(run(cell))}</w:tc>`).join('')}</w:tr>`;
  const table = `<w:tbl>${row('Grain', 'Price')}${row('Oats', '3')}${row('', '4')}</w:tbl>`;
  expect(await textsOf(fileOf('a.docx', docxOf(table + paragraph(run('All is sold.')))))).toEqual([
    'Grain: Oats, Price: 3. Price: 4.',
    'All is sold.',
  ]);
});

test('a power is not read as more digits', async () => {
  const runs =
    run('It is 10') + run('8', '<w:vertAlign w:val="superscript"/>') + run(' years old.');
  expect(await textsOf(fileOf('a.docx', docxOf(paragraph(runs))))).toEqual([
    'It is 10^8 years old.',
  ]);
});

test("Word's styles and outline levels give topics", async () => {
  const paragraph = (text: string, properties = '') =>
    `<w:p><w:pPr>${properties}</w:pPr><w:r><w:t>${text}</w:t></w:r></w:p>`;
  const body = [
    paragraph('Mills', '<w:pStyle w:val="Titre"/>'),
    paragraph('Wheels', '<w:pStyle w:val="Titre1"/><w:numPr/>'),
    paragraph('Buckets', '<w:outlineLvl w:val="1"/>'),
    paragraph('They fill.'),
    paragraph('Stones', '<w:pStyle w:val="Titre1"/>'),
    paragraph('They grind.'),
  ];
  expect(await readProse(fileOf('a.docx', docxOf(body.join(''))))).toMatchObject([
    { text: 'They fill.', topic: 'Mills: Wheels: Buckets' },
    { text: 'They grind.', topic: 'Mills: Stones' },
  ]);
});
