import { resolve } from 'node:path';
import * as vscode from 'vscode';
import type { Format, ModelOptions } from '../server/protocol';

/** The `unifiedQg` section, as package.json declares it. */
interface Settings {
  model: string;
  device: ModelOptions['device'];
  threads: number;
  formats: Format[];
  count: number;
  reviewer: string;
  nodePath: string;
}

/** An empty text and 0 both mean "not set". */
function setting<K extends keyof Settings>(name: K, project?: string): Settings[K] | undefined {
  const scope = project === undefined ? undefined : vscode.Uri.file(project);
  const value = vscode.workspace.getConfiguration('unifiedQg', scope).get<Settings[K]>(name);
  return value === '' || value === 0 ? undefined : value;
}

export function modelOptions(project: string): ModelOptions {
  const model = setting('model', project)?.trim();
  return {
    project,
    model: model?.startsWith('.') ? resolve(project, model) : model,
    device: setting('device', project),
    threads: setting('threads', project),
  };
}

export function questionsWanted(project: string): { formats: Format[]; count: number } {
  const formats = setting('formats', project);
  return {
    formats: formats?.length ? formats : ['extractive'],
    count: Math.max(1, setting('count', project) ?? 1),
  };
}

export const reviewer = (): string | undefined => setting('reviewer');
export const nodePath = (): string | undefined => setting('nodePath');
