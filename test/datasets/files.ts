import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { readDataset, type ReadOptions } from '../../server/datasets/read';
import type { Example, Problem } from '../../server/records/example';
import { scratch } from '../support/scratch';

export type Content = string | Uint8Array;

export const CAFE = 'The café on Mill Lane opened in 1974. It seats forty people.';

/** A new folder with these files in it. */
export function folderOf(files: Record<string, Content>) {
  const folder = scratch();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function fileOf(name: string, content: Content) {
  return join(folderOf({ [name]: content }), name);
}

export function jsonLines(...rows: unknown[]) {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join('');
}

export async function read(path: string, options: ReadOptions = {}) {
  const [examples, problems, warnings]: [Example[], Problem[], string[]] = [[], [], []];
  const onProblem = (problem: Problem) => problems.push(problem);
  const onWarning = (message: string) => warnings.push(message);
  for await (const example of readDataset(path, { ...options, onProblem, onWarning })) {
    examples.push(example);
  }
  return { examples, problems, warnings };
}

export function without(examples: Example[], ...fields: (keyof Example)[]) {
  return examples.map((example) =>
    Object.fromEntries(
      Object.entries(example).filter(([name]) => !fields.some((field) => field === name)),
    ),
  );
}

function zipOf(parts: Record<string, string>) {
  const entries = Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]);
  return zipSync(Object.fromEntries(entries), { mtime: '2020-01-01' });
}

/** A number with a cell style: 1 shows a long date, and 2 a percentage. */
type Styled = { number: number; style: 1 | 2 };

export function xlsxOf(
  sheets: Record<string, (string | number | boolean | Styled | { formula: string } | null)[][]>,
  merged = 'Z1:Z1',
) {
  const strings: string[] = [];
  const sheetXml = Object.values(sheets).map((rows) =>
    rows.map((cells, row) => {
      const xml = cells.map((cell, column) => {
        const start = `<c r="${String.fromCharCode(65 + column)}${row + 1}"`;
        if (cell === null) return '';
        if (typeof cell === 'string') return `${start} t="s"><v>${strings.push(cell) - 1}</v></c>`;
        if (typeof cell === 'boolean') return `${start} t="b"><v>${Number(cell)}</v></c>`;
        if (typeof cell === 'number') return `${start}><v>${cell}</v></c>`;
        if ('formula' in cell) return `${start}><f>${cell.formula}</f></c>`;
        return `${start} s="${cell.style}"><v>${cell.number}</v></c>`;
      });
      return `<row r="${row + 1}">${xml.join('')}</row>`;
    }),
  );
  const names = Object.keys(sheets);
  return zipOf({
    'xl/workbook.xml': `<workbook><sheets>${names.map((name, at) => `<sheet name="${name}" r:id="r${at}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${names.map((_, at) => `<Relationship Id="r${at}" Target="worksheets/${at}.xml"/>`).join('')}</Relationships>`,
    'xl/sharedStrings.xml': `<sst>${strings.map((text) => `<si><t>${text}</t></si>`).join('')}</sst>`,
    'xl/styles.xml':
      '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="d mmmm yyyy"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="9"/></cellXfs></styleSheet>',
    ...Object.fromEntries(
      sheetXml.map((rows, at) => [
        `xl/worksheets/${at}.xml`,
        `<worksheet><sheetData>${rows.join('')}</sheetData><mergeCells><mergeCell ref="${merged}"/></mergeCells></worksheet>`,
      ]),
    ),
  });
}

export function docxOf(body: string) {
  return zipOf({
    'word/document.xml': `<w:document><w:body>${body}</w:body></w:document>`,
    'word/styles.xml':
      '<w:styles><w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style><w:style w:styleId="Titre"><w:name w:val="Title"/></w:style></w:styles>',
  });
}

/** A PDF whose pages print each line at its height. */
export function pdfOf(...pages: [y: number, text: string][][]) {
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, at) => `${4 + 2 * at} 0 R`).join(' ')}]>>`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
    ...pages.flatMap((lines, at) => {
      const ink = lines.map(([y, text]) => `BT /F 10 Tf 72 ${y} Td (${text}) Tj ET`).join('\n');
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents ${5 + 2 * at} 0 R>>`,
        `<</Length ${ink.length}>>\nstream\n${ink}\nendstream`,
      ];
    }),
  ];
  let [pdf, index] = ['%PDF-1.4\n', '0000000000 65535 f \n'];
  for (const [at, object] of objects.entries()) {
    index += `${String(pdf.length).padStart(10, '0')} 00000 n \n`;
    pdf += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  const size = objects.length + 1;
  return `${pdf}xref\n0 ${size}\n${index}trailer\n<</Size ${size}/Root 1 0 R>>\nstartxref\n${pdf.length}\n%%EOF\n`;
}
