// A task that was stopped before it was learned.
import * as vscode from 'vscode';
import { Resume, RollBack } from '../../server/protocol';
import { answered, plain, Refusal } from '../notify';
import { modelOptions } from '../settings';
import { announceTask, requireIdle, runTraining } from './runs';
import type { Watch } from './watch';

export async function resume(watch: Watch): Promise<void> {
  const { context, project } = watch;
  const { unfinished } = await watch.refresh();
  if (!unfinished) throw new Refusal('No task is unfinished, so there is nothing to resume.');
  const { name } = unfinished;
  const summary = await runTraining(watch, { name, title: `Learning "${name}"` }, (listener) =>
    context.server.ask(Resume, modelOptions(project), listener),
  );
  announceTask(watch, summary);
}

/** Other training would throw a checkpoint away, so the author chooses. True: it may go ahead. */
export async function makeWay(watch: Watch): Promise<boolean> {
  requireIdle(watch);
  const { context, project, overview } = watch;
  if (!overview?.unfinished?.hasCheckpoint) return true;
  const task = overview.unfinished.name;
  const question = plain(`"${task}" is half learned.`);
  const options = { modal: true, detail: 'Go on from its last checkpoint, or give it up?' };
  const choice = await answered(
    vscode.window.showWarningMessage(question, options, 'Resume', 'Give It Up'),
  );
  if (choice === 'Resume') {
    await resume(watch);
    return false;
  }
  await context.server.ask(RollBack, { project, task });
  await watch.refresh();
  return true;
}
