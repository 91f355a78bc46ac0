// Following, sharing and forgetting the files that questions came from.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { pathWithin, type SourceSummary } from '../../server/protocol';
import type { Context } from '../context/context';
import { erase } from '../context/erasing';
import { confirm, counted, inform, plain, Refusal } from '../workbench/notify';
import { browseFor } from '../workbench/places';
import { pick } from '../workbench/prompts';
import { reviewer } from '../workbench/settings';

/** The review page passes its question's source, which may be none. Otherwise the author picks one. */
export interface SourcePlace {
  project: string;
  source?: Pick<SourceSummary, 'file'>;
}

type Found = SourceSummary & { name: string; path?: string };

export async function forgetSource(context: Context, place: SourcePlace): Promise<void> {
  const { project } = place;
  const refusal = 'The project has no questions yet.';
  const { name, path, questions } = await pickSource(
    context,
    place,
    'Forget Source',
    refusal,
    () => true,
  );
  await erase(context, project, { what: `what came from ${name}`, count: questions }, () =>
    context.server.ask('forgetSource', { project, path, reviewer: reviewer() }),
  );
}

export async function shareSource(context: Context, place: SourcePlace): Promise<void> {
  const { project } = place;
  const refusal = 'Every question is in the shared logs already.';
  const title = 'Share Questions of a Source';
  const { name, path, local } = await pickSource(
    context,
    place,
    title,
    refusal,
    (each) => each.local > 0,
  );
  await confirm(
    `Share ${counted(local, 'question')} from ${name}?`,
    'They move, with their whole passages, into the review logs that you commit.',
    'Share',
  );
  await context.server.ask('shareSource', { project, path, reviewer: reviewer() });
  context.projectChanged.fire(project);
}

export async function locateSource(context: Context, place: SourcePlace): Promise<void> {
  const { project } = place;
  const isLost = ({ path }: Found): boolean => path !== undefined && !existsSync(path);
  const { name, path } = await pickSource(
    context,
    place,
    'Locate Source',
    'No source is missing.',
    isLost,
  );
  const { fsPath: to } = await browseFor('file', plain(`Where is ${name} now?`));
  const count = await context.server.ask('moveSource', {
    project,
    path: path!,
    to,
    reviewer: reviewer(),
  });
  context.projectChanged.fire(project);
  void inform(
    `The source of ${counted(count, 'question')} is now ${vscode.workspace.asRelativePath(to)}.`,
  );
}

/** It starts no process unless the workspace remembers questions from what was renamed. */
export async function followSources(
  context: Context,
  renamed: vscode.FileRenameEvent['files'],
): Promise<void> {
  const { workspaceState } = context.extension;
  for (const {
    oldUri: { fsPath: path },
    newUri: { fsPath: to },
  } of renamed) {
    // A dataset's columns, as the author chose them.
    await workspaceState.update(`read:${to}`, workspaceState.get(`read:${path}`));
    for (const {
      uri: { fsPath: project },
    } of vscode.workspace.workspaceFolders ?? []) {
      const sources = workspaceState.get<string[]>(`sources:${project}`, []);
      if (sources.every((file) => pathWithin(path, resolve(project, file)) === undefined)) continue;
      await context.server.ask('moveSource', { project, path, to, reviewer: reviewer() });
      context.projectChanged.fire(project);
    }
  }
}

async function pickSource(
  context: Context,
  { project, source }: SourcePlace,
  title: string,
  refusal: string,
  suits: (source: Found) => boolean,
): Promise<Found> {
  const sources = (await context.server.ask('listSources', { project }))
    .map((each) => ({
      ...each,
      name: each.file ?? 'no file',
      path: each.file && resolve(project, each.file),
    }))
    .filter((each) => suits(each) && (!source || each.file === source.file));
  if (sources.length === 0) throw new Refusal(refusal);
  if (source) return sources[0]!;
  const items = sources.map((found) => ({
    label: plain(found.file ?? 'Questions with no source file'),
    description:
      counted(found.questions, 'question') + (found.local > 0 ? `, ${found.local} not shared` : ''),
    found,
  }));
  return (await pick(items, { title, placeHolder: 'Which source?' })).found;
}
