import { hostname } from 'node:os';
import * as z from 'zod';
import { hasCode } from './errors';
import { birthOf, processSpace } from './machine';

/** Enough to ask later whether a process still runs. */
export const ProcessMark = z.object({
  pid: z.int().positive(),
  host: z.string(),
  /** Tells its machine once the host has another name. */
  space: z.string().optional(),
  /** Tells it from a later process with its number. */
  birth: z.string().optional(),
});
export type ProcessMark = z.infer<typeof ProcessMark>;

let own: Pick<ProcessMark, 'space' | 'birth'> | undefined;

export function thisProcess(): ProcessMark {
  own ??= { space: processSpace(), birth: birthOf(process.pid) };
  return { pid: process.pid, host: hostname(), ...own };
}

/**
 * The way to ask, again and again, whether a process runs. One on another machine cannot be asked,
 * so it counts as alive.
 */
export function lifeSign({ pid, host, space, birth }: ProcessMark): () => boolean {
  const isHere = host === hostname() || (space !== undefined && space === processSpace());
  if (!isHere) return () => true;
  const isSame = isRunning(pid) && (birth === undefined || birth === (birthOf(pid) ?? birth));
  return () => isSame && isRunning(pid);
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return !hasCode(error, 'ESRCH');
  }
}
