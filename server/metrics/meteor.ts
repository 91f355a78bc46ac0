// METEOR 1.5 for English (Denkowski and Lavie, 2014), without its paraphrase table.
import { align, type Stage } from './alignment';

const [ALPHA, BETA, GAMMA, DELTA] = [0.85, 0.2, 0.6, 0.75];
const WORTH: Record<Stage, number> = { exact: 1, stem: 0.6, synonym: 0.8 };

/** The words that the metric's definition discounts: those over a thousandth of its news corpus. */
const FUNCTION_WORDS = new Set(
  `" $ ' 's 't ( ) , - -- -lrb- -rrb- . : ? a about after all also an and are as at be been but by
  can could first for from had has have he her his i if in into is it its last more new no not of on
  one or other out over people s said she so some than that the their there they this time to two up
  was we were what when which who will with would year years you — ’ “ ”`.split(/\s+/),
);

/** What a row adds to the corpus's totals. Each word counts by its weight, except in `pairs`. */
export interface MeteorCounts {
  written: number;
  wanted: number;
  writtenMatched: number;
  wantedMatched: number;
  pairs: number;
  chunks: number;
}

/** A row's counts against the reference that suits it best. */
export function meteorCounts(hypothesis: string[], references: string[][]): MeteorCounts {
  return references
    .map((reference) => countsAgainst(hypothesis, reference))
    .reduce((best, counts) => (meteor([counts]) > meteor([best]) ? counts : best));
}

/** From 0 to 1. Counts are summed over the rows before any division. */
export function meteor(rows: readonly MeteorCounts[]): number {
  const total = (key: keyof MeteorCounts): number => rows.reduce((sum, row) => sum + row[key], 0);
  if (total('pairs') === 0) return 0;
  const precision = total('writtenMatched') / total('written');
  const recall = total('wantedMatched') / total('wanted');
  const mean = (precision * recall) / (ALPHA * precision + (1 - ALPHA) * recall);
  return mean * (1 - GAMMA * (total('chunks') / total('pairs')) ** BETA);
}

function countsAgainst(hypothesis: string[], reference: string[]): MeteorCounts {
  const { matches, chunks } = align(hypothesis, reference);
  const weight = (word: string): number => (FUNCTION_WORDS.has(word) ? 1 - DELTA : DELTA);
  const length = (words: string[]): number => words.reduce((sum, word) => sum + weight(word), 0);
  const matched = (words: string[], side: 'at' | 'to'): number =>
    matches.reduce((sum, match) => sum + WORTH[match.stage] * weight(words[match[side]]!), 0);
  const isWhole =
    chunks === 1 && [hypothesis, reference].every((all) => all.length === matches.length);
  return {
    written: length(hypothesis),
    wanted: length(reference),
    writtenMatched: matched(hypothesis, 'at'),
    wantedMatched: matched(reference, 'to'),
    pairs: matches.length,
    chunks: isWhole ? 0 : chunks,
  };
}
