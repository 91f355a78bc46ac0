import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { type Dataset, Export, type OutputLayout, Overview } from '../../server/protocol';
import { withChoices } from '../datasets/choices';
import type { Context } from '../context';
import { withProgress } from '../jobs';
import { answered, counted, inform, warn } from '../notify';
import { projectFor } from '../places';
import { pickRows } from '../rows';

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

export async function exportDataset(context: Context, resource?: vscode.Uri): Promise<void> {
  const project = await projectFor(resource);
  const { accepted } = await context.server.ask(Overview, { project });
  const file = await pickRows(TITLE, { count: accepted }, resource);
  const { to, extension } = await answered(
    vscode.window.showQuickPick(LAYOUTS, { title: TITLE, placeHolder: 'In which layout?' }),
  );
  const { splits } = await answered(
    vscode.window.showQuickPick(SHAPES, { title: TITLE, placeHolder: 'Whole, or split?' }),
  );
  const stem = `${file ? basename(file.fsPath).replace(/(?<=.)\..*/, '') : 'questions'}-export`;
  const defaultUri = vscode.Uri.file(join(project, splits ? stem : `${stem}.${extension}`));
  const { fsPath: output } = await answered(
    vscode.window.showSaveDialog({ title: TITLE, defaultUri }),
  );

  const write = (dataset?: Dataset): Promise<{ rows: number; losses: string[] }> =>
    withProgress(context, { title: 'Exporting', reading: dataset?.path }, (listener) =>
      context.server.ask(Export, { project, dataset, to, output, splits }, listener),
    );
  const { rows, losses } = await (file ? withChoices(context, file.fsPath, write) : write());
  if (losses.length > 0) warn(`Not everything fits this layout. ${losses.join(' ')}`);
  void inform(`Wrote ${counted(rows, 'row')} to ${vscode.workspace.asRelativePath(output)}.`);
}
