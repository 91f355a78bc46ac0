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

/** The likeliest run of whole words, of all that the masks can spell. Never an empty one. */
export function bestSpan(masks: Masks, words: readonly Word[]): (Range & Scored) | undefined {
  const count = countOf(masks);
  let best: (Range & Scored) | undefined;
  for (const [first, { start }] of words.entries()) {
    let [sum, length] = [0, 0];
    for (const { ids, end } of words.slice(first, first + count)) {
      if (length + ids.length > count) break;
      for (const id of ids) sum += at(masks, length++, id);
      const score = scoreOf(masks, sum, length);
      if (!best || score > best.score) best = { start, end, score };
    }
  }
  return best;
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
