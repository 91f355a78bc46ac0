// The datasets that are to be learned next. Their paths are this machine's, so the editor keeps them.
import { stemOf } from '../places';
import type { Watch } from './watch';

export interface Queued {
  /** The name that its task will have. */
  name: string;
  path: string;
}

/** An entry leaves when a task of its name is learned, by whomever, and returns with a rollback. */
export function queueOf(watch: Watch): Queued[] {
  const learned = new Set(watch.overview?.tasks.map(({ name }) => name));
  return stored(watch).filter(({ name }) => !learned.has(name));
}

export async function enqueue(watch: Watch, paths: string[]): Promise<void> {
  for (const path of paths) {
    if (queueOf(watch).some((entry) => entry.path === path)) continue;
    await store(watch, [...stored(watch), { name: freeName(watch, stemOf(path)), path }]);
  }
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
  const taken = takenNames(watch);
  let name = wanted;
  for (let copy = 2; taken.includes(name); copy++) name = `${wanted}-${copy}`;
  return name;
}

function stored({ context, project }: Watch): Queued[] {
  return context.extension.workspaceState.get(`queue:${project}`, []);
}

async function store(watch: Watch, queue: Queued[]): Promise<void> {
  await watch.context.extension.workspaceState.update(`queue:${watch.project}`, queue);
  watch.learning.changed.fire(watch);
}
