import { basename, dirname, join } from 'node:path';
import * as vscode from 'vscode';
import {
  type Dataset,
  DEFAULT_SET,
  type Exported,
  OUTPUT_LAYOUTS,
  OUTPUTS,
} from '../../server/protocol';
import type { Context } from '../context/context';
import { withProgress } from '../context/progress';
import { withChoices } from '../datasets/choices';
import { activeSet, type SetPlace } from '../generation/active-set';
import {
  answered,
  choiceIn,
  confirm,
  counted,
  inform,
  plain,
  Refusal,
  warn,
} from '../workbench/notify';
import { projectFor, stemOf } from '../workbench/places';
import { pick } from '../workbench/prompts';
import { pickRows } from '../workbench/rows';

interface AcceptedIn {
  name: string;
  accepted: number;
}

const TITLE = 'Export Dataset';

const LAYOUTS = OUTPUT_LAYOUTS.map((to) => {
  const { label, description } = OUTPUTS[to];
  return { label, description, to };
});

const SHAPES = [
  { label: 'One file', splits: false },
  { label: 'Train, dev and test', description: 'a folder, with a dataset card', splits: true },
];

/** A menu passes a dataset, and a page or a tree item a set. Otherwise the author picks either. */
export async function exportDataset(
  context: Context,
  given: vscode.Uri | Partial<SetPlace> = {},
): Promise<void> {
  const [resource, place] = given instanceof vscode.Uri ? [given, {}] : [undefined, given];
  const project = place.project ?? (await projectFor(resource));
  const sets = resource ? [] : await setsWithAccepted(context, project);
  if (place.project && !sets.some(({ name }) => name === (place.set ?? name))) {
    throw new Refusal('No question is accepted yet. Accept some in the review page first.');
  }
  const count = sets.reduce((sum, { accepted }) => sum + accepted, 0);
  const file = place.project ? undefined : await pickRows(TITLE, { count }, resource);
  const set = file ? undefined : (place.set ?? (await pickSet(sets, activeSet(context, project))));
  const { to } = await pick(LAYOUTS, { title: TITLE, placeHolder: 'In which layout?' });
  const { splits } = OUTPUTS[to].splits
    ? await pick(SHAPES, { title: TITLE, placeHolder: 'Whole, or split?' })
    : { splits: false };
  const name = file
    ? stemOf(file.fsPath)
    : (set === DEFAULT_SET ? undefined : set)?.replace(/[^\p{L}\p{N}]+/gu, '-');
  const stem = `${name ?? 'questions'}-export`;
  const defaultUri = vscode.Uri.file(join(project, splits ? stem : stem + OUTPUTS[to].endings[0]));
  const { fsPath: output } = await answered(
    vscode.window.showSaveDialog({ title: TITLE, defaultUri }),
  );

  const write = (dataset?: Dataset, force = false): Promise<Exported> =>
    withProgress(context, { title: 'Exporting', reading: dataset?.path }, (listener) =>
      context.server.ask(
        'exportRows',
        { project, dataset, set, to, output, splits, force },
        listener,
      ),
    ).catch(async (error: unknown) => {
      const open = choiceIn(error);
      if (!open || !('files' in open)) throw error;
      // The save dialog has asked about the file itself, but not about its key or a folder's files.
      await confirmReplacing(open.files.filter((path) => path !== output));
      return write(dataset, true);
    });
  const { written, losses, others } = await (file
    ? withChoices(context, file.fsPath, write)
    : write());
  const { disputed = 0 } = others;
  if (losses.length > 0) warn(`Not everything is kept as it was. ${losses.join(' ')}`);
  if (disputed > 0) warn(`Left out until settled: ${counted(disputed, 'disputed question')}.`);
  const key = written.key ? `, and the answer key to ${basename(written.key)}` : '';
  void inform(
    `Wrote ${counted(written.rows, 'row')} to ${vscode.workspace.asRelativePath(output)}${key}.`,
  );
}

async function confirmReplacing(files: string[]): Promise<void> {
  if (!files[0]) return;
  const names = files.map((path) => basename(path)).join(', ');
  const detail = 'This is not what an earlier export left there, and it would be lost.';
  await confirm(`Replace ${names} in ${basename(dirname(files[0]))}?`, detail, 'Replace');
}

async function setsWithAccepted(context: Context, project: string): Promise<AcceptedIn[]> {
  return (await context.server.ask('listSets', { project }))
    .map(({ name, counts }) => ({
      name,
      accepted: Object.values(counts).reduce((sum, { accepted }) => sum + accepted, 0),
    }))
    .filter(({ accepted }) => accepted > 0);
}

/** Nothing stands for every set. */
async function pickSet(sets: AcceptedIn[], active: string): Promise<string | undefined> {
  if (sets.length === 1) return sets[0]!.name;
  const items = sets
    .toSorted((a, b) => Number(b.name === active) - Number(a.name === active))
    .map(({ name, accepted }) => ({
      label: plain(name),
      description: counted(accepted, 'accepted question'),
      set: name,
    }));
  const choices = [...items, { label: 'All sets', set: undefined }];
  const options = { title: TITLE, placeHolder: 'Which set?' };
  return (await pick(choices, options)).set;
}
