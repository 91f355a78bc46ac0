import type { Erased } from '../../server/protocol';
import { confirm, counted, inform } from '../workbench/notify';
import type { Context } from './context';

/** Deletes some questions for good, once the author has agreed. */
export async function erase(
  context: Context,
  project: string,
  { what, count }: { what: string; count: number },
  request: () => Promise<Erased>,
): Promise<void> {
  await confirm(
    `Delete ${what}, with ${counted(count, 'question')}?`,
    "Their passages, wordings and decisions are taken out of every reviewer's log, and out of the " +
      'learned rows. This cannot be undone. Commits that were made before still have them.',
    'Delete',
  );
  const { questions, tasks } = await request();
  // The marks that the workspace remembers quote their questions.
  const { workspaceState } = context.extension;
  for (const key of workspaceState.keys()) {
    if (key.startsWith('marks:')) await workspaceState.update(key, undefined);
  }
  context.projectChanged.fire(project);
  const learned =
    tasks[0] === undefined
      ? ''
      : ` The weights keep what they learned from them until you rebuild, or roll back "${tasks[0]}".`;
  void inform(`Deleted ${counted(questions, 'question')}.${learned}`);
}
