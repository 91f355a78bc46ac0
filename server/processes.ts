import { readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { z } from 'zod';
import { hasCode } from './errors';

/** Enough to ask later whether a process still runs. */
export const ProcessMark = z.object({
  pid: z.int().positive(),
  host: z.string(),
  /** Tells it from a later process with its number, as after a restart. Only Linux gives one. */
  birth: z.string().optional(),
});
export type ProcessMark = z.infer<typeof ProcessMark>;

export function thisProcess(): ProcessMark {
  return { pid: process.pid, host: hostname(), birth: birthOf(process.pid) };
}

/** A process on another machine cannot be asked, so it counts as alive. */
export function isAlive({ pid, host, birth }: ProcessMark): boolean {
  if (host !== hostname()) return true;
  return isRunning(pid) && (birth === undefined || birth === (birthOf(pid) ?? birth));
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return !hasCode(error, 'ESRCH');
  }
}

/** The boot's id and the process's start time, which is the 20th field after its name. */
function birthOf(pid: number): string | undefined {
  try {
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
    const status = readFileSync(`/proc/${pid}/stat`, 'utf8');
    return `${boot} ${status.slice(status.lastIndexOf(')') + 2).split(' ')[19]!}`;
  } catch {
    return undefined;
  }
}
