import * as vscode from 'vscode';
import { DEFAULT_MODEL, SMALL_MODEL } from '../../server/protocol';
import { agreeToModel, agreeToTokenizers } from '../context/downloads';
import { withProgress } from '../context/progress';
import { counted, plain, Refusal } from '../workbench/notify';
import { browseFor } from '../workbench/places';
import { askForText, pick } from '../workbench/prompts';
import { modelOptions, saveSetting } from '../workbench/settings';
import { offersOf } from './offers';
import { makeWay } from './resume';
import { announce, runTraining } from './runs';
import type { Watch } from './watch';

const REBUILD = 'Rebuild on Another Model';
const KNOWN = {
  [SMALL_MODEL]: '80 million weights. The fastest, for a laptop.',
  [DEFAULT_MODEL]: '250 million weights. The default.',
  'google/flan-t5-large': '780 million weights. Slow without a GPU.',
};

/** Once a task has fixed the model, taking another means a rebuild. */
export async function chooseModel(watch: Watch): Promise<void> {
  if ((await watch.refresh()).model) return rebuild(watch);
  const model = await pickModel(watch, 'Choose Model', 'The first task fixes the choice.');
  await saveSetting('model', model, watch.project);
}

export async function rebuild(watch: Watch): Promise<void> {
  const { context, project } = watch;
  const { tasks } = await watch.refresh();
  if (tasks.length === 0) {
    throw new Refusal('No task is learned yet, so there is nothing to rebuild. Run Choose Model.');
  }
  const way = await makeWay(watch);
  if (!way) return;
  const all = counted(tasks.length, 'task');
  const model = await pickModel(watch, REBUILD, `The new model learns the ${all} again.`);
  const request = { ...modelOptions(project), model, ...way };
  // Asked of a folder with no tasks, since this project's own model would answer for any other.
  const fresh = { ...request, project: context.extension.extensionPath };
  await agreeToTokenizers(context, fresh);

  const estimate = await withProgress(
    context,
    { title: 'Estimating time and memory', onNotice: ({ kind }) => kind === 'warning' },
    (listener) => context.server.ask('estimateRebuild', request, listener),
  );
  await pick(offersOf('$(play) Rebuild on', estimate), {
    title: `${REBUILD}: ${all}`,
    placeHolder: 'Press Enter to start. The present model stays until the last task is learned.',
  });
  await agreeToModel(context, fresh);
  const job = {
    name: model,
    title: `Rebuilding on ${model}`,
    toGoOn: 'Rebuild on the same model and rows to go on from here.',
  };
  const learned = await runTraining(watch, job, (listener) =>
    context.server.ask('rebuild', request, listener),
  );
  const setbacks = learned.flatMap((task) => task.setbacks);
  announce(watch, `Rebuilt ${counted(learned.length, 'task')} on ${model}.`, setbacks);
}

export function modelOf({ overview, project }: Watch): string {
  return overview?.model ?? modelOptions(project).model ?? DEFAULT_MODEL;
}

async function pickModel(watch: Watch, title: string, placeHolder: string): Promise<string> {
  type Item = vscode.QuickPickItem & { model: () => string | Promise<string> };
  const present = modelOf(watch);
  const named = Object.entries({ [present]: undefined, ...KNOWN }).map(([name, detail]): Item => ({
    label: plain(name),
    description: name === present ? 'in use' : undefined,
    detail,
    model: () => name,
  }));
  const items: Item[] = [
    ...named,
    { label: '$(cloud) Another T5 model, by its name or path…', model: askModelName },
    { label: '$(folder) A model folder…', model: browseForModel },
  ];
  return (await pick(items, { title, placeHolder })).model();
}

async function askModelName(): Promise<string> {
  const typed = await askForText({
    prompt: "A Hugging Face name, such as google-t5/t5-small, or a folder's absolute path.",
    validateInput: (name) =>
      /^\s*[^\s.]/.test(name) ? undefined : 'Give a name or an absolute path.',
  });
  return typed.trim();
}

async function browseForModel(): Promise<string> {
  return (await browseFor('folder', 'Choose the folder that holds config.json')).fsPath;
}
