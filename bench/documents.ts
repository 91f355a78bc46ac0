// Each reader's time at ten times the size, and the time and memory of the largest files.
// Usage: npx tsx bench/documents.ts [part of a case's name]
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Zip, ZipDeflate } from 'fflate';
import { docxOf, type Ink, pdfOf } from '../harness/office-files';
import { readProse } from '../server/datasets/documents';
import { InputError } from '../server/system/errors';
import { atMost } from './checks';
import { temporaryFolder } from './python';

/** A file of so many sentences or rows. */
type Maker = (count: number) => string | Uint8Array;

const SMALL = 2_000;
const ROUNDS = 5;

const many = (count: number, make: (at: number) => string): string =>
  Array.from({ length: count }, (_, at) => make(at)).join('');
const sentence = (at: number, word = 'stone'): string =>
  `Mill ${at} has a ${word} that grinds rye for the town.`;
const cells = (at: number): string[] => [
  `Mill ${at}`,
  `${at % 97} sacks`,
  'rye',
  `${1700 + (at % 200)}`,
];
const HEADER = ['Name', 'Output', 'Grain', 'Built'];
const rows = (count: number, make: (row: string[]) => string): string =>
  many(count, (at) => make(cells(at)));

const markdown = (at: number): string => sentence(at, '*stone* and a [wheel](w.md)');
const html = (at: number): string => sentence(at, '<em>stone</em>');
const pipes = (row: string[]): string => `| ${row.join(' | ')} |\n`;
const markdownTable: Maker = (count) => `${pipes(HEADER)}|-|-|-|-|\n${rows(count, pipes)}`;
const markdownParagraph: Maker = (count) => many(count, (at) => `${markdown(at)}\n`);
const htmlRow = (row: string[]): string => `<tr><td>${row.join('<td>')}\n`;
const latexRow = (row: string[]): string => `${row.join(' & ')} \\\\\n`;
const rstRow = (row: string[]): string => `${row.map((cell) => cell.padEnd(12)).join(' ')}\n`;
const rstBorder = rstRow(HEADER.map(() => '='.repeat(12)));
const cue = (at: number): string => `00:${at}.000 --> 00:${at + 1}.000\n${sentence(at)}\n\n`;
const wordRun = (text: string): string => `<w:r><w:t>${text} </w:t></w:r>`;
const wordRow = (row: string[]): string =>
  `<w:tr>${row.map((cell) => `<w:tc><w:p>${wordRun(cell)}</w:p></w:tc>`).join('')}</w:tr>`;

/** A PDF with fifty lines to a page. */
const pagesOf = (count: number, print: (y: number, at: number) => Ink[]): string =>
  pdfOf(
    ...Array.from({ length: count / 50 }, (_, page) =>
      Array.from({ length: 50 }, (_, line) => print(720 - 12 * line, page * 50 + line)).flat(),
    ),
  );

/** A Word file of 900 MB of XML, which is packed in pieces so that making it holds little. */
function hugeDocx(statedSize?: number): Buffer {
  const chunks: Uint8Array[] = [];
  const [zip, part] = [
    new Zip((_, chunk) => chunks.push(chunk)),
    new ZipDeflate('word/document.xml'),
  ];
  const paragraphs = Buffer.from(`<w:p>${wordRun(sentence(1))}</w:p>`.repeat(10_000));
  zip.add(part);
  part.push(Buffer.from('<w:document><w:body>'));
  for (let size = 0; size < 900e6; size += paragraphs.length) part.push(paragraphs);
  part.push(Buffer.from('</w:body></w:document>'), true);
  zip.end();
  const file = Buffer.concat(chunks);
  if (statedSize) file.writeUInt32LE(statedSize, file.lastIndexOf('PK\x01\x02') + 24);
  return file;
}

const CASES: Record<string, Maker> = {
  'paragraphs.txt': (count) => many(count, (at) => `${sentence(at)}\n\n`),
  'long-paragraph.txt': (count) => many(count, (at) => `${sentence(at)}\n`),
  'paragraphs.md': (count) => many(count, (at) => `${markdown(at)}\n\n`),
  'long-paragraph.md': markdownParagraph,
  'long-table.md': markdownTable,
  'paragraphs.mdx': (count) => many(count, (at) => `<Tip n={${at}}>\n${markdown(at)}\n</Tip>\n\n`),
  'paragraphs.html': (count) => many(count, (at) => `<p>${html(at)}</p>\n`),
  'long-paragraph.html': (count) => `<p>${many(count, (at) => `${html(at)}\n`)}`,
  'long-table.html': (count) => `<table>${htmlRow(HEADER)}${rows(count, htmlRow)}</table>`,
  'paragraphs.rst': (count) => many(count, (at) => `${sentence(at, '*stone*')}\n\n`),
  'long-paragraph.rst': (count) => many(count, (at) => `${sentence(at, '*stone*')}\n`),
  'long-table.rst': (count) =>
    rstBorder + rstRow(HEADER) + rstBorder + rows(count, rstRow) + rstBorder,
  'paragraphs.tex': (count) => many(count, (at) => `${sentence(at, '\\emph{stone}')}\n\n`),
  'long-paragraph.tex': (count) => many(count, (at) => `${sentence(at, '\\emph{stone}')}\n`),
  'long-table.tex': (count) =>
    `\\begin{tabular}{llll}${latexRow(HEADER)}${rows(count, latexRow)}\\end{tabular}`,
  'cells.ipynb': (count) => {
    const cell = (at: number): object => ({ cell_type: 'markdown', source: [markdown(at)] });
    return JSON.stringify({ cells: Array.from({ length: count }, (_, at) => cell(at)) });
  },
  'cues.srt': (count) => many(count, (at) => `${at + 1}\n${cue(at)}`),
  'cues.vtt': (count) => `WEBVTT\n\n${many(count, cue)}`,
  'paragraphs.docx': (count) => docxOf(many(count, (at) => `<w:p>${wordRun(sentence(at))}</w:p>`)),
  'long-paragraph.docx': (count) =>
    docxOf(`<w:p>${many(count, (at) => wordRun(sentence(at)))}</w:p>`),
  'long-table.docx': (count) => docxOf(`<w:tbl>${wordRow(HEADER)}${rows(count, wordRow)}</w:tbl>`),
  'pages.pdf': (count) =>
    pagesOf(count, (y, at) => [[y, sentence(at, `kind ${at.toString(36)} stone`)]]),
  'long-paragraph.pdf': (count) =>
    pagesOf(count, (y, at) => [[y, `and mill ${at} had a stone that ground rye`]]),
  'long-table.pdf': (count) =>
    pagesOf(count, (y, at) =>
      (at === 0 ? HEADER : cells(at)).map((cell, column) => [y, cell, 72 + 100 * column]),
    ),
};

/** The Markdown files are 4.5 MB each. */
const LARGEST: Record<string, () => string | Uint8Array> = {
  'largest-table.md': () => markdownTable(115_000),
  'largest-table-of-short-cells.md': () => `|a|b|\n|-|-|\n${'|120|rye|\n'.repeat(450_000)}`,
  'largest-table-of-digits.md': () => `|a|b|\n|-|-|\n${'|1|2|\n'.repeat(750_000)}`,
  'largest-paragraph.md': () => markdownParagraph(59_000),
  'largest.docx': hugeDocx,
  'largest-with-a-wrong-size.docx': () => hugeDocx(5_000),
};

/** The CPU seconds that reading a file takes. */
async function secondsFor(file: string): Promise<number> {
  const before = process.cpuUsage();
  const passages = await readProse(file);
  const { user, system } = process.cpuUsage(before);
  if (passages.length === 0) throw new Error(`${file} gave no passage.`);
  return (user + system) / 1e6;
}

function saved(name: string, content: string | Uint8Array): string {
  const file = join(temporaryFolder(), name);
  writeFileSync(file, content);
  return file;
}

/** Ten small files against one large, so that both sides collect as much garbage. */
async function growth(name: string, make: Maker): Promise<void> {
  const [small, large] = [saved(name, make(SMALL)), saved(name, make(10 * SMALL))];
  let [one, ten] = [Infinity, Infinity];
  for (let round = 0; round < ROUNDS; round++) {
    let sum = 0;
    for (let left = 10; left > 0; left--) sum += await secondsFor(small);
    [one, ten] = [Math.min(one, sum / 10), Math.min(ten, await secondsFor(large))];
  }
  atMost(12, `${name}, ${ten.toFixed(2)} s, as a multiple of the time for a tenth`, ten / one);
}

async function largest(name: string, content: string | Uint8Array): Promise<void> {
  const [file, before] = [saved(name, content), process.cpuUsage()];
  const outcome = await secondsFor(file).then(
    () => 'read',
    (error: unknown) => {
      if (error instanceof InputError) return 'refused';
      throw error;
    },
  );
  const { user, system } = process.cpuUsage(before);
  atMost(10, `${name}, seconds until it is ${outcome}`, (user + system) / 1e6);
  atMost(1000, `${name}, peak MB`, Math.round(process.resourceUsage().maxRSS / 1000));
}

async function main(wanted = '', alone?: string): Promise<void> {
  if (alone)
    return CASES[wanted] ? growth(wanted, CASES[wanted]) : largest(wanted, LARGEST[wanted]!());
  // A process for each, so that one's heap does not slow or swell the next.
  for (const name of Object.keys({ ...CASES, ...LARGEST }).filter((each) =>
    each.includes(wanted),
  )) {
    const command = [...process.execArgv, __filename, name, 'alone'];
    try {
      execFileSync(process.execPath, command, { stdio: 'inherit' });
    } catch {
      process.exitCode = 1;
    }
  }
}

void main(process.argv[2], process.argv[3]);
