import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { type Dataset, DEFAULT_SET, type Exported, type OutputLayout } from '../../server/protocol';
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

const LAYOUTS: (vscode.QuickPickItem & { to: OutputLayout; extension: string })[] = [
  { label: 'JSON Lines', description: 'holds everything', to: 'jsonl', extension: 'jsonl' },
  { label: 'SQuAD', description: 'extractive rows', to: 'squad', extension: 'json' },
  { label: 'CSV', description: 'for spreadsheets', to: 'csv', extension: 'csv' },
  { label: 'GIFT', description: 'a Moodle quiz', to: 'gift', extension: 'gift' },
];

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
  const { to, extension } = await pick(LAYOUTS, { title: TITLE, placeHolder: 'In which layout?' });
  const { splits } = await pick(SHAPES, { title: TITLE, placeHolder: 'Whole, or split?' });
  const name = file
    ? stemOf(file.fsPath)
    : (set === DEFAULT_SET ? undefined : set)?.replace(/[^\p{L}\p{N}]+/gu, '-');
  const stem = `${name ?? 'questions'}-export`;
  const defaultUri = vscode.Uri.file(join(project, splits ? stem : `${stem}.${extension}`));
  const { fsPath: output } = await answered(
    vscode.window.showSaveDialog({ title: TITLE, defaultUri }),
  );

  // The save dialog has asked about a file that is there, but not about those in a folder.
  const write = (dataset?: Dataset, force = !splits): Promise<Exported> =>
    withProgress(context, { title: 'Exporting', reading: dataset?.path }, (listener) =>
      context.server.ask(
        'exportRows',
        { project, dataset, set, to, output, splits, force },
        listener,
      ),
    ).catch(async (error: unknown) => {
      const open = choiceIn(error);
      if (!open || !('files' in open)) throw error;
      const names = open.files.map((path) => basename(path)).join(', ');
      const detail =
        'They are not as an earlier export left them, and what they hold would be lost.';
      await confirm(`Replace ${names} in ${basename(output)}?`, detail, 'Replace');
      return write(dataset, true);
    });
  const { written, losses, others } = await (file
    ? withChoices(context, file.fsPath, write)
    : write());
  const { disputed = 0 } = others;
  if (losses.length > 0) warn(`Not everything fits this layout. ${losses.join(' ')}`);
  if (disputed > 0) warn(`Left out until settled: ${counted(disputed, 'disputed question')}.`);
  void inform(
    `Wrote ${counted(written.rows, 'row')} to ${vscode.workspace.asRelativePath(output)}.`,
  );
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
