import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { readDataset, type ReadOptions } from '../../server/datasets/read';
import type { Example, Problem } from '../../server/records/example';
import { scratch } from '../support/scratch';
import { zipOf } from '../../harness/office-files';

export { docxOf, pdfOf } from '../../harness/office-files';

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

/** A number with a cell style: 1 shows a long date, 2 a percentage, and 3 an accountant's dollars. */
type Styled = { number: number; style: 1 | 2 | 3 };
type Cell = string | number | boolean | Styled | { formula: string } | { runs: string } | null;

export function xlsxOf(sheets: Record<string, Cell[][]>, merged = 'Z1:Z1', hidden: number[] = []) {
  const strings: string[] = [];
  const sheetXml = Object.values(sheets).map((rows) =>
    rows.map((cells, row) => {
      const xml = cells.map((cell, column) => {
        const start = `<c r="${String.fromCharCode(65 + column)}${row + 1}"`;
        if (cell === null) return '';
        if (typeof cell === 'string') return `${start} t="s"><v>${strings.push(cell) - 1}</v></c>`;
        if (typeof cell === 'boolean') return `${start} t="b"><v>${Number(cell)}</v></c>`;
        if (typeof cell === 'number') return `${start}><v>${cell}</v></c>`;
        if ('runs' in cell) return `${start} t="inlineStr"><is>${cell.runs}</is></c>`;
        if ('formula' in cell) return `${start}><f>${cell.formula}</f></c>`;
        return `${start} s="${cell.style}"><v>${cell.number}</v></c>`;
      });
      return `<row r="${row + 1}" hidden="${hidden.includes(row + 1)}">${xml.join('')}</row>`;
    }),
  );
  const names = Object.keys(sheets);
  return zipOf({
    'xl/workbook.xml': `<workbook><sheets>${names.map((name, at) => `<sheet name="${name}" r:id="r${at}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${names.map((_, at) => `<Relationship Id="r${at}" Target="worksheets/${at}.xml"/>`).join('')}</Relationships>`,
    'xl/sharedStrings.xml': `<sst>${strings.map((text) => `<si><t>${text}</t></si>`).join('')}</sst>`,
    'xl/styles.xml':
      '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="d mmmm yyyy"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="9"/><xf numFmtId="44"/></cellXfs></styleSheet>',
    ...Object.fromEntries(
      sheetXml.map((rows, at) => [
        `xl/worksheets/${at}.xml`,
        `<worksheet><sheetData>${rows.join('')}</sheetData><mergeCells><mergeCell ref="${merged}"/></mergeCells></worksheet>`,
      ]),
    ),
  });
}

export const WHEN = 'When did it open?';
export const span = {
  format: 'extractive',
  passage: CAFE,
  question: WHEN,
  answer: '1974',
  answerStart: 32,
};

export const rows = (list: object[], options?: ReadOptions) =>
  read(fileOf('rows.jsonl', jsonLines(...list)), options);
