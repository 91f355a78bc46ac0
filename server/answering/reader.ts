import type { Backend, Decoder, Pair, Weights } from '../backends/backend';
import type { Network } from '../backends/ops';
import type { ReaderKind } from '../records/check';
import type { Example } from '../records/example';
import type { Query } from '../records/question';
import { InputError } from '../system/errors';
import { leaveOut, type Reporter } from '../system/reporter';

export const DECODINGS = ['span', 'free'] as const;
export type AnswerDecoding = (typeof DECODINGS)[number];

export interface Answered extends Query {
  predicted: string;
  reader: ReaderKind;
}

/** A model on a device, ready to answer. */
export interface Reader {
  answer(rows: readonly Query[], onProgress?: (done: number) => void): Promise<string[]>;
  close(): Promise<void>;
}

/** A model folder, with the way in which its kind of reader sees a row. */
export interface ReaderModel {
  kind: ReaderKind;
  folder: string;
  /** The same as that of any other model that reads the same weights. */
  identity: string;
  network: Network;
  weights: Weights;
  /** Why the row cannot be answered, and the remedy. Nothing, if it can. */
  refusal(row: Query): string | undefined;
  /** Whether the reader sees only part of the row's passage. */
  cuts(row: Query): boolean;
  /** What the row teaches, or why it cannot be learned. */
  lesson(row: Query, answer: string): Pair[] | string;
  open(backend: Backend, options: ReaderOptions): Promise<Reader>;
}

export interface ReaderOptions {
  /** For a masked LM. Absent: spans for extractive rows, and free for the rest. */
  decoding?: AnswerDecoding;
  /** For a T5: a decoder with its very weights, which stays its lender's to dispose of. */
  borrowed?: Decoder;
}

export function hasQuestion(row: Example): row is Query {
  return Boolean(row.question?.trim());
}

/** The rows that `modelOf` their format can answer. The others are reported, and counted. */
export function answerable(
  rows: readonly Example[],
  modelOf: (row: Example) => ReaderModel,
  reporter: Reporter,
  strict?: boolean,
): Query[] {
  const taken = rows.filter((row): row is Query => {
    const refusal = hasQuestion(row)
      ? modelOf(row).refusal(row)
      : 'The row has no question. Add one.';
    if (refusal) leaveOut(row, refusal, reporter, strict);
    return !refusal;
  });
  reportLeftOut(taken.length, rows.length, 'answer', reporter);
  const cut = taken.filter((row) => modelOf(row).cuts(row)).length;
  if (cut > 0) {
    reporter.warn(
      `In ${cut} of ${taken.length} rows, the reader sees only the part of the passage that has ` +
        "the most of the question's words.",
    );
  }
  return taken;
}

export function reportLeftOut(taken: number, all: number, verb: string, reporter: Reporter): void {
  if (taken === all) return;
  if (taken === 0) {
    throw new InputError(`The reader can ${verb} none of the ${all} rows. Mend them as reported.`);
  }
  reporter.warn(`The reader cannot ${verb} ${all - taken} of ${all} rows, which are left out.`);
}
