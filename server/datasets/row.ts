import { Reading } from '../files/reading';
import type { Split } from '../records/example';
import type { KeyStyle } from '../records/read-options';
import { advice } from '../system/advice';
import { InputError, quoted } from '../system/errors';

/** A file whose columns we cannot match to a record. `map` settles it. */
export class UnknownColumnsError extends InputError {
  constructor(
    readonly file: string,
    readonly columns: string[],
  ) {
    const shown = columns.slice(0, 30).map(quoted).join(', ');
    super(
      `${file}: cannot tell which columns hold the passage, the question and the answer. ` +
        `It has ${shown || 'none'}. ` +
        advice({
          terminal:
            'Name them with --map passage=COLUMN --map question=COLUMN --map answer=COLUMN; in a ' +
            'table without a header, give their numbers.',
          editor: 'Run Choose Dataset Columns, and name a passage or options.',
        }),
    );
  }
}

/** A file whose answer keys can be read in more than one way. `key` settles it. */
export class AmbiguousKeyError extends InputError {
  constructor(
    message: string,
    readonly styles: KeyStyle[],
  ) {
    super(message);
  }
}

/** Thrown while a row is being understood, to leave it out. The message is the cause and remedy. */
export class UnusableRow extends Error {}

export type Fields = Record<string, unknown>;

/** One row as its file holds it, before its columns mean anything. */
export interface Row {
  fields: Fields;
  line: number;
  /** Only where the row does not start its line. */
  column?: number;
  /** The split that its sheet or list is named for. */
  split?: Split;
  /** What one of our commands said about it. */
  remarks?: Fields;
}

/** The questions of one row, and the fields that they share. */
export interface InnerRows {
  shared: Fields;
  members: unknown[];
}

/** A layout's reader. It may be called again, to look ahead. */
export type RowReader = (reading: Reading) => AsyncIterable<Row>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export type Opening = Pick<Row, 'line' | 'column'>;

export const openings = new WeakMap<Fields, Opening>();

/** Where an object of a JSON document opens, for the questions inside a row. */
export function openingOf(fields: Fields): Opening | undefined {
  return openings.get(fields);
}
