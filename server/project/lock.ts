import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { link, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { ExpectedError, hasCode, isUnwritable, messageOf } from '../system/errors';
import { parseJson } from '../system/json-file';
import { lifeSign, ProcessMark, thisProcess } from '../system/processes';
import { layoutOf, prepareProject } from './layout';

const Holder = ProcessMark.extend({ task: z.string(), since: z.string() });
type Holder = z.infer<typeof Holder>;

/** Runs `work` as the project's only trainer. The lock of a trainer that died is taken over. */
export async function asOnlyTrainer<T>(
  project: string,
  task: string,
  work: () => Promise<T>,
): Promise<T> {
  try {
    return await holdingLock(project, task, work);
  } catch (error) {
    if (!isUnwritable(error)) throw error;
    throw new ExpectedError(
      `Cannot write to the project in ${project} (${messageOf(error)}). Its last model is ` +
        'unchanged. Make room there, or choose a folder that you can write to.',
    );
  }
}

async function holdingLock<T>(project: string, task: string, work: () => Promise<T>): Promise<T> {
  await prepareProject(project);
  const path = join(layoutOf(project).learned, 'trainer.lock');
  await acquire(path, { ...thisProcess(), task, since: new Date().toISOString() });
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

async function acquire(path: string, me: Holder): Promise<void> {
  while (!(await create(path, JSON.stringify(me)))) {
    const text = await textOf(path);
    if (text === undefined) continue;
    const holder = parseJson(text, Holder, path, 'If no training is running, delete the file.');
    if (lifeSign(holder)()) {
      throw new ExpectedError(
        `Process ${holder.pid} on ${holder.host} has been training "${holder.task}" in this ` +
          `project since ${holder.since}. Wait for it or stop it. If it is gone, delete ${path}, ` +
          'and run.jsonl beside it.',
      );
    }
    // Of two that find a dead lock, the slower must not remove the one that the faster has made.
    const turn = `${path}.clearing`;
    await acquire(turn, me);
    try {
      if ((await textOf(path)) === text) await rm(path, { force: true });
    } finally {
      await rm(turn, { force: true });
    }
  }
}

function textOf(path: string): Promise<string | undefined> {
  return readFile(path, 'utf8').catch((error: unknown) => {
    if (hasCode(error, 'ENOENT')) return undefined;
    throw error;
  });
}

/** Creates a file unless it exists. A link appears whole, so nobody reads half a lock. */
async function create(path: string, text: string): Promise<boolean> {
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    await writeFile(draft, text, { flush: true });
    await link(draft, path).catch((error: unknown) => {
      // Some file systems have no links, and each says so in its own way: exFAT with EISDIR.
      if (hasCode(error, 'EEXIST')) throw error;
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
