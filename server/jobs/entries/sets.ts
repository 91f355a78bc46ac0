import { sourcesOfSet as sourcesAtHand } from '../../authoring/sources/marks';
import { changeSet, type SetChange, setsWith } from '../../project/reviews/sets';
import { summaryOf } from '../../project/reviews/sets-state';
import * as housekeeping from '../../project/upkeep/housekeeping';
import { type ByReviewer, type InProject, job } from '../job';
import { keeperOf, logsOf } from '../open-project';

interface OfSet extends InProject {
  set: string;
}

export const listSets = job('server', async (place: InProject) => {
  const { reviews } = await logsOf(place).list();
  return (await setsWith(place.project, reviews)).map((set) => summaryOf(set, reviews));
});

/** Creates the set if it is new. Without `targets`, those that it has stay. */
export const saveSet = job(
  'server',
  async ({ project, set, targets, replaced }: OfSet & Pick<SetChange, 'targets' | 'replaced'>) => {
    await changeSet(project, set, { targets, replaced });
    return null;
  },
);

export const renameSet = job('server', async (request: ByReviewer & OfSet & { name: string }) => {
  await housekeeping.renameSet(await keeperOf(request), request.set, request.name);
  return null;
});

export const deleteSet = job('server', async (request: ByReviewer & OfSet) =>
  housekeeping.deleteSet(await keeperOf(request), request.set),
);

/** The files and folders that a set's questions came from, where they still exist. */
export const sourcesOfSet = job('server', async (request: OfSet, running) =>
  sourcesAtHand(request.project, request.set, (await logsOf(request).list()).reviews, running),
);
