import { resolve } from 'node:path';
import * as vscode from 'vscode';
import type { Format, ModelOptions, ReaderKind } from '../../server/protocol';

/** The `unifiedQg` section, as package.json declares it. */
interface Settings {
  model: string;
  device: ModelOptions['device'];
  threads: number;
  precision: ModelOptions['precision'];
  formats: Format[];
  count: number;
  wordsPerQuestion: number;
  codeLens: 'used' | 'always' | 'never';
  inlineCompletions: boolean;
  check: boolean;
  showFailed: boolean;
  reader: ReaderKind | 'auto';
  reviewer: string;
  markPassages: boolean;
  trainingMinutes: number;
  nodePath: string;
  writer: string;
  writerModel: string;
  writerInstruction: string;
}

/** An empty text and 0 both mean "not set". */
export function setting<K extends keyof Settings>(
  name: K,
  project?: string,
): Settings[K] | undefined {
  const scope = project === undefined ? undefined : vscode.Uri.file(project);
  const value = vscode.workspace.getConfiguration('unifiedQg', scope).get<Settings[K]>(name);
  return value === '' || value === 0 ? undefined : value;
}

/** Saves a setting for this project alone. */
export async function saveSetting<K extends keyof Settings>(
  name: K,
  value: Settings[K],
  project: string,
): Promise<void> {
  await vscode.workspace
    .getConfiguration('unifiedQg', vscode.Uri.file(project))
    .update(name, value);
}

export function modelOptions(project: string): ModelOptions {
  const model = setting('model', project)?.trim();
  const reader = setting('reader', project);
  return {
    project,
    model: model?.startsWith('.') ? resolve(project, model) : model,
    device: setting('device', project),
    threads: setting('threads', project),
    precision: setting('precision', project),
    check: setting('check', project),
    showFailed: setting('showFailed', project),
    reader: reader === 'auto' ? undefined : reader,
  };
}

export function questionsWanted(
  project: string,
): Pick<Settings, 'formats' | 'count' | 'wordsPerQuestion'> {
  const formats = setting('formats', project);
  return {
    formats: formats?.length ? formats : ['extractive'],
    count: Math.max(1, setting('count', project) ?? 1),
    wordsPerQuestion: Math.max(1, setting('wordsPerQuestion', project) ?? Infinity),
  };
}

export const reviewer = (): string | undefined => setting('reviewer');
export const nodePath = (): string | undefined => setting('nodePath');
