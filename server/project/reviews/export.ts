import { Ids } from '../../datasets/ids';
import { type Example, FAILED_CHECK, type Problem } from '../../records/example';
import { advice } from '../../system/advice';
import { InputError } from '../../system/errors';
import { Reviews } from './reviews';
import type { Review } from './state';

/**
 * The questions of a set, or of all, each with whoever decided on it, and its row's id. Unless all
 * are accepted, each says how it stands, in a column. `disputed` counts those that were left out.
 */
export async function questionsForExport(
  project: string,
  set?: string,
  statuses: Review['status'][] = ['accepted'],
): Promise<{ rows: Example[]; reviews: Review[]; disputed: number; problems: Problem[] }> {
  const { reviews, problems } = await new Reviews(project).list();
  const wanted = reviews.filter((review) => set === undefined || review.set === set);
  if (set !== undefined && wanted.length === 0 && reviews.length > 0) {
    const names = [...new Set(reviews.map((review) => `"${review.set}"`))].join(', ');
    throw new InputError(`${project} has no questions in a set "${set}". It has ${names}.`);
  }
  const ids = new Ids(project);
  const areAccepted = statuses.every((status) => status === 'accepted');
  const chosen = wanted.filter(({ status }) => statuses.includes(status));
  const rows = chosen.map(({ record, rowId, decisions, status, check }): Example => ({
    ...record,
    id: ids.next({ ...record, id: rowId ?? record.id }),
    ...(status !== 'pending' && {
      reviewer: [...new Set(decisions.map(({ by }) => by))].join(', '),
    }),
    ...(!areAccepted && { columns: { ...record.columns, review_status: status } }),
    ...(check?.passed === false && { [FAILED_CHECK]: true }),
  }));
  if (rows.length === 0) {
    const place = set === undefined ? project : `The set "${set}"`;
    const way = advice({ terminal: ', or with "uqg accept"', editor: '' });
    const remedy = areAccepted ? ` Accept some in the review page${way}.` : '';
    throw new InputError(`${place} has no ${statuses.join(' or ')} question.${remedy}`);
  }
  const left = wanted.filter(({ status }) => status === 'disputed' && !statuses.includes(status));
  return { rows, reviews: chosen, disputed: left.length, problems };
}
