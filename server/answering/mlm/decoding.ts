import type { Range } from '../../encoding/tokenizer';
import type { Word } from '../../encoding/word-piece';

/** What one pass says of each mask. */
export interface Masks {
  /** [masks, vocabulary] */
  logProbabilities: Float32Array;
  vocabulary: number;
  separatorId: number;
}

export interface Scored {
  /** Comparable between windows: higher is likelier. */
  score: number;
}

type Span = Range & Scored;

// These three were chosen on SQuAD dev rows.
/** How many of the likeliest spans have a vote. */
const VOTERS = 20;
/** Later masks are less sure, so a span's score gains this much times the log of its length. */
const LENGTH_BONUS = 0.5;
/** From this chance of `[SEP]` at the first mask, the answer may well be in another window. */
const DOUBT = 0.3;

export function mayBeElsewhere(masks: Masks): boolean {
  return Math.exp(at(masks, 0, masks.separatorId)) >= DOUBT;
}

/**
 * The run of whole words that best overlaps the likeliest ones, with the score of the likeliest.
 * Each mask guesses alone, so the likeliest is too often one word of the answer. Never an empty one.
 */
export function bestSpan(masks: Masks, runs: readonly (readonly Word[])[]): Span | undefined {
  const voters = likeliestSpans(masks, runs);
  if (voters.length === 0) return undefined;
  const { score } = voters[0]!;
  const votes = voters.map((span) =>
    voters.reduce((sum, voter) => sum + Math.exp(voter.score - score) * overlap(span, voter), 0),
  );
  return { ...voters[votes.indexOf(Math.max(...votes))]!, score };
}

/** The `VOTERS` best of all that the masks can spell, best first. */
function likeliestSpans(masks: Masks, runs: readonly (readonly Word[])[]): Span[] {
  const count = countOf(masks);
  let spans: Span[] = [];
  for (const words of runs) {
    for (const [first, { start }] of words.entries()) {
      let [sum, length] = [0, 0];
      for (const { ids, end } of words.slice(first, first + count)) {
        if (length + ids.length > count) break;
        for (const id of ids) sum += at(masks, length++, id);
        const score = scoreOf(masks, sum, length) + LENGTH_BONUS * Math.log(length);
        if (spans.length === VOTERS && score <= spans.at(-1)!.score) continue;
        spans = [...spans, { start, end, score }]
          .sort((a, b) => b.score - a.score)
          .slice(0, VOTERS);
      }
    }
  }
  return spans;
}

/** The F1 of two ranges' characters. */
function overlap(a: Range, b: Range): number {
  const shared = Math.max(0, Math.min(a.end, b.end) - Math.max(a.start, b.start));
  return (2 * shared) / (a.end - a.start + (b.end - b.start));
}

/** Each mask's likeliest token, up to the first `[SEP]`. */
export function freeAnswer(masks: Masks): { ids: number[] } & Scored {
  const { logProbabilities, vocabulary, separatorId } = masks;
  const ids: number[] = [];
  let sum = 0;
  for (let mask = 0; mask < countOf(masks); mask++) {
    const row = logProbabilities.subarray(mask * vocabulary, (mask + 1) * vocabulary);
    const id = row.reduce((best, value, other) => (value > row[best]! ? other : best), 0);
    if (id === separatorId) break;
    ids.push(id);
    sum += row[id]!;
  }
  return { ids, score: scoreOf(masks, sum, ids.length) };
}

/** The mean log-probability of an answer's tokens and, where there is a mask for it, its `[SEP]`. */
function scoreOf(masks: Masks, sum: number, length: number): number {
  if (length === countOf(masks)) return sum / length;
  return (sum + at(masks, length, masks.separatorId)) / (length + 1);
}

function at({ logProbabilities, vocabulary }: Masks, mask: number, id: number): number {
  return logProbabilities[mask * vocabulary + id]!;
}

function countOf({ logProbabilities, vocabulary }: Masks): number {
  return logProbabilities.length / vocabulary;
}
