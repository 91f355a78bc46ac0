import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { link, readFile, rm, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { ExpectedError, hasCode } from '../errors';
import { parseJson } from '../json-file';
import { layoutOf, prepareProject } from './layout';

const Holder = z.object({ pid: z.int(), host: z.string(), task: z.string(), since: z.string() });
type Holder = z.infer<typeof Holder>;

/** Runs `work` as the project's only trainer. The lock of a trainer that died is taken over. */
export async function asOnlyTrainer<T>(
  project: string,
  task: string,
  work: () => Promise<T>,
): Promise<T> {
  await prepareProject(project);
  const path = join(layoutOf(project).learned, 'trainer.lock');
  const me: Holder = { pid: process.pid, host: hostname(), task, since: new Date().toISOString() };
  while (!(await create(path, JSON.stringify(me)))) {
    const text = await readFile(path, 'utf8').catch((error: unknown) => {
      if (!hasCode(error, 'ENOENT')) throw error;
    });
    if (text === undefined) continue;
    const holder = parseJson(text, Holder, path, 'If no training is running, delete the file.');
    if (isAlive(holder)) {
      throw new ExpectedError(
        `Process ${holder.pid} on ${holder.host} has been training "${holder.task}" in this ` +
          `project since ${holder.since}. Wait for it or stop it. If it is gone, delete ${path}.`,
      );
    }
    await rm(path, { force: true });
  }
  // A scheduler ends a job with this signal, on a machine whose processes others cannot ask after.
  const onTerminate = (): void => {
    rmSync(path, { force: true });
    process.kill(process.pid, 'SIGTERM');
  };
  process.once('SIGTERM', onTerminate);
  try {
    return await work();
  } finally {
    process.off('SIGTERM', onTerminate);
    await rm(path, { force: true });
  }
}

/** Creates a file unless it exists. A link appears whole, so nobody reads half a lock. */
async function create(path: string, text: string): Promise<boolean> {
  const draft = `${path}.${randomUUID()}.tmp`;
  await writeFile(draft, text);
  try {
    await link(draft, path).catch((error: unknown) => {
      // Some file systems have no links.
      if (!hasCode(error, 'EPERM', 'ENOTSUP', 'ENOSYS')) throw error;
      return writeFile(path, text, { flag: 'wx' });
    });
    return true;
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false;
    throw error;
  } finally {
    await rm(draft, { force: true });
  }
}

/** A process on another machine cannot be asked, so it counts as alive. */
export function isAlive({ pid, host }: Pick<Holder, 'pid' | 'host'>): boolean {
  if (host !== hostname()) return true;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return !hasCode(error, 'ESRCH');
  }
}
