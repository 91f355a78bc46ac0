const LONGEST_NGRAM = 4;

/**
 * Corpus BLEU-1 to 4, from 0 to 1, unsmoothed. Counts are summed over the rows before any division,
 * and each row is measured against the reference closest to it in length. A single sentence needs
 * `smoothed`, which adds one to the counts of longer n-grams, as Lin and Och (2004) do.
 */
export function bleu(hypotheses: string[][], references: string[][][], smoothed = false): number[] {
  let length = 0;
  let expected = 0;
  hypotheses.forEach((words, row) => {
    length += words.length;
    expected += closestLength(words, references[row]!);
  });
  const brevity = length < expected ? Math.exp(1 - expected / length) : 1;

  let product = 1;
  return Array.from({ length: LONGEST_NGRAM }, (_, index) => {
    product *= precision(hypotheses, references, index + 1, Number(smoothed && index > 0));
    return brevity * product ** (1 / (index + 1));
  });
}

/** An n-gram matches no more often than any one reference holds it. */
function precision(
  hypotheses: string[][],
  references: string[][][],
  n: number,
  added: number,
): number {
  let matched = added;
  let proposed = added;
  hypotheses.forEach((words, row) => {
    const allowed = references[row]!.map((reference) => countNgrams(reference, n));
    for (const [ngram, count] of countNgrams(words, n)) {
      proposed += count;
      matched += Math.min(count, Math.max(...allowed.map((counts) => counts.get(ngram) ?? 0)));
    }
  });
  return proposed === 0 ? 0 : matched / proposed;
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
