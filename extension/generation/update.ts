import * as vscode from 'vscode';
import type { SetStatus } from '../../server/protocol';
import type { Context } from '../context/context';
import { withProgress } from '../context/progress';
import { confirm, counted, inform, Refusal, warn } from '../workbench/notify';
import { requireSaved } from '../workbench/places';
import { reviewer } from '../workbench/settings';
import { setActiveSet, type SetPlace } from './active-set';
import { showWriting } from './stream';

/** Says what the documents' edits mean for a set and, once the author agrees, brings it up to date. */
export async function updateSet(context: Context, { project, set }: SetPlace): Promise<void> {
  // A second run would find the same new passages, and ask about them twice.
  if (context.generating.get(project))
    throw new Refusal('Questions are being written. Update the set when that has ended.');
  const sources = await context.server.ask('sourcesOfSet', { project, set });
  await requireSaved(...sources.map((path) => vscode.Uri.file(path)));
  const [status] = await withProgress(context, { title: 'Reading the sources' }, (listener) =>
    context.server.ask('status', { project, set }, listener),
  );
  const steps = stepsOf(status!);
  if (steps.length === 0) {
    for (const { reason } of status!.unread) warn(reason);
    void inform(`The set "${set}" is up to date with its documents.`);
    return;
  }
  await confirm(
    `Update the set "${set}"?`,
    `${steps.join('\n')}\nEvery other decision is kept.`,
    'Update',
  );
  await setActiveSet(context, project, set);
  await showWriting(
    context,
    project,
    { title: `Updating ${set}`, isNewRun: true },
    async (models, listener) => {
      const request = { ...models, set, reviewer: reviewer() };
      const { added, reopened, retired } = await context.server.ask('update', request, listener);
      return `The update has ended: ${counted(added, 'new question')}, ${reopened} to review again, and ${retired} retired.`;
    },
  );
}

function stepsOf({ affected, added }: SetStatus): string[] {
  const fates = affected.map((each) =>
    each.state === 'changed' ? each.standing.verdict : each.state,
  );
  const count = (...some: typeof fates): number =>
    fates.filter((fate) => some.includes(fate)).length;
  const steps: [number, string, string][] = [
    [count('moved', 'untouched'), 'question', 'Follow the passage, and keep the decision'],
    [count('reworded'), 'question', 'Review again, as the answer was reworded but still stands'],
    [count('fallen'), 'question', 'Write again, as the answer no longer stands'],
    [count('gone'), 'question', 'Retire, as the passage is gone'],
    [added.length, 'new passage', 'Ask about'],
  ];
  return steps.flatMap(([count, noun, step]) =>
    count > 0 ? `${step}: ${counted(count, noun)}.` : [],
  );
}
