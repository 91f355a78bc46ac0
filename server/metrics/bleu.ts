const ORDERS = [1, 2, 3, 4];

/** What a row adds to the corpus's totals. The lists have an entry for each length of n-gram. */
export interface BleuCounts {
  length: number;
  /** The length of the reference that is closest in length. */
  expected: number;
  proposed: number[];
  matched: number[];
}

/** An n-gram matches no more often than any one reference holds it. */
export function bleuCounts(words: string[], references: string[][]): BleuCounts {
  const matched = ORDERS.map((n) => {
    const allowed = references.map((reference) => countNgrams(reference, n));
    let total = 0;
    for (const [ngram, count] of countNgrams(words, n)) {
      total += Math.min(count, Math.max(...allowed.map((counts) => counts.get(ngram) ?? 0)));
    }
    return total;
  });
  const proposed = ORDERS.map((n) => Math.max(0, words.length - n + 1));
  return { length: words.length, expected: closestLength(words, references), proposed, matched };
}

/**
 * Corpus BLEU-1 to 4, from 0 to 1, unsmoothed. Counts are summed over the rows before any division.
 * A single sentence needs `smoothed`, which adds one to the counts of longer n-grams, as Lin and
 * Och (2004) do.
 */
export function bleu(rows: readonly BleuCounts[], smoothed = false): number[] {
  const total = (count: (row: BleuCounts) => number): number =>
    rows.reduce((sum, row) => sum + count(row), 0);
  const [length, expected] = [total((row) => row.length), total((row) => row.expected)];
  const brevity = length < expected ? Math.exp(1 - expected / length) : 1;

  let product = 1;
  return ORDERS.map((n, at) => {
    const added = Number(smoothed && n > 1);
    const proposed = added + total((row) => row.proposed[at]!);
    product *= proposed === 0 ? 0 : (added + total((row) => row.matched[at]!)) / proposed;
    return brevity * product ** (1 / n);
  });
}

function countNgrams(words: string[], n: number): Map<string, number> {
  const counts = new Map<string, number>();
  for (let start = 0; start + n <= words.length; start++) {
    const ngram = words.slice(start, start + n).join(' ');
    counts.set(ngram, (counts.get(ngram) ?? 0) + 1);
  }
  return counts;
}

/** The shorter one wins a tie. */
function closestLength(words: string[], references: string[][]): number {
  const distance = (length: number): number => Math.abs(length - words.length);
  return references
    .map(({ length }) => length)
    .sort((a, b) => distance(a) - distance(b) || a - b)[0]!;
}
