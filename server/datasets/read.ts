import { createHash } from 'node:crypto';
import { InputError } from '../errors';
import { layoutOf } from './detect';
import type { Example } from './example';
import { filesAt } from './files/folder';
import { jsonLinesRows, jsonRows } from './files/json';
import { mcTestRows } from './layouts/mctest';
import { PROSE_READERS } from './prose';
import { type Layout, Reading, type ReadOptions } from './reading';
import { examplesOf, type RowReader, type Unnumbered } from './rows/examples';

export {
  AmbiguousKeyError,
  type ColumnMap,
  type ReadOptions,
  UnknownColumnsError,
} from './reading';

const ROW_READERS: Partial<Record<Layout, RowReader>> = {
  jsonl: jsonLinesRows,
  json: jsonRows,
  mctest: mcTestRows,
};

/** A record, and the line that holds it. Its own `source` may name the prose that it came from. */
export interface PlacedExample {
  example: Example;
  file: string;
  line: number;
}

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
  const ids = new Set<string>();
  for await (const { file, split } of filesAt(path)) {
    const reading = new Reading(file, options);
    const layout = options.layout ?? (await layoutOf(reading));
    const rows = layout && ROW_READERS[layout];
    const passages = prose && layout ? await PROSE_READERS[layout]?.(reading) : [];
    const all: AsyncIterable<Unnumbered> | Unnumbered[] = rows
      ? examplesOf(reading, rows)
      : (passages ?? []).map(({ text, source }) => ({
          example: {
            format: options.format ?? 'extractive',
            passage: text,
            distractors: [],
            source,
          },
          line: source?.line ?? 1,
        }));
    for await (const { example, line } of all) {
      const base =
        example.id ??
        createHash('sha256')
          .update(JSON.stringify([example.passage, example.question, example.answer]))
          .digest('hex')
          .slice(0, 12);
      let id = base;
      for (let copy = 2; ids.has(id); copy++) id = `${base}~${copy}`;
      ids.add(id);
      const whole = {
        ...example,
        id,
        source: example.source ?? { file, line },
        split: example.split ?? split,
      };
      yield { example: JSON.parse(JSON.stringify(whole)) as Example, file, line };
    }
  }
  if (ids.size === 0) throw new InputError(`${path}: found no usable rows.`);
}

export async function isProse(path: string, options: ReadOptions = {}): Promise<boolean> {
  let found = false;
  for await (const { file } of filesAt(path)) {
    const layout = options.layout ?? (await layoutOf(new Reading(file, options)));
    if (layout && !PROSE_READERS[layout]) return false;
    found ||= layout !== undefined;
  }
  return found;
}
