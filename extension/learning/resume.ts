// A task that was stopped before it was learned.
import * as vscode from 'vscode';
import type { Displacing } from '../../server/protocol';
import { answered, plain, Refusal } from '../workbench/notify';
import { modelOptions } from '../workbench/settings';
import { announceTask, requireIdle, runTraining } from './runs';
import type { Watch } from './watch';

export async function resume(watch: Watch): Promise<void> {
  const { context, project } = watch;
  const { unfinished } = await watch.refresh();
  if (!unfinished) throw new Refusal('No task is unfinished, so there is nothing to resume.');
  const { name, resumesFrom } = unfinished;
  const title = `Resuming "${name}" from ${resumesFrom}`;
  const summary = await runTraining(watch, { name, title }, (listener) =>
    context.server.ask('resume', modelOptions(project), listener),
  );
  announceTask(watch, summary);
}

/**
 * Other training would throw a checkpoint away, so the author chooses. Returns what the other job is to
 * say if it may go ahead. Nothing is deleted here: the author may still back out.
 */
export async function makeWay(watch: Watch): Promise<Displacing | undefined> {
  requireIdle(watch);
  const { unfinished } = watch.overview ?? {};
  if (!unfinished?.hasCheckpoint) return {};
  const question = plain(`"${unfinished.name}" is half learned.`);
  const detail = `Go on from ${unfinished.resumesFrom}, or give it up? It is kept until another job takes its place.`;
  const choice = await answered(
    vscode.window.showWarningMessage(question, { modal: true, detail }, 'Resume', 'Give It Up'),
  );
  if (choice === 'Give It Up') return { givingUp: unfinished.name };
  await resume(watch);
  return undefined;
}
