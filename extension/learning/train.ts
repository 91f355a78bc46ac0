import { basename } from 'node:path';
import * as vscode from 'vscode';
import {
  type Dataset,
  DEFAULT_MODEL,
  Estimate,
  type Notice,
  Overview,
  SMALL_MODEL,
  type Task,
  Train,
  type TrainingCost,
  type TrainingEstimate,
} from '../../server/protocol';
import { withChoices } from '../datasets/choices';
import type { Context } from '../context';
import { showDocument } from './documents';
import { agreeToModel, agreeToTokenizers } from '../downloads';
import { withProgress } from '../jobs';
import { answered, counted, inform, isCancellation, plain, sizeText } from '../notify';
import { projectFor } from '../places';
import { pickRows } from '../rows';
import { modelOptions } from '../settings';

const TITLE = 'Train Next Task';

export async function train(context: Context, resource?: vscode.Uri): Promise<void> {
  await trainIn(context, await projectFor(resource), resource);
}

export async function trainIn(
  context: Context,
  project: string,
  resource?: vscode.Uri,
): Promise<void> {
  const { tasks, waiting } = await context.server.ask(Overview, { project });
  const file = await pickRows(TITLE, { count: waiting, description: 'not yet learned' }, resource);
  const name = await askName(
    file,
    tasks.map((task) => task.name),
  );
  const options = modelOptions(project);
  // Until a task fixes the model, the estimate covers the small one too.
  const mayChoose = tasks.length === 0 && (options.model ?? DEFAULT_MODEL) === DEFAULT_MODEL;
  await agreeToTokenizers(context, options, mayChoose ? SMALL_MODEL : undefined);

  const estimateFor = async (dataset?: Dataset): Promise<[Task, TrainingEstimate]> => {
    const task = { options, name, dataset };
    const job = {
      title: 'Estimating time and memory',
      reading: dataset?.path,
      onNotice: unlessTrainingRepeatsIt,
    };
    return [
      task,
      await withProgress(context, job, (listener) => context.server.ask(Estimate, task, listener)),
    ];
  };
  const [task, estimate] = await (file
    ? withChoices(context, file.fsPath, estimateFor)
    : estimateFor());
  const model = await pickModel(estimate, tasks.length === 0);
  task.options = await agreeToModel(context, { ...options, model: model ?? options.model });

  await learn(context, task);
  await showDocument(context, { kind: 'tasks', project });
  void inform(`Learned the task "${name}".`, 'Inspect Replay Set').then(async (action) => {
    if (action) await showDocument(context, { kind: 'replay', project, task: name });
  });
}

/** Training reads the same rows, and its warnings would be these again. */
function unlessTrainingRepeatsIt({ kind }: Notice): boolean {
  return kind === 'warning';
}

function askName(file: vscode.Uri | undefined, taken: string[]): Promise<string> {
  const stem = file ? basename(file.fsPath).replace(/(?<=.)\..*/, '') : 'accepted';
  let value = stem;
  for (let copy = 2; taken.includes(value); copy++) value = `${stem}-${copy}`;
  const validateInput = (name: string): string | undefined => {
    if (!name.trim()) return 'A task needs a name.';
    return taken.includes(name.trim()) ? 'A learned task has this name already.' : undefined;
  };
  const options = {
    title: TITLE,
    prompt: 'Name the task.',
    value,
    validateInput,
    ignoreFocusOut: true,
  };
  return answered(vscode.window.showInputBox(options)).then((name) => name.trim());
}

/** Shows what the run would cost. Returns the smaller model, if the author takes that instead. */
async function pickModel(
  { rows, machineBytes, cost, smaller }: TrainingEstimate,
  first: boolean,
): Promise<string | undefined> {
  const itemOf = ({
    model,
    seconds,
    memoryBytes,
    downloadBytes,
  }: TrainingCost): vscode.QuickPickItem => ({
    label: `$(play) Train ${plain(model)}`,
    description:
      memoryBytes > machineBytes ? '$(warning) more memory than this machine has' : undefined,
    detail: [
      `About ${[...new Set([seconds.least, seconds.most].map(timeText))].join(' to ')}`,
      `${sizeText(memoryBytes)} of this machine's ${sizeText(machineBytes)} of memory`,
      ...(downloadBytes ? [`a download of ${sizeText(downloadBytes)}`] : []),
    ].join(' · '),
  });
  const items = [
    { ...itemOf(cost), model: undefined },
    ...(smaller ? [{ ...itemOf(smaller), model: smaller.model }] : []),
  ];
  const { model } = await answered(
    vscode.window.showQuickPick(items, {
      title: `${TITLE}: ${counted(rows, 'training row')}`,
      placeHolder: first ? "The first task fixes the project's model." : 'Press Enter to start.',
      ignoreFocusOut: true,
    }),
  );
  return model;
}

async function learn(context: Context, task: Task): Promise<void> {
  const onNotice = (notice: Notice): boolean => {
    if (notice.kind === 'training' && notice.event.event === 'epoch') {
      context.log.info(`${task.name}: ${JSON.stringify(notice.event)}`);
    }
    return false;
  };
  try {
    const job = { title: `Training "${task.name}"`, reading: task.dataset?.path, onNotice };
    await withProgress(context, job, (listener) => context.server.ask(Train, task, listener));
  } catch (error) {
    if (isCancellation(error))
      void inform('Training was cancelled. The last learned model is still in place.');
    throw error;
  }
}

function timeText(seconds: number): string {
  if (seconds < 55) return `${Math.max(10, Math.round(seconds / 10) * 10)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
