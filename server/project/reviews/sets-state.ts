import { type Format, FORMATS } from '../../records/example';
import type { ReadChoices } from '../../records/read-options';
import type { Review } from './state';

export const DEFAULT_SET = 'default';

/** How many questions of each format a set should hold. Rejected ones do not count. */
export type Targets = Partial<Record<Format, number>>;

/** What the authors have said about a set. Its questions are in the review logs. */
export interface QuestionSet {
  name: string;
  targets: Targets;
  /** The folders that it was generated from, relative to the project. */
  folders: string[];
  /** The ids of the rejected questions that Top Up has replaced. */
  replaced: string[];
  /** Its files and folders, by the hashes of their paths. Git has only the `shared` ones. */
  watched: Record<'shared' | 'local', Record<string, Watched>>;
}

export interface Watched {
  read: ReadChoices;
  /** The hashes of the passages that it had. */
  passages?: string[];
}

export interface SetSummary extends Pick<QuestionSet, 'name' | 'targets'> {
  counts: Record<Format, Record<Review['status'], number>>;
  /** What Top Up would write. */
  missing: Record<Format, number>;
}

export function emptySet(name: string): QuestionSet {
  return { name, targets: {}, folders: [], replaced: [], watched: { shared: {}, local: {} } };
}

/** A format with a target lacks the rest of it; one without lacks its rejected questions. */
export function summaryOf(set: QuestionSet, reviews: Review[]): SetSummary {
  const counts = byFormat(() => ({ pending: 0, accepted: 0, rejected: 0, disputed: 0 }));
  for (const review of reviews) {
    if (review.set === set.name) counts[review.record.format][review.status]++;
  }
  const missing = byFormat((format) => {
    const [target, { pending, accepted, disputed }] = [set.targets[format], counts[format]];
    return target === undefined
      ? unreplaced(set, reviews, format).length
      : Math.max(0, target - pending - accepted - disputed);
  });
  return { name: set.name, targets: set.targets, counts, missing };
}

/** The ids of a format's rejected questions that nothing has replaced. */
export function unreplaced(set: QuestionSet, reviews: Review[], format: Format): string[] {
  const replaced = new Set(set.replaced);
  return reviews
    .filter((review) => review.set === set.name && review.status === 'rejected' && !review.outdated)
    .filter(({ record }) => record.format === format && !replaced.has(record.id))
    .map(({ record }) => record.id);
}

function byFormat<T>(valueOf: (format: Format) => T): Record<Format, T> {
  const entries = FORMATS.map((format) => [format, valueOf(format)]);
  return Object.fromEntries(entries) as Record<Format, T>;
}
