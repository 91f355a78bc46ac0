import { type Check, type Fault, passes } from '../../records/check';
import type { Format } from '../../records/example';
import type { Review } from './state';

/** `open`: pending or disputed. */
export type ReviewState = 'open' | 'accepted' | 'rejected' | 'disputed' | 'all';

/** What the check made of a question. One that `failed` has any number of the doubts after that. */
export type Finding =
  | 'passed'
  | 'failed'
  | 'disagrees'
  | Fault
  | 'relabelled'
  | 'givesAway'
  | 'misquotes'
  | 'duplicate'
  | 'unchecked';

export interface ReviewFilter {
  state: ReviewState;
  set?: string;
  format?: Format;
  finding?: Finding;
  /** Each of these words is in the question, an option, the passage, its topic or the source's path. */
  search?: string;
  /** The whole texts of some passages: those of one paragraph, in part or as it was. */
  passages?: string[];
  ids?: string[];
}

/** How many questions a filter has in each state, and how many of its own `acceptable` takes. */
export type Tally = Record<ReviewState | 'acceptable', number>;

/** Nothing is held against a question that passed, though the reader worded its answer otherwise. */
const doubt =
  (holds: (check: Check) => boolean | undefined) =>
  (check: Check | undefined): boolean =>
    check?.passed === false && holds(check) === true;

const FINDINGS: Record<Finding, (check: Check | undefined) => boolean> = {
  passed: passes,
  failed: doubt(() => true),
  disagrees: doubt(({ agrees, relabelled }) => !agrees && !relabelled),
  wrong: doubt(({ fault }) => fault === 'wrong'),
  broken: doubt(({ fault }) => fault === 'broken'),
  options: doubt(({ fault }) => fault === 'options'),
  relabelled: doubt(({ relabelled }) => relabelled),
  givesAway: doubt(({ givesAway }) => givesAway),
  misquotes: doubt(({ misquotes }) => misquotes),
  duplicate: doubt(({ duplicate }) => duplicate),
  unchecked: (check) => !check,
};

/** A review is replaced whenever it changes, so its text cannot go stale. */
const searchTexts = new WeakMap<Review, string>();

export function matcherOf(filter: ReviewFilter): (review: Review) => boolean {
  const { state, set, format, finding, search = '', passages } = filter;
  const ids = filter.ids && new Set(filter.ids);
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (review) =>
    isIn(state, review) &&
    (set === undefined || review.set === set) &&
    (format === undefined || review.record.format === format) &&
    (finding === undefined || FINDINGS[finding](review.check)) &&
    (passages === undefined || passages.includes(review.record.passage)) &&
    (ids === undefined || ids.has(review.record.id)) &&
    words.every((word) => searchTextOf(review).includes(word));
}

/** Whether a question may be accepted unread. One that anyone has judged may not. */
export function acceptable({ status, check }: Review): boolean {
  return status === 'pending' && passes(check);
}

export function tallyOf(reviews: Review[], filter: ReviewFilter): Tally {
  const tally = { open: 0, accepted: 0, rejected: 0, disputed: 0, all: 0, acceptable: 0 };
  for (const review of reviews.filter(matcherOf({ ...filter, state: 'all' }))) {
    tally.all++;
    if (review.status !== 'pending') tally[review.status]++;
    if (isIn('open', review)) tally.open++;
    if (acceptable(review) && isIn(filter.state, review)) tally.acceptable++;
  }
  return tally;
}

function isIn(state: ReviewState, { status }: Review): boolean {
  if (state === 'open') return status === 'pending' || status === 'disputed';
  return state === 'all' || state === status;
}

function searchTextOf(review: Review): string {
  let text = searchTexts.get(review);
  if (text === undefined) {
    const { question, answer, distractors, passage, components, source } = review.record;
    const parts = [question, answer, ...distractors, passage, components?.Topic, source?.file];
    text = parts.join('\n').toLowerCase();
    searchTexts.set(review, text);
  }
  return text;
}
