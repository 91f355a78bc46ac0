import type { Review } from './state';

/** What became of one writer's questions. Each version of the local model is a writer. */
export interface KeepRate {
  /** Absent for questions from before names were kept. */
  writer?: string;
  /** Accepted with no edit. */
  kept: number;
  edited: number;
  rejected: number;
  /** Pending, disputed, retired by an update, or accepted in bulk: nobody's verdict on the writer. */
  unjudged: number;
  /** The share of the judged that were kept. Absent where there are none. */
  rate?: number;
}

/** In the order of each writer's first question, and so the starter before the tasks. */
export function keepRatesOf(reviews: readonly Review[]): KeepRate[] {
  const rates = new Map<string | undefined, KeepRate>();
  for (const review of reviews) {
    const { writer, origin } = review.record;
    if (origin === 'human') continue;
    if (!rates.has(writer))
      rates.set(writer, { writer, kept: 0, edited: 0, rejected: 0, unjudged: 0 });
    rates.get(writer)![fateOf(review)]++;
  }
  return [...rates.values()].map((counts) => {
    const judged = counts.kept + counts.edited + counts.rejected;
    return { ...counts, rate: judged > 0 ? counts.kept / judged : undefined };
  });
}

function fateOf(review: Review): 'kept' | 'edited' | 'rejected' | 'unjudged' {
  const { status, outdated, inBulk, record } = review;
  if (outdated || inBulk) return 'unjudged';
  if (status === 'accepted') return record.origin === 'edited' ? 'edited' : 'kept';
  return status === 'rejected' ? 'rejected' : 'unjudged';
}
