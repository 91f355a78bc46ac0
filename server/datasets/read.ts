import { createHash } from 'node:crypto';
import { InputError } from '../errors';
import { type Recognised, recognisedAt } from './detect';
import type { Example } from './example';
import { jsonLinesRows, jsonRows } from './files/json';
import { giftRows } from './layouts/gift';
import { mcTestRows } from './layouts/mctest';
import { fairytaleQaRows, narrativeQaRows } from './layouts/stories';
import { tableRows } from './layouts/table';
import { unifiedQaRows } from './layouts/unifiedqa';
import { LIMITS } from './limits';
import {
  isProseLayout,
  type Layout,
  type ProseLayout,
  type Reading,
  type ReadOptions,
  type RowReader,
  UnknownColumnsError,
} from './reading';
import { checkColumns } from './rows/column-check';
import { examplesOf, type Unnumbered } from './rows/examples';

export {
  AmbiguousKeyError,
  type ColumnMap,
  type ReadOptions,
  UnknownColumnsError,
} from './reading';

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
  async *parquet(reading) {
    yield* (await import('./files/parquet')).parquetRows(reading);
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
  for await (const found of recognisedAt(path, options)) {
    const { file } = found.reading;
    try {
      for await (const { example, line } of examplesIn(found, prose)) {
        const source = example.source ?? { file, line };
        const placed = { id: '', ...example, source, split: example.split ?? found.split };
        yield { example: withoutAbsent({ ...placed, id: ids.next(example) }), file, line };
      }
    } catch (error) {
      // One stray table should not keep a whole folder shut.
      if (found.named || options.strict || !(error instanceof UnknownColumnsError)) throw error;
      unknown ??= error;
      found.reading.skip(undefined, 'its columns are unknown. Open it alone to name them.');
    }
  }
  if (ids.count === 0) throw unknown ?? new InputError(`${path}: it has no usable rows.`);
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
      await import('./prose')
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

/** Gives a row its own id, or one from its content, which survives edits to other rows. */
class Ids {
  private readonly copies = new Map<string, number>();

  constructor(private readonly path: string) {}

  get count(): number {
    return this.copies.size;
  }

  next({ id: given, passage, question, answer }: Unnumbered['example']): string {
    if (this.count >= LIMITS.rows) {
      throw new InputError(
        `${this.path}: it has over ${LIMITS.rows.toLocaleString('en')} rows. Split it.`,
      );
    }
    // A slice of a line would keep that whole stretch of the file in memory; a copy does not.
    const base =
      given === undefined
        ? createHash('sha256')
            .update([passage, question, answer].join('\0'))
            .digest()
            .toString('hex', 0, 6)
        : structuredClone(given);
    let [id, copy] = [base, this.copies.get(base) ?? 1];
    while (this.copies.has(id)) id = `${base}~${++copy}`;
    this.copies.set(id, 1).set(base, copy);
    return id;
  }
}
