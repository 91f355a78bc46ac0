// Weights stay out of git, so a model reaches another machine as an exported folder.
import * as vscode from 'vscode';
import { withProgress } from '../context/progress';
import { answered, counted, inform, Refusal } from '../workbench/notify';
import { browseFor } from '../workbench/places';
import { pick } from '../workbench/prompts';
import { modelOptions } from '../workbench/settings';
import { modelOf } from './models';
import { makeWay } from './resume';
import type { Watch } from './watch';

const KINDS = [
  {
    label: 'To go on learning elsewhere',
    detail: "With the tasks' rows, history and Fisher, for Import Model.",
    what: { continuable: true },
  },
  { label: 'To share', detail: 'The weights and a card, with no rows.', what: {} },
  {
    label: 'The adapter alone',
    detail: "A small file in PEFT's layout, for Python.",
    what: { adapter: true },
  },
];

export async function exportModel(watch: Watch): Promise<void> {
  const { context, project } = watch;
  const { tasks } = await watch.refresh();
  if (tasks.length === 0)
    throw new Refusal('No task is learned yet, so there is nothing to export.');
  const { what } = await pick(KINDS, { title: 'Export Model' });
  const defaultUri = vscode.Uri.joinPath(vscode.Uri.file(project), '..', 'exported-model');
  const { fsPath: folder } = await answered(
    vscode.window.showSaveDialog({ title: 'Name a new folder', defaultUri }),
  );
  const options = { ...modelOptions(project), model: undefined, ...what };
  await withProgress(context, { title: 'Exporting the model' }, (listener) =>
    context.server.ask('exportModel', { options, folder }, listener),
  );
  void inform(`Exported the model to ${folder}.`);
}

export async function importModel(watch: Watch): Promise<void> {
  const { context, project } = watch;
  await watch.refresh();
  const way = await makeWay(watch);
  if (!way) return;
  const { fsPath: folder } = await browseFor('folder', 'Choose an exported model');
  const { tasks } = await withProgress(context, { title: 'Importing the model' }, (listener) =>
    context.server.ask('importModel', { project, folder, ...way }, listener),
  );
  context.projectChanged.fire(project);
  void inform(`Imported the model, with ${counted(tasks.length, 'new task')}.`);
}

/** Says, once for a workspace, that a clone has its colleagues' questions and not their model. */
export async function noteUntrainedClone(watch: Watch): Promise<void> {
  const { context, project, overview } = watch;
  const { workspaceState } = context.extension;
  const key = `toldUntrained ${project}`;
  if (!overview?.inherited || workspaceState.get(key)) return;
  void workspaceState.update(key, true);
  const choice = await inform(
    `This clone uses the base model, ${modelOf(watch)}, as trained weights stay out of git. It ` +
      `has ${counted(overview.inherited, 'accepted question')} to learn from.`,
    'Train',
    'Import Model',
  );
  if (!choice) return;
  const command = choice === 'Train' ? 'unifiedQg.train' : 'unifiedQg.importModel';
  await vscode.commands.executeCommand(command, { project });
}
