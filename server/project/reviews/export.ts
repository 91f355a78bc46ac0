import { Ids } from '../../datasets/ids';
import type { Example, Problem } from '../../records/example';
import { InputError } from '../../system/errors';
import { Reviews } from './reviews';

/** The accepted questions of a set, or of all, each with whoever accepted it, and its row's id. */
export async function acceptedForExport(
  project: string,
  set?: string,
): Promise<{ rows: Example[]; disputed: number; problems: Problem[] }> {
  const { reviews, problems } = await new Reviews(project).list();
  const wanted = reviews.filter((review) => set === undefined || review.set === set);
  if (set !== undefined && wanted.length === 0 && reviews.length > 0) {
    const names = [...new Set(reviews.map((review) => `"${review.set}"`))].join(', ');
    throw new InputError(`${project} has no questions in a set "${set}". It has ${names}.`);
  }
  const ids = new Ids(project);
  const rows = wanted
    .filter(({ status }) => status === 'accepted')
    .map(({ record, rowId, decisions }) => ({
      ...record,
      id: ids.next({ ...record, id: rowId ?? record.id }),
      reviewer: [...new Set(decisions.map(({ by }) => by))].join(', '),
    }));
  if (rows.length === 0) {
    const place = set === undefined ? project : `The set "${set}"`;
    throw new InputError(`${place} has no accepted question. Accept some in the review page.`);
  }
  return { rows, disputed: wanted.filter(({ status }) => status === 'disputed').length, problems };
}
