// The files that questions came from, and where their passages are now.
import type { PassagePlace } from '../../authoring/sources/locate';
import { isAtHand, marksOf, sourcesOf } from '../../authoring/sources/marks';
import { type Sought, soughtOf } from '../../authoring/sources/matching';
import type { SourceFile } from '../../authoring/sources/spots';
import * as housekeeping from '../../project/upkeep/housekeeping';
import { type ByReviewer, type InProject, job } from '../job';
import { keeperOf, logsOf } from '../open-project';

/** A file or a folder. Absent: the questions that have no source are meant. */
type OfSource = ByReviewer & { path?: string };
type InFile = InProject & { file: SourceFile };

export const listSources = job('server', async (place: InProject) =>
  sourcesOf((await logsOf(place).list()).reviews),
);

export const forgetSource = job('server', async (of: OfSource) =>
  housekeeping.forgetSource(await keeperOf(of), of.path),
);

export const shareSource = job('server', async (of: OfSource) =>
  housekeeping.shareSource(await keeperOf(of), of.path),
);

export const moveSource = job('server', async (of: OfSource & { path: string; to: string }) =>
  housekeeping.moveSource(await keeperOf(of), of.path, of.to),
);

/** It is gentle, because killing its worker would lose what that has read. */
export const locate = job(
  { in: 'sources', gentle: true },
  async ({ file, sought }: { file: SourceFile; sought: Sought[] }) =>
    (await import('../../authoring/sources/locate')).locate(file, sought),
);

export const marksIn = job('server', async ({ project, file }: InFile, running) =>
  marksOf(project, file.path, (await logsOf({ project }).list()).reviews, (sought) =>
    running.ask(locate, { file, sought }),
  ),
);

export const placeOf = job(
  'server',
  async ({ project, file, id }: InFile & { id: string }, running): Promise<PassagePlace> => {
    const [review] = await logsOf({ project }).read([id]);
    const source = review?.record.source;
    if (!source || !(await isAtHand(project, source.file))) return { state: 'missing' };
    return (await running.ask(locate, { file, sought: [soughtOf(review)] }))[0]!;
  },
);
