import { keepOutOfGit } from '../project/git';
import { gitOrLoginName } from '../project/reviews/reviewer';
import { Reviews } from '../project/reviews/reviews';
import type { Keeper } from '../project/upkeep/housekeeping';
import type { ByReviewer, InProject } from './job';

/** A process keeps a project open from its first job on. */
const projects = new Map<string, { logs: Reviews; usualReviewer?: Promise<string> }>();

export function logsOf({ project }: InProject): Reviews {
  if (!projects.has(project)) {
    projects.set(project, { logs: new Reviews(project) });
    void keepOutOfGit(project);
  }
  return projects.get(project)!.logs;
}

export async function keeperOf({ project, reviewer }: ByReviewer): Promise<Keeper> {
  const logs = logsOf({ project });
  const by = reviewer ?? (await (projects.get(project)!.usualReviewer ??= gitOrLoginName(project)));
  return { project, logs, by };
}
