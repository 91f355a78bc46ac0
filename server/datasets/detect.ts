import { basename } from 'node:path';
import { documentLayoutOf } from '../documents/recognise';
import { NOT_TEXT } from '../files/decoding';
import { extensionOf, filesAt } from '../files/folder';
import { Reading } from '../files/reading';
import { headOf, isZip, signatureOf } from '../files/text';
import type { Split } from '../records/example';
import { PRINTED_BY_US } from '../records/output-layouts';
import type { Layout, ReadOptions } from '../records/read-options';
import { InputError } from '../system/errors';
import { sampleOf } from './containers/delimited';
import { hasAnkiSettings, looksLikeCards } from './layouts/anki';
import { looksLikeGift } from './layouts/gift';
import { delimiterOf, headerIn } from './layouts/header';
import { looksLikeMcTest } from './layouts/mctest';
import { looksLikeMmlu } from './layouts/table';
import { looksLikeTypedQuiz } from './layouts/typed-quiz';
import { looksLikeUnifiedQa } from './layouts/unifiedqa';
import { plainName } from './rows/columns';

/** A file with its layout, or with the reason why it has none. */
export type Recognised = { reading: Reading; split?: Split; named: boolean } & Verdict;
type Verdict = { layout: Layout } | { layout?: undefined; refusal: string };

/** The extensions that a folder's plain text may have. Code and logs are not prose. */
const PLAIN_TEXT = ['txt', 'text', 'rst', ''];

/** What each file at `path` is. */
export async function* recognisedAt(
  path: string,
  options: ReadOptions,
): AsyncGenerator<Recognised> {
  for await (const { file, split, named } of filesAt(path)) {
    const reading = new Reading(file, options);
    if (!named && (await isCompanion(reading))) continue;
    const verdict = options.layout
      ? { layout: options.layout }
      : await verdictOn(reading, named).catch((error: unknown) => ({
          refusal: causeOf(error, { reading, named }),
        }));
    yield { reading, split, named, ...verdict };
  }
}

/** Why a folder's file is left out. Where it was named, or under `strict`, this throws the error. */
export function causeOf(
  error: unknown,
  { reading, named }: Pick<Recognised, 'reading' | 'named'>,
): string {
  if (named || reading.options.strict || !(error instanceof InputError)) throw error;
  return error.message.replace(`${reading.file}: `, '');
}

async function verdictOn(reading: Reading, named: boolean): Promise<Verdict> {
  const signature = await signatureOf(reading.file);
  if (signature.startsWith('PAR1')) return { layout: 'parquet' };
  if (signature.startsWith('%PDF-')) return { layout: 'pdf' };
  if (signature.startsWith('\xd0\xcf\x11\xe0') || signature.startsWith('{\\rtf')) {
    return {
      refusal: 'it is an old or password-protected Office file. Save it as .xlsx or .docx.',
    };
  }
  if (await isZip(reading.file)) {
    const office = await (await import('../files/office')).OfficeFile.open(reading);
    if (office.has('xl/workbook.xml')) return { layout: 'table' };
    if (office.has('word/document.xml')) return { layout: 'docx' };
    return {
      refusal: 'it is an archive. Unpack it, or if it is a document save it as .xlsx or .docx.',
    };
  }
  const head = await headOf(reading);
  const extension = extensionOf(reading.file);
  if (head.trim() === '') return { refusal: 'it is empty.' };
  if ((head.slice(0, 2000).match(/[\0-\b]/g)?.length ?? 0) > 2) return { refusal: NOT_TEXT };
  if (!named && head.includes(PRINTED_BY_US)) return { refusal: 'it is a quiz that was exported.' };
  const document = documentLayoutOf(extension, head);
  if (document) return { layout: document };
  if (/^\s*<(!doctype|html|\?xml)/i.test(head)) {
    return {
      refusal: 'it is a web page or XML. Save it as text, or check that its download worked.',
    };
  }
  if (head.startsWith('version https://git-lfs')) {
    return { refusal: 'it is only a Git LFS pointer. Fetch the data with "git lfs pull".' };
  }
  if (extension === 'ans') return { refusal: "it holds MCTest's keys. Open the .tsv beside it." };
  const layout = textLayout(head, extension, reading.options);
  return layout !== 'text' || named || PLAIN_TEXT.includes(extension)
    ? { layout }
    : { refusal: 'it is neither a dataset nor a document.' };
}

function textLayout(head: string, extension: string, { map }: ReadOptions): Layout {
  if (/^\s*(\{\s*["}]|\[\s*[{\]])/.test(head) || extension.includes('json')) {
    return holdsJsonLines(head, extension) ? 'jsonl' : 'json';
  }
  if (looksLikeMcTest(head)) return 'mctest';
  if (extension === 'gift') return 'gift';
  if (hasAnkiSettings(head)) return 'anki';

  const tableByName = ['csv', 'tsv', 'tab'].includes(extension) || map !== undefined;
  const sample = sampleOf(head, delimiterOf(head, map));
  const header = headerIn(sample, map);
  const body = sample.slice(header ? header.at + 1 : 0);
  // Prose may have a line "Question, answer", but the lines below it do not fall into columns.
  const even =
    body.filter((cells) => cells.length === header?.names.length).length > body.length / 2;
  if (header && (tableByName || (even && header.parts > 1))) {
    const names = header.names.map(plainName);
    if (names.includes('corsection')) return 'fairytaleqa';
    const narrative = ['documentid', 'question', 'answer1'].every((name) => names.includes(name));
    return narrative && !names.includes('summary') && !map?.passage ? 'narrativeqa' : 'table';
  }
  if (looksLikeUnifiedQa(head)) return 'unifiedqa';
  if (!map && looksLikeCards(head)) return 'anki';
  if (tableByName || looksLikeMmlu(sample)) return 'table';
  if (looksLikeGift(head)) return 'gift';
  return looksLikeTypedQuiz(head) ? 'aiken' : 'text';
}

/** Names mislead both ways, and any one row may be broken. */
function holdsJsonLines(head: string, extension: string): boolean {
  const [first = '', second = ''] = head.split('\n', 100).flatMap((line) => line.trim() || []);
  const isRow = (line: string): boolean => line.startsWith('{') && line.endsWith('}');
  const opensDocument = /^\[|[{[]$/.test(first);
  if (opensDocument) return false;
  return (
    ['jsonl', 'ndjson'].includes(extension) || isRow(second) || (isRow(first) && second !== '')
  );
}

/** Whether another file's reader opens this one: MCTest's keys, or a table of stories. */
async function isCompanion(reading: Reading): Promise<boolean> {
  const name = basename(reading.file);
  if (!/(\.ans|-story\.csv|^summaries\.csv|^documents\.csv)(\.gz)?$/i.test(name)) return false;
  return (
    extensionOf(name) === 'ans' || /^\s*"?(section|document_id)\b/i.test(await headOf(reading))
  );
}
