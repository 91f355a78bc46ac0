import { STOP_WORDS } from '../../language/stop-words';
import type { Example } from '../../records/example';

/** scikit-learn's `\b\w\w+\b`, with Python's meaning of `\w`. */
const TERM = /[\p{L}\p{N}_]{2,}/gu;
/** The smoothed idf, ln((1 + 2) / (1 + df)) + 1, of a term that only one of two documents holds. */
const LONE_IDF = Math.log(3 / 2) + 1;

/**
 * Eq. 7: the cosine of the TF-IDF vectors of a new task and of the kept examples, from 0 to 1, as
 * scikit-learn's TfidfVectorizer gives it. It is 0 where either has no terms.
 */
export function similarity(
  task: Example[],
  kept: Example[],
  { dropStopWords }: { dropStopWords: boolean },
): number {
  const a = countTerms(task, dropStopWords);
  const b = countTerms(kept, dropStopWords);
  // Only shared terms add to the product, and their idf is 1.
  let product = 0;
  for (const [term, count] of a) product += count * (b.get(term) ?? 0);
  return product === 0 ? 0 : product / Math.sqrt(squaredNorm(a, b) * squaredNorm(b, a));
}

/** A passage counts once however many questions it has, or it would drown them. */
function countTerms(examples: Example[], dropStopWords: boolean): Map<string, number> {
  const texts = [
    ...new Set(examples.map(({ passage }) => passage)),
    ...examples.flatMap(({ answer = '', question = '' }) => [answer, question]),
  ];
  const counts = new Map<string, number>();
  for (const text of texts) {
    for (const term of text.toLowerCase().match(TERM) ?? []) {
      if (!(dropStopWords && STOP_WORDS.has(term))) counts.set(term, (counts.get(term) ?? 0) + 1);
    }
  }
  return counts;
}

function squaredNorm(counts: Map<string, number>, other: Map<string, number>): number {
  let sum = 0;
  for (const [term, count] of counts) sum += (count * (other.has(term) ? 1 : LONE_IDF)) ** 2;
  return sum;
}
