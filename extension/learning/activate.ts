import * as vscode from 'vscode';
import type { Context } from '../context/context';
import { restorePages } from '../context/page';
import { DATASET_DIALOGS, projectFor } from '../workbench/places';
import { pick } from '../workbench/prompts';
import { exportModel, importModel, noteUntrainedClone } from './carrying';
import { compareStrategies } from './compare';
import { chooseModel, rebuild } from './models';
import { dequeue, enqueue, followQueued, moveUp } from './queue';
import { makeWay, resume } from './resume';
import { openSample } from './sample';
import { datasetSource, nextSource, pickSource, setSource, type Source } from './sources';
import { inspectReplay, rollBack } from './tasks';
import { offerTask, type Purpose, TITLES } from './train';
import { ReplayPage } from './views/replay-page';
import { type Place, showSideBar } from './views/side-bar';
import { showStatus } from './views/status-bar';
import { TrainingPage } from './views/training-page';
import { Learning, type Watch } from './watch';

const COMMANDS: Record<string, (watch: Watch, place: Place) => Promise<void>> = {
  train: (watch, place) => start(watch, place, 'train', nextSource),
  trainOn: (watch, place) => start(watch, place, 'train'),
  copyTrainingCommand: (watch, place) => start(watch, place, 'copy'),
  resume,
  exportModel,
  importModel,
  async tasks(watch, { task }) {
    await watch.refresh();
    TrainingPage.show(watch, { task });
  },
  replay: (watch, { task }) => inspectReplay(watch, task),
  rollBack: (watch, { task }) => rollBack(watch, task),
  async enqueue(watch, { path }) {
    const chosen = path ?? (await chooseDataset());
    await watch.refresh();
    await enqueue(watch, [chosen]);
    await vscode.commands.executeCommand('unifiedQg.nextView.focus');
  },
  dequeue: (watch, { task }) => dequeue(watch, task!),
  moveUp: (watch, { task }) => moveUp(watch, task!),
  chooseModel,
  rebuild,
  openSample,
};

export function activateLearning(context: Context): void {
  const learning = new Learning(context);
  context.commands({ compareStrategies });
  for (const [name, run] of Object.entries(COMMANDS)) {
    context.command(name, async (given?: vscode.Uri | Place) => {
      const resource = given instanceof vscode.Uri ? given : undefined;
      const place = given instanceof vscode.Uri ? { path: given.fsPath } : (given ?? {});
      await run(learning.watch(place.project ?? (await projectFor(resource))), place);
    });
  }
  restorePages(context, 'training', (panel, { place, task }) => {
    TrainingPage.show(learning.watch(place), { task }, panel);
    learning.watch(place).refreshSoon();
  });
  restorePages(context, 'replay', (panel, { place, task = '' }) => {
    ReplayPage.show(learning.watch(place), task, panel);
    learning.watch(place).refreshSoon();
  });
  const refreshAll = (): void => learning.watches.forEach((watch) => watch.refreshSoon());
  context.own(
    learning,
    vscode.commands.registerCommand('unifiedQg.refresh', refreshAll),
    vscode.commands.registerCommand('unifiedQg.restartServer', () => {
      context.server.reset();
      refreshAll();
    }),
    vscode.commands.registerCommand('unifiedQg.showLog', () => context.log.show()),
    vscode.workspace.onDidRenameFiles(({ files }) => followQueued(learning, files)),
    showSideBar(learning),
    showStatus(learning),
    learning.changed.event((watch) => void noteUntrainedClone(watch)),
    context.projectChanged.event((project) => learning.watch(project).refreshSoon()),
    // A colleague's reviews arrive through git, from outside the window.
    vscode.window.onDidChangeWindowState(({ focused }) => focused && refreshAll()),
  );
}

/** The task is what the command was given, or else the `usual` one, or else the author is asked. */
async function start(
  watch: Watch,
  { path, set }: Place,
  purpose: Purpose,
  usual?: (watch: Watch) => Source | undefined,
): Promise<void> {
  await watch.refresh();
  const way = purpose === 'train' ? await makeWay(watch) : {};
  if (!way) return;
  const ofSet = set === undefined ? undefined : setSource(watch, set);
  const source = path === undefined ? (ofSet ?? usual?.(watch)) : datasetSource(watch, path);
  await offerTask(watch, source ?? (await pickSource(watch, TITLES[purpose])), { purpose, ...way });
}

async function chooseDataset(): Promise<string> {
  const { browse } = await pick(DATASET_DIALOGS, { title: 'Add Dataset to Queue' });
  return (await browse()).fsPath;
}
