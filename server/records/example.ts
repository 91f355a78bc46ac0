export const FORMATS = ['extractive', 'abstractive', 'multichoice', 'boolean'] as const;
export type Format = (typeof FORMATS)[number];

export const SPLITS = ['train', 'dev', 'test'] as const;
export type Split = (typeof SPLITS)[number];

/** Where a record came from. `line` counts from 1; `start` and `end` are UTF-16 offsets. */
export interface Source {
  file: string;
  line?: number;
  start?: number;
  end?: number;
}

/** The record: one JSON object a line, in and out of every command. */
export interface Example {
  id: string;
  format: Format;
  /** Empty where a question stands alone, as in a quiz. */
  passage: string;
  /** `yes` or `no` for a boolean row. */
  answer?: string;
  /** The answer's offset in the passage, in UTF-16 units. Absent where there is no span. */
  answerStart?: number;
  distractors: string[];
  /** The answer's index among the options. Kept only where one option refers to the others. */
  answerPlace?: number;
  question?: string;
  /** Why the answer is right, in a line. */
  explanation?: string;
  /** More gold questions. */
  references?: string[];
  /** More gold answers. */
  answers?: string[];
  /** Further named parts of the model's input. */
  components?: Record<string, string>;
  source?: Source;
  split?: Split;
  origin?: 'model' | 'edited' | 'human';
  /** The model that wrote the question, before any edit. */
  writer?: string;
  /** Who accepted the question. */
  reviewer?: string;
  /** The author's own columns, where the reading asked for them. A file has them as fields. */
  columns?: Record<string, unknown>;
  /** Where the row was read, if `source` does not say. It goes with a copy, and into no file. */
  [PLACE]?: Place;
  /** Marks a reviewed question for an export to count. It too goes into no file. */
  [FAILED_CHECK]?: true;
}

/** A row in its dataset. Lines and columns count from 1. */
export interface Place {
  file: string;
  line?: number;
  /** Only where the row does not start its line. */
  column?: number;
}

export const PLACE = Symbol('place');
export const FAILED_CHECK = Symbol('failed check');

/** A record's own `source` may name the prose that it was written from. */
export function placeOf(example: Example): Place | undefined {
  const { [PLACE]: place, source } = example;
  return place ?? (source && { file: source.file, line: source.line });
}

export function placeText({ file, line, column }: Place): string {
  return [file, line, column].filter((part) => part !== undefined).join(':');
}

/** A stretch of prose to ask about. */
export interface Passage {
  text: string;
  /** The headings above it, as "Title: Nearest heading". It becomes a record's `Topic` component. */
  topic?: string;
  source?: Source;
}

/** A passage that yields no question. */
export interface PassedOver extends Passage {
  /** Why, as a sentence. */
  reason: string;
}

/** Something wrong with one row of a dataset. */
export interface Problem extends Place {
  /** `skipped`: the row was left out. `mended`: it was repaired and kept. */
  outcome: 'skipped' | 'mended';
  /** The cause and the remedy. */
  message: string;
}
