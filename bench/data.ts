import { join } from 'node:path';
import { readComplete } from '../server/learning/planning/task-data';
import type { Example } from '../server/records/example';
import { Random } from '../server/system/random';
import { silent } from '../server/system/reporter';

/** A public dataset's path. The benchmarks find them all under `UQG_DATA`. */
export function dataPath(name: string): string {
  const folder = process.env.UQG_DATA;
  if (!folder) throw new Error(`Set UQG_DATA to the folder that holds ${name}.`);
  return join(folder, name);
}

/** The same seeded sample of a dataset's rows on every run. */
export async function sample(name: string, count: number): Promise<Example[]> {
  const examples = await readComplete(dataPath(name), {}, silent);
  return new Random(1).shuffled(examples).slice(0, count);
}
