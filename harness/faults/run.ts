// Two windows and a trainer share one project, and each is killed again and again.
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { openModel } from '../../server/project/model/current-model';
import { Reviews } from '../../server/project/reviews/reviews';
import { readSets } from '../../server/project/reviews/sets';
import { learnedTasks, openTasks, replayRows } from '../../server/project/tasks/learned';
import { Random } from '../../server/system/random';
import { silent } from '../../server/system/reporter';
import { writeTinyModel } from '../tiny-model';
import { train } from './trainer';
import { Window } from './window';

interface Faults {
  kills: number;
  /** It fixes the moments that are aimed at. What a process is doing then is up to the machine. */
  seed: number;
  /** The folder of the bundles, and an empty one to work in. */
  built: string;
  folder: string;
}

export interface Outcome {
  killed: { windows: number; trainers: number };
  acknowledged: number;
  tasks: number;
  losses: string[];
}

/** Throws if the project ever fails to open. */
export async function faultRun({ kills, seed, built, folder }: Faults): Promise<Outcome> {
  const [project, unbroken, model] = ['project', 'unbroken', 'model'].map((name) =>
    join(folder, name),
  ) as [string, string, string];
  for (const each of [project, unbroken, model]) await mkdir(each);
  await writeTinyModel(model);
  const random = new Random(seed);
  const windows = [1, 2].map((each) => new Window(built, project, new Random(seed + each)));
  const killed = { windows: 0, trainers: 0 };
  const losses = new Set<string>();

  while (killed.windows + killed.trainers < kills) {
    // Before its first event a trainer plans, and after its last step it scores and commits.
    const events = random.below(9);
    const moment = {
      events,
      delay: random.below(events === 0 ? 2000 : 10 ** (1 + random.below(3))),
    };
    const [wasKilled] = await Promise.all([
      train({ built, project, model }, moment),
      ...windows.map((window) => window.workUntilKilled()),
    ]);
    killed.trainers += Number(wasKilled);
    killed.windows += windows.length;

    const [{ reviews }, sets] = [await new Reviews(project).list(), await readSets(project)];
    for (const loss of windows.flatMap((each) => each.lostFrom(reviews, sets))) losses.add(loss);
    await replayRows(project);
    await openModel({ project, model }, silent);
  }

  await train({ built, project, model });
  const { length: tasks } = await learnedTasks(project);
  for (let task = 0; task < tasks; task++) await train({ built, project: unbroken, model });
  if (!(await weightsOf(project)).equals(await weightsOf(unbroken))) {
    losses.add('The weights are not those of an unbroken run');
  }
  const acknowledged = windows.reduce((sum, window) => sum + window.acknowledged, 0);
  return { killed, acknowledged, tasks, losses: [...losses] };
}

async function weightsOf(project: string): Promise<Buffer> {
  return readFile((await openTasks(project)).at(-1)!.folder.weightsFile);
}
