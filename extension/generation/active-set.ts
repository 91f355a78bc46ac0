import { DEFAULT_SET } from '../../server/protocol';
import type { Context } from '../context/context';
import { projectFor } from '../workbench/places';

/** What a command on a set may be handed, as by a tree item or a page. */
export interface SetPlace {
  project: string;
  set: string;
}

/** The set that this window is working in. */
export function activeSet({ extension }: Context, project: string): string {
  return extension.workspaceState.get(`set:${project}`, DEFAULT_SET);
}

export async function setActiveSet(context: Context, project: string, set: string): Promise<void> {
  await context.extension.workspaceState.update(`set:${project}`, set);
  context.projectChanged.fire(project);
}

export async function placeOf(context: Context, given?: Partial<SetPlace>): Promise<SetPlace> {
  const project = given?.project ?? (await projectFor());
  return { project, set: given?.set ?? activeSet(context, project) };
}
