// What a task is made of: a set's accepted questions, or a dataset.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { DEFAULT_SET } from '../../server/protocol';
import { activeSet } from '../generation/active-set';
import { counted, plain } from '../workbench/notify';
import {
  activeResource,
  browseFor,
  DATASET_DIALOGS,
  requireSaved,
  stemOf,
} from '../workbench/places';
import { pick } from '../workbench/prompts';
import { DATASET_NAME } from '../workbench/rows';
import { freeName, queueOf } from './queue';
import type { Watch } from './watch';

/** With neither a path nor a set, it is the accepted questions of every set. */
export interface Source {
  /** The task's name, which the author may change. */
  name: string;
  path?: string;
  set?: string;
  /** Where a quiz's passages are to be found. Absent: the author has not been asked. */
  documents?: string[];
}

export function datasetSource(watch: Watch, path: string): Source {
  const queued = queueOf(watch).find((entry) => entry.path === path);
  return queued ?? { name: freeName(watch, stemOf(path)), path };
}

export function setSource(watch: Watch, set?: string): Source {
  const name = set === undefined || set === DEFAULT_SET ? 'accepted' : set;
  return { name: freeName(watch, name), set };
}

/** For a dataset whose questions have no passages. The author may go on without any. */
export async function pickDocuments(path: string): Promise<string[]> {
  const items = [
    { label: '$(file) Find Them in a Document…', where: 'file' },
    { label: '$(folder) Find Them in a Folder…', where: 'folder' },
    { label: 'Go On Without', description: 'such rows teach little', where: undefined },
  ] as const;
  const { where } = await pick(items, {
    title: plain(`${basename(path)} has questions without passages`),
    placeHolder: 'The model learns from a question with the text that it is about.',
  });
  if (!where) return [];
  const chosen = await browseFor(where, 'Choose what the questions are about');
  await requireSaved(chosen);
  return [chosen.fsPath];
}

/** The sets with questions to learn, the active one first. */
export function waitingSets(watch: Watch): { name: string; waiting: number }[] {
  const active = activeSet(watch.context, watch.project);
  const sets = watch.overview?.sets ?? [];
  return sets.toSorted((a, b) => Number(b.name === active) - Number(a.name === active));
}

/** The first entry of the Up Next view. */
export function nextSource(watch: Watch): Source | undefined {
  const [set] = waitingSets(watch);
  return set ? setSource(watch, set.name) : queueOf(watch)[0];
}

export async function pickSource(watch: Watch, title: string): Promise<Source> {
  type Item = vscode.QuickPickItem & { source: () => Source | Promise<Source> };
  const sets = waitingSets(watch);
  const questions = (count: number): string => `${counted(count, 'accepted question')} to learn`;
  const items = sets.map(({ name, waiting }): Item => ({
    label: `$(checklist) ${plain(name)}`,
    description: questions(waiting),
    source: () => setSource(watch, name),
  }));
  if (sets.length > 1) {
    const description = questions(watch.overview!.waiting);
    items.push({ label: '$(checklist) Every set', description, source: () => setSource(watch) });
  }
  const file = (path: string, description: string): Item => ({
    label: `$(database) ${plain(vscode.workspace.asRelativePath(path))}`,
    description,
    source: () => datasetSource(watch, path),
  });
  const queued = queueOf(watch).map(({ path }) => path);
  items.push(...queued.map((path) => file(path, 'in the queue')));
  const open = activeResource()?.fsPath;
  if (open && DATASET_NAME.test(open) && !queued.includes(open)) {
    items.push(file(open, 'the open file'));
  }
  for (const { label, browse } of DATASET_DIALOGS) {
    items.push({ label, source: async () => datasetSource(watch, (await browse()).fsPath) });
  }
  const placeHolder = 'What should the model learn?';
  return (await pick(items, { title, placeHolder })).source();
}
