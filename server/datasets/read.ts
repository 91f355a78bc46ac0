import type { Reading } from '../files/reading';
import { type Example, PLACE } from '../records/example';
import {
  isProseLayout,
  type Layout,
  type ProseLayout,
  type ReadOptions,
} from '../records/read-options';
import { InputError } from '../system/errors';
import { jsonLinesRows, jsonRows } from './containers/json';
import { type Recognised, recognisedAt } from './detect';
import { Ids } from './ids';
import { ankiRows } from './layouts/anki';
import { giftRows } from './layouts/gift';
import { mcTestRows } from './layouts/mctest';
import { fairytaleQaRows, narrativeQaRows } from './layouts/stories';
import { tableRows } from './layouts/table';
import { typedQuizRows } from './layouts/typed-quiz';
import { unifiedQaRows } from './layouts/unifiedqa';
import { type RowReader, UnknownColumnsError } from './row';
import { checkColumns } from './rows/column-check';
import { examplesOf, type Unnumbered } from './rows/examples';
import { SplitAccount } from './split-account';

export { AmbiguousKeyError, UnknownColumnsError } from './row';
export { type ColumnMap, type ReadOptions } from '../records/read-options';

const ROW_READERS: Record<Exclude<Layout, ProseLayout>, RowReader> = {
  jsonl: jsonLinesRows,
  json: jsonRows,
  table: tableRows,
  mmlu: tableRows,
  mctest: mcTestRows,
  narrativeqa: narrativeQaRows,
  fairytaleqa: fairytaleQaRows,
  unifiedqa: unifiedQaRows,
  gift: giftRows,
  aiken: typedQuizRows,
  text2qti: typedQuizRows,
  anki: ankiRows,
  async *parquet(reading) {
    yield* (await import('./containers/parquet')).parquetRows(reading);
  },
};

/** A record, and the line that holds it. Its own `source` may name the prose that it came from. */
export interface PlacedExample {
  example: Example;
  file: string;
  line?: number;
}

/** The records of a file, or of all the files in a folder. Prose gives a record a passage. */
export async function* readDataset(
  path: string,
  options: ReadOptions = {},
): AsyncGenerator<Example> {
  for await (const { example } of readPlaced(path, options)) yield example;
}

export async function* readPlaced(
  path: string,
  options: ReadOptions = {},
): AsyncGenerator<PlacedExample> {
  const prose = await isProse(path, options);
  const ids = new Ids(path);
  let unknown: UnknownColumnsError | undefined;
  for await (const found of foundAt(path, options)) {
    try {
      yield* placedIn(found, ids, prose);
    } catch (error) {
      // One stray table should not keep a whole folder shut.
      if (found.named || options.strict || !(error instanceof UnknownColumnsError)) throw error;
      unknown ??= error;
      found.reading.skip(undefined, 'its columns are unknown. Open it alone to name them.');
    }
  }
  if (ids.count === 0) throw unknown ?? new InputError(`${path}: it has no usable rows.`);
}

export type Found = Recognised & { account: SplitAccount };

/** The files at `path`, for `placedIn`. After them, `onSplits` hears which gave rows to which split. */
export async function* foundAt(path: string, options: ReadOptions): AsyncGenerator<Found> {
  const account = new SplitAccount(path);
  try {
    for await (const file of recognisedAt(path, options)) yield { ...file, account };
  } finally {
    // A reader that stops early has still taken rows from somewhere.
    if (account.text) options.onSplits?.(account.text);
  }
}

/** The records of one file that was found. */
export async function* placedIn(
  found: Found,
  ids: Ids,
  prose = false,
): AsyncGenerator<PlacedExample> {
  const { file } = found.reading;
  for await (const { example: row, line, column } of examplesIn(found, prose)) {
    const [source, split] = [row.source ?? { file, line }, row.split ?? found.split];
    const example = withoutAbsent({ id: '', ...row, source, split });
    example.id = ids.next(row);
    const isElsewhere = source.file !== file || source.line !== line;
    if (column !== undefined || isElsewhere)
      example[PLACE] = { file, line, ...(column && { column }) };
    if (!found.named && !prose) found.account.add(file, split);
    yield { example, file, line };
  }
}

/** Whether `path` is a document, or a folder with documents and no dataset. */
export async function isProse(path: string, options: ReadOptions = {}): Promise<boolean> {
  let found = false;
  for await (const { layout, reading, named } of recognisedAt(path, options)) {
    if (layout === undefined) continue;
    if (isProseLayout(layout)) found = true;
    else if (named || !(await isStray(reading, ROW_READERS[layout]))) return false;
  }
  return found;
}

/** Whether a file only looks like a dataset, as settings in JSON do. */
function isStray(reading: Reading, rowsOf: RowReader): Promise<boolean> {
  return checkColumns(reading.quietly(), rowsOf).then(
    () => false,
    (error: unknown) => error instanceof UnknownColumnsError,
  );
}

async function* examplesIn(found: Recognised, prose: boolean): AsyncGenerator<Unnumbered> {
  const { reading, layout } = found;
  if (found.layout === undefined) {
    if (found.named) throw reading.error(undefined, found.refusal);
    reading.warn(`left out: ${found.refusal}`);
  } else if (!isProseLayout(found.layout)) {
    yield* examplesOf(reading, ROW_READERS[found.layout]);
  } else if (prose) {
    const format = reading.options.format ?? 'extractive';
    for (const { text, topic, source } of await (
      await import('./documents')
    ).passagesFound(found, found.layout)) {
      const components = topic ? { Topic: topic } : undefined;
      const example = { format, passage: text, distractors: [], components, source };
      yield { example, line: source?.line };
    }
  } else {
    reading.warn(`left out: it is prose (${layout}) in a folder of datasets.`);
  }
}

function withoutAbsent(example: Example): Example {
  const present = Object.entries(example).filter(([, value]) => value !== undefined);
  return Object.fromEntries(present) as unknown as Example;
}
