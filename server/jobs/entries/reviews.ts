import { acceptable, matcherOf, type ReviewFilter, tallyOf } from '../../project/reviews/filter';
import type { Decision, Written } from '../../project/reviews/reviews';
import type { Review } from '../../project/reviews/state';
import { type ByReviewer, type InProject, job } from '../job';
import { keeperOf, logsOf } from '../open-project';

/** How many questions one step changed, and the first of them. */
export interface ReviewStep {
  count: number;
  first?: Review;
}

type Filtered = InProject & { filter: ReviewFilter };

/** Oldest first. A page reads only those questions that it shows, however many there are. */
export const findReviews = job('server', async (request: Filtered) => {
  const { reviews, problems } = await logsOf(request).list();
  const ids = reviews.filter(matcherOf(request.filter)).map(({ record }) => record.id);
  return { ids, tally: tallyOf(reviews, request.filter), problems };
});

export const readReviews = job('server', (request: InProject & { ids: string[] }) =>
  logsOf(request).read(request.ids),
);

export const countReviews = job('server', async (request: Filtered) =>
  tallyOf((await logsOf(request).list()).reviews, request.filter),
);

// These are answered once their entries are on the disk.

export const decide = job('server', async (request: ByReviewer & Decision) => {
  const { logs, by } = await keeperOf(request);
  return logs.decide(request, by);
});

export const writeByHand = job('server', async (request: ByReviewer & Written) => {
  const { logs, by } = await keeperOf(request);
  return logs.write(request, by);
});

export const acceptPassed = job('server', async (request: ByReviewer & Filtered) => {
  const { logs, by } = await keeperOf(request);
  const matches = matcherOf(request.filter);
  return stepOf(await logs.acceptAll((review) => acceptable(review) && matches(review), by));
});

export const undo = job('server', async (request: ByReviewer) => {
  const { logs, by } = await keeperOf(request);
  return stepOf(await logs.undo(by));
});

function stepOf(changed: Review[]): ReviewStep {
  return { count: changed.length, first: changed[0] };
}
