import { baseModelOf, modelStamp } from '../project/model/current-model';
import { readersStamp } from '../project/model/trained-readers';
import type { ModelOptions } from '../records/options';
import { OpenProject } from './open-project';

const projects = new Map<string, OpenProject>();

/** The server keeps a project open from its first request on. */
export function openProject(folder: string): OpenProject {
  const project = projects.get(folder) ?? new OpenProject(folder);
  projects.set(folder, project);
  return project;
}

/** The editor's model setting only says where to start: once a task is learned, the project's own wins. */
export async function settled(options: ModelOptions): Promise<ModelOptions> {
  return (await baseModelOf(options.project)) ? { ...options, model: undefined } : options;
}

export async function stampOf(options: ModelOptions): Promise<string> {
  // A worker reads `showFailed` from each request, so a change of it leaves the model loaded.
  const loaded = { ...options, showFailed: undefined };
  return JSON.stringify([loaded, await modelStamp(options), await readersStamp(options)]);
}
