import * as vscode from 'vscode';
import {
  type Dataset,
  DEFAULT_MODEL,
  type Displacing,
  SMALL_MODEL,
  type Task,
  type TrainingEstimate,
} from '../../server/protocol';
import { agreeToModel, agreeToTokenizers } from '../context/downloads';
import { withProgress } from '../context/progress';
import { datasetAt, withChoices } from '../datasets/choices';
import { inform, plain } from '../workbench/notify';
import { requireSaved } from '../workbench/places';
import { askForText, pick } from '../workbench/prompts';
import { modelOptions, nodePath, setting } from '../workbench/settings';
import { trainingCommand } from './command-line';
import { type Offer, offersOf } from './offers';
import { queueOf, renameQueued, takenNames } from './queue';
import { announceTask, runTraining } from './runs';
import { pickDocuments, pickSource, type Source } from './sources';
import { TrainingPage } from './views/training-page';
import type { Watch } from './watch';

export const TITLES = { train: 'Train Next Task', copy: 'Copy Training Command' } as const;
export type Purpose = keyof typeof TITLES;

/** The variables that tell the command line where this editor keeps its models. */
const CACHE_VARIABLES = ['HF_HOME', 'HF_HUB_CACHE'];

const CHANGES = [
  { label: '$(watch) Set a Time Budget…', change: 'budget' },
  { label: '$(edit) Rename the Task…', change: 'name' },
  { label: '$(list-selection) Learn Something Else…', change: 'source' },
  { label: `$(terminal) ${TITLES.copy}`, description: 'for tmux or Slurm', change: 'purpose' },
] as const;
type Change = (typeof CHANGES)[number];

/** Shows what a task would cost, lets the author adjust it, and then runs it or copies its command. */
export async function offerTask(
  watch: Watch,
  source: Source,
  { purpose, givingUp }: Displacing & { purpose: Purpose },
  minutes = setting('trainingMinutes', watch.project),
): Promise<void> {
  const [task, estimate] = await estimateOf(watch, source, minutes);
  for (;;) {
    const choice = await pickOffer(watch, task, estimate, purpose);
    if (!('change' in choice)) {
      const options = { ...task.options, model: choice.model ?? task.options.model };
      const chosen = { ...task, options, minutes: choice.minutes, givingUp };
      return purpose === 'train' ? train(watch, chosen) : copyCommand(watch, chosen);
    }
    switch (choice.change) {
      case 'budget':
        return offerTask(
          watch,
          { ...source, name: task.name, documents: task.documents?.map(({ path }) => path) ?? [] },
          { purpose, givingUp },
          await askMinutes(minutes),
        );
      case 'source':
        return offerTask(
          watch,
          await pickSource(watch, TITLES[purpose]),
          { purpose, givingUp },
          minutes,
        );
      case 'name':
        task.name = await askName(watch, task.name);
        break;
      case 'purpose':
        purpose = 'copy';
    }
  }
}

async function estimateOf(
  { context, project, overview }: Watch,
  { name, path, set, documents: named }: Source,
  minutes: number | undefined,
): Promise<[Task, TrainingEstimate]> {
  const usual = modelOptions(project);
  const options = overview?.model ? { ...usual, model: undefined } : usual;
  // Until a task fixes the model, the estimate covers the small one too.
  const mayChoose = !overview?.model && (options.model ?? DEFAULT_MODEL) === DEFAULT_MODEL;
  if (path) await requireSaved(vscode.Uri.file(path));
  await agreeToTokenizers(context, options, mayChoose ? SMALL_MODEL : undefined);

  const estimateFor = async (dataset?: Dataset): Promise<[Task, TrainingEstimate]> => {
    if (dataset && !named && (await context.server.ask('lacksPassages', dataset))) {
      named = await pickDocuments(dataset.path);
    }
    const documents = named?.length ? named.map((each) => datasetAt(context, each)) : undefined;
    const task = { options, name, dataset, set, documents, minutes };
    const estimate = await withProgress(
      context,
      // Training reads the same rows, and its warnings would be these again.
      {
        title: 'Estimating time and memory',
        reading: path,
        onNotice: ({ kind }) => kind === 'warning' || kind === 'splits',
      },
      (listener) => context.server.ask('estimate', task, listener),
    );
    return [task, estimate];
  };
  return path ? withChoices(context, path, estimateFor) : estimateFor();
}

function pickOffer(
  { overview }: Watch,
  { name }: Task,
  estimate: TrainingEstimate,
  purpose: Purpose,
): Promise<Offer | Change> {
  const items: (Offer | Change)[] = [
    ...offersOf(purpose === 'train' ? '$(play) Train' : '$(copy) Copy: train', estimate),
    { label: '', kind: vscode.QuickPickItemKind.Separator },
    ...CHANGES.filter(({ change }) => change !== 'purpose' || purpose === 'train'),
  ];
  const fixes = overview?.model ? '' : " The first task fixes the project's model.";
  return pick(items, {
    title: plain(`${TITLES[purpose]}: ${name}`),
    placeHolder: `Press Enter to ${purpose === 'train' ? 'start' : 'copy'}.${fixes}`,
  });
}

async function askMinutes(minutes = 15): Promise<number> {
  const typed = await askForText({
    prompt: 'About how many minutes may it take? A larger task gets fewer epochs, then fewer rows.',
    value: String(minutes),
    validateInput: (text) =>
      Number(text) > 0 && Number.isFinite(Number(text)) ? undefined : 'Give a number above 0.',
  });
  return Number(typed);
}

async function askName(watch: Watch, present: string): Promise<string> {
  const taken = takenNames(watch).filter((name) => name !== present);
  const validateInput = (name: string): string | undefined => {
    if (!name.trim()) return 'A task needs a name.';
    return taken.includes(name.trim()) ? 'Another task has this name already.' : undefined;
  };
  const options = { prompt: 'Name the task.', value: present, validateInput };
  const name = (await askForText(options)).trim();
  if (queueOf(watch).some((entry) => entry.name === present))
    await renameQueued(watch, present, name);
  return name;
}

async function train(watch: Watch, asked: Task): Promise<void> {
  const { context } = watch;
  const task = { ...asked, options: await agreeToModel(context, asked.options) };
  const { name, dataset } = task;
  const job = { name, title: `Learning "${name}"`, reading: dataset?.path };
  const summary = await runTraining(watch, job, (listener) =>
    context.server.ask('train', task, listener),
  );
  announceTask(watch, summary);
}

async function copyCommand(watch: Watch, task: Task): Promise<void> {
  const caches = CACHE_VARIABLES.flatMap((name): [string, string][] => {
    const value = process.env[name];
    return value ? [[name, value]] : [];
  });
  const line = trainingCommand(task, {
    program: nodePath() ?? process.execPath,
    script: watch.context.extension.asAbsolutePath('dist/cli.js'),
    env: { ELECTRON_RUN_AS_NODE: '1', ...Object.fromEntries(caches) },
    shell: process.platform === 'win32' ? 'powershell' : 'posix',
  });
  await vscode.env.clipboard.writeText(line);
  watch.context.log.info(`Copied: ${line}`);
  TrainingPage.show(watch, { awaited: task.name });
  void inform(
    'Copied the command. Run it wherever this folder is, and the Training page follows it.',
  );
}
