import type { ReaderKind } from './check';
import type { Format } from './example';

/** A reader's results on the rows of one format, each from 0 to 100. */
export interface ReaderScores {
  format: Format;
  rows: number;
  /** Exact match, or for options and yes/no the share that is right. */
  accuracy: number;
  /** Extractive rows only: word F1, and its mean with the accuracy. */
  f1?: number;
  mean?: number;
  /** Abstractive rows only. */
  rougeL?: number;
}

export interface ReaderSummary {
  reader: ReaderKind;
  model: string;
  rows: number;
  seconds: number;
  device: string;
  /** The same dev rows, before training and after. */
  before: ReaderScores[];
  dev: ReaderScores[];
  test: ReaderScores[];
  /** Present once the project has a masked LM with extractive dev rows. */
  contest?: { rows: number; mlmF1: number; seq2seqF1: number };
  /** The reader that now takes extractive rows, unless the author chooses. */
  extractive: ReaderKind;
}
