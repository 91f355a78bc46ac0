// The datasets that are to be learned next. Their paths are this machine's, so the editor keeps them.
import { join } from 'node:path';
import * as vscode from 'vscode';
import { pathWithin, portablePath, type TaskSummary } from '../../server/protocol';
import { plain } from '../workbench/notify';
import { stemOf } from '../workbench/places';
import type { Learning, Watch } from './watch';

export interface Queued {
  /** The name that its task will have. */
  name: string;
  path: string;
  /** The path as that task will have it. Absent: the entry is from before tasks had one. */
  dataset?: string;
}

/** An entry leaves when its task is learned, by whomever, and returns with a rollback. */
export function queueOf(watch: Watch): Queued[] {
  return stored(watch).filter((entry) => !taskOf(watch, entry));
}

export async function enqueue(watch: Watch, paths: string[]): Promise<void> {
  for (const path of paths) {
    if (queueOf(watch).some((entry) => entry.path === path)) continue;
    const dataset = portablePath(path, watch.project);
    const [learned] = [
      ...stored(watch).flatMap((entry) =>
        entry.path === path ? (taskOf(watch, entry) ?? []) : [],
      ),
      ...(watch.overview?.tasks.filter((task) => task.dataset === dataset) ?? []),
    ];
    if (learned && !(await wantedAgain(dataset, learned.name))) continue;
    await store(watch, [...stored(watch), { name: freeName(watch, stemOf(path)), path, dataset }]);
  }
}

async function wantedAgain(dataset: string, task: string): Promise<boolean> {
  const question = plain(`${dataset} is learned already, as "${task}".`);
  const options = { modal: true, detail: 'Queued again, it is learned as a further task.' };
  return (await vscode.window.showWarningMessage(question, options, 'Queue Again')) !== undefined;
}

/** A queued dataset that is renamed in the editor stays queued. */
export async function followQueued(
  learning: Learning,
  renamed: vscode.FileRenameEvent['files'],
): Promise<void> {
  for (const { oldUri, newUri } of renamed) {
    for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
      const watch = learning.watch(uri.fsPath);
      const restOf = ({ path }: Queued): string | undefined => pathWithin(oldUri.fsPath, path);
      if (stored(watch).every((entry) => restOf(entry) === undefined)) continue;
      await watch.refresh();
      const followed = stored(watch).map((entry) => {
        const rest = restOf(entry);
        if (rest === undefined) return entry;
        const path = join(newUri.fsPath, rest);
        return {
          ...entry,
          path,
          ...(!taskOf(watch, entry) && { dataset: portablePath(path, watch.project) }),
        };
      });
      await store(watch, followed);
    }
  }
}

function taskOf({ overview }: Watch, { name, dataset }: Queued): TaskSummary | undefined {
  return overview?.tasks.find(
    (task) => task.name === name && (dataset ?? task.dataset) === task.dataset,
  );
}

export function dequeue(watch: Watch, name: string): Promise<void> {
  return store(
    watch,
    stored(watch).filter((entry) => entry.name !== name),
  );
}

export function moveUp(watch: Watch, name: string): Promise<void> {
  const [all, waiting] = [stored(watch), queueOf(watch).map((entry) => entry.name)];
  const above = waiting[waiting.indexOf(name) - 1];
  const [from, to] = [name, above].map((each) => all.findIndex((entry) => entry.name === each));
  return store(watch, to! < 0 ? all : all.with(to!, all[from!]!).with(from!, all[to!]!));
}

export function renameQueued(watch: Watch, from: string, name: string): Promise<void> {
  return store(
    watch,
    stored(watch).map((entry) => (entry.name === from ? { ...entry, name } : entry)),
  );
}

/** The names of the learned and the queued tasks. */
export function takenNames(watch: Watch): string[] {
  return [...(watch.overview?.tasks ?? []), ...stored(watch)].map(({ name }) => name);
}

export function freeName(watch: Watch, wanted: string): string {
  return nameBeside(takenNames(watch), wanted);
}

function nameBeside(taken: string[], wanted: string): string {
  let name = wanted;
  for (let copy = 2; taken.includes(name); copy++) name = `${wanted}-${copy}`;
  return name;
}

/** An entry whose name another task has taken, as an imported one may, goes by a new one. */
function stored(watch: Watch): Queued[] {
  const queue = watch.context.extension.workspaceState.get<Queued[]>(`queue:${watch.project}`, []);
  const learned = watch.overview?.tasks.map(({ name }) => name) ?? [];
  const taken = [...learned, ...queue.map(({ name }) => name)];
  return queue.map((entry) => {
    if (!learned.includes(entry.name) || taskOf(watch, entry)) return entry;
    // It may have been learned under that new name since.
    const own = watch.overview!.tasks.find(
      ({ name, dataset }) => dataset === entry.dataset && name.startsWith(`${entry.name}-`),
    );
    const name = own?.name ?? nameBeside(taken, entry.name);
    taken.push(name);
    return { ...entry, name };
  });
}

async function store(watch: Watch, queue: Queued[]): Promise<void> {
  await watch.context.extension.workspaceState.update(`queue:${watch.project}`, queue);
  watch.learning.changed.fire(watch);
}
