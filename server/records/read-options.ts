import type { Format, Problem } from './example';

/** The documents that are text, which an editor can show and select from. */
const TEXT_LAYOUTS = [
  'text',
  'markdown',
  'mdx',
  'html',
  'rst',
  'latex',
  'notebook',
  'subtitles',
] as const;

export type TextLayout = (typeof TEXT_LAYOUTS)[number];

const PROSE_LAYOUTS = [...TEXT_LAYOUTS, 'docx', 'pdf'] as const;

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
  'aiken',
  'text2qti',
  'anki',
  ...PROSE_LAYOUTS,
] as const;

export type Layout = (typeof LAYOUTS)[number];

export function isProseLayout(layout: Layout): layout is ProseLayout {
  return PROSE_LAYOUTS.some((prose) => prose === layout);
}

export function isTextLayout(layout?: Layout): layout is TextLayout {
  return TEXT_LAYOUTS.some((text) => text === layout);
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
  /** Of the text files that are not Unicode: a WHATWG label, or one of VS Code's names. */
  encoding?: string;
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

/** What an author has settled about a dataset that its content leaves open. */
export type ReadChoices = Omit<ReadOptions, keyof Listeners>;

export interface Dataset {
  path: string;
  read?: ReadChoices;
}
