// How fast this machine wrote questions last time, for an estimate before a job starts.
import type { Context } from '../context/context';
import { modelOptions } from '../workbench/settings';
import { chosenWriter } from './writers/chosen';

/** Fewer questions than this are mostly the wait for the first. */
const LEAST_TIMED = 5;

/** `times` are those at which a job's questions came, in milliseconds. */
export async function rememberPace(
  context: Context,
  project: string,
  times: number[],
): Promise<void> {
  if (times.length < LEAST_TIMED) return;
  const seconds = (times.at(-1)! - times[0]!) / 1000 / (times.length - 1);
  await context.extension.workspaceState.update(keyOf(project), seconds);
}

export function secondsFor(context: Context, project: string, count: number): number | undefined {
  const each = context.extension.workspaceState.get<number>(keyOf(project));
  return each && each * count;
}

function keyOf(project: string): string {
  return `pace:${JSON.stringify({ ...modelOptions(project), writer: chosenWriter()?.model })}`;
}
