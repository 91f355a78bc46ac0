// What a file or folder holds to ask about.
import { relative } from 'node:path';
import { Ids } from '../../datasets/ids';
import { withPassages } from '../../datasets/passage-check';
import { type Found, foundAt, placedIn, type ReadOptions } from '../../datasets/read';
import { passagesIn } from '../../documents/passages';
import type { Example, Passage } from '../../records/example';
import { type Dataset, isProseLayout } from '../../records/read-options';
import { InputError } from '../../system/errors';
import { type Reporter, reportingTo, silent } from '../../system/reporter';

/** How many of the files that are left out a warning names. */
const NAMED = 5;

export type Item = { file: string } & ({ passage: Passage } | { row: Example });
export type Kind = keyof Contents;

export function readOptionsOf({ read }: Dataset, reporter: Reporter): ReadOptions {
  return { ...read, columns: true, ...reportingTo(reporter) };
}

/** Passages and rows, file by file. One bad file in a folder is reported, and passed over. */
export async function* itemsAt(
  place: Dataset,
  kinds: Kind[],
  reporter: Reporter,
): AsyncGenerator<Item> {
  const others: string[] = [];
  for await (const found of foundAt(place.path, readOptionsOf(place, reporter))) {
    if (found.layout === undefined) {
      if (found.named) throw found.reading.error(undefined, found.refusal);
      others.push(relative(place.path, found.reading.file));
      continue;
    }
    try {
      yield* itemsIn(found, kinds, reporter);
    } catch (error) {
      if (found.named || !(error instanceof InputError)) throw error;
      reporter.warn(`Left out: ${error.message}`);
    }
  }
  if (others.length > 0) {
    const more = others.length > NAMED ? ` and ${others.length - NAMED} more` : '';
    const names = others.slice(0, NAMED).join(', ');
    reporter.warn(`Left out, as no document or dataset that can be read: ${names}${more}.`);
  }
}

async function* itemsIn(found: Found, kinds: Kind[], reporter: Reporter): AsyncGenerator<Item> {
  const { reading, layout } = found;
  const { file } = reading;
  if (layout && isProseLayout(layout)) {
    if (!kinds.includes('documents')) return;
    for (const passage of await passagesIn(reading, layout)) yield { file, passage };
  } else if (kinds.includes('datasets')) {
    const rows = (async function* (): AsyncGenerator<Example> {
      for await (const { example } of placedIn(found, new Ids(file))) yield example;
    })();
    for await (const row of withPassages(rows, file, reporter)) yield { file, row };
  }
}

/** Warnings wait for the job that follows, unless there is nothing to ask about. */
export async function survey(place: Dataset): Promise<Contents> {
  const documents = { files: 0, passages: 0, words: 0 };
  const datasets = { files: 0, rows: 0, blank: 0 };
  const warnings: string[] = [];
  const reporter: Reporter = { ...silent, warn: (message) => warnings.push(message) };
  let lastFile: string | undefined;
  for await (const item of itemsAt(place, ['documents', 'datasets'], reporter)) {
    ('passage' in item ? documents : datasets).files += Number(item.file !== lastFile);
    lastFile = item.file;
    if ('passage' in item) {
      documents.passages++;
      documents.words += wordCount([item.passage]);
    } else {
      datasets.rows++;
      datasets.blank += Number(isBlank(item.row));
    }
  }
  if (lastFile === undefined) {
    const remedy =
      'Choose a dataset, or a document such as text, Markdown, HTML, Word (.docx) or PDF.';
    const causes = warnings.slice(0, 2);
    throw new InputError(
      [`${place.path} holds nothing to ask about.`, ...causes, remedy].join(' '),
    );
  }
  return { documents, datasets };
}

export function isBlank({ question }: Example): boolean {
  return !question?.trim();
}

/** In scripts without spaces, two characters count as a word. */
export function wordCount(passages: Passage[]): number {
  const word = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{1,2}|\S+/gu;
  return passages.reduce((sum, { text }) => sum + (text.match(word)?.length ?? 0), 0);
}

/** What a file or folder holds to ask about. */
export interface Contents {
  documents: { files: number; passages: number; words: number };
  /** `blank` counts the rows that have no question. */
  datasets: { files: number; rows: number; blank: number };
}
