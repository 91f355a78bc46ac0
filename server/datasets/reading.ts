import { advice } from '../advice';
import { InputError } from '../errors';
import { type Format, placeText, type Problem, type Split } from './example';

const PROSE_LAYOUTS = ['text', 'markdown', 'docx', 'pdf'] as const;
export type ProseLayout = (typeof PROSE_LAYOUTS)[number];

export const LAYOUTS = [
  'jsonl',
  'json',
  'table',
  'parquet',
  'mctest',
  'narrativeqa',
  'fairytaleqa',
  'unifiedqa',
  'mmlu',
  'gift',
  ...PROSE_LAYOUTS,
] as const;
export type Layout = (typeof LAYOUTS)[number];

export function isProseLayout(layout: Layout): layout is ProseLayout {
  return PROSE_LAYOUTS.some((prose) => prose === layout);
}

/** The parts of a record that an author can point at a column. */
export const MAPPABLE = [
  'passage',
  'question',
  'answer',
  'answerStart',
  'options',
  'distractors',
  'components',
  'id',
  'format',
  'split',
] as const;

/**
 * A column's name for each part, or an empty text for none. `options`, `distractors` and `components`
 * take a line of CSV: `A,B,"C, if any"`.
 */
export type ColumnMap = Partial<Record<(typeof MAPPABLE)[number], string>>;

/** How an answer key names its option. */
export const KEY_STYLES = ['text', 'letter', 'from-0', 'from-1'] as const;
export type KeyStyle = (typeof KEY_STYLES)[number];

export interface Listeners {
  onProblem?: (problem: Problem) => void;
  /** Hears what concerns a whole file, such as a guess at its encoding or at a column. */
  onWarning?: (message: string) => void;
  /** Hears, once a folder is read, which file went to which split. */
  onSplits?: (account: string) => void;
}

export interface ReadOptions extends Listeners {
  /** Overrides what the content suggests. */
  layout?: Layout;
  map?: ColumnMap;
  /** Overrides every row's inferred format. */
  format?: Format;
  /** Settles keys that could name more than one option. */
  key?: KeyStyle;
  /**
   * Whether a record keeps its `score`, `check` and other remarks. They are true of one question
   * only, so they are for copying a record, and not for making a new one from it.
   */
  remarks?: boolean;
  /** Whether a record keeps the columns that are no part of it. */
  columns?: boolean;
  /** Whether a row that cannot be used ends the reading. */
  strict?: boolean;
}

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

/** A layout's reader. It may be called again, to look ahead. */
export type RowReader = (reading: Reading) => AsyncIterable<Row>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A piece of an author's text, short enough for a message. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 57)}…` : text);
}

/** What tells a row from the others on its line. */
export interface Sign {
  column?: number;
  id?: string;
}

/** One pass over one file: its options, and the way to speak about its lines. */
export class Reading {
  /** The sheet being read, where a workbook has several. */
  sheet?: string;
  private readonly warned = new Set<string>();

  constructor(
    readonly file: string,
    readonly options: ReadOptions = {},
  ) {}

  /** A look ahead in the same file, which leaves the reporting to this pass. */
  quietly(): Reading {
    const { layout, map } = this.options;
    return new Reading(this.file, { layout, map });
  }

  skip(line: number | undefined, message: string, row: Sign = {}): void {
    if (this.options.strict) throw this.error(line, message, row);
    this.report(line, 'skipped', message, row);
  }

  mend(line: number, message: string, row: Sign = {}): void {
    this.report(line, 'mended', message, row);
  }

  warn(message: string): void {
    if (!this.warned.has(message)) this.options.onWarning?.(`${this.file}: ${message}`);
    this.warned.add(message);
  }

  error(line: number | undefined, message: string, row: Sign = {}): InputError {
    const place = placeText({ file: this.file, line, column: row.column });
    return new InputError(`${place}: ${this.placed(message, row)}`);
  }

  private report(
    line: number | undefined,
    outcome: Problem['outcome'],
    text: string,
    row: Sign,
  ): void {
    const [{ column }, message] = [row, this.placed(text, row)];
    this.options.onProblem?.({
      file: this.file,
      line,
      ...(column && { column }),
      outcome,
      message,
    });
  }

  private placed(message: string, { column, id }: Sign): string {
    if (this.sheet !== undefined) return `in the sheet ${quoted(this.sheet)}, ${message}`;
    return column && id !== undefined ? `in the row ${quoted(id)}, ${message}` : message;
  }
}
