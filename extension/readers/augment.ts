import { basename, dirname, join, parse } from 'node:path';
import * as vscode from 'vscode';
import type { AugmentFilter } from '../../server/protocol';
import type { Context } from '../context/context';
import { agreeToModel } from '../context/downloads';
import { withProgress } from '../context/progress';
import { withChoices } from '../datasets/choices';
import { answered, counted, inform, plain } from '../workbench/notify';
import { projectNear, showSource } from '../workbench/places';
import { pick } from '../workbench/prompts';
import { modelOptions } from '../workbench/settings';
import { datasetFor } from './prepare';

const FILTERS: (vscode.QuickPickItem & { filter: AugmentFilter })[] = [
  {
    filter: 'bleu',
    label: 'Close to the original',
    detail: "Keeps questions that share wording with the row's own (BLEU-4).",
  },
  {
    filter: 'round-trip',
    label: 'Checked by the reader',
    detail: "Keeps questions that lead a reader back to the row's answer. Slower.",
  },
];

/** Writes a copy of a dataset with up to twice its training rows. */
export async function augment(context: Context, resource?: vscode.Uri): Promise<void> {
  const uri = await datasetFor(resource);
  const path = uri.fsPath;
  const title = plain(`Augment ${basename(path)}`);
  const { filter } = await pick(FILTERS, {
    title,
    placeHolder: 'Which new questions should be kept?',
  });
  const defaultUri = vscode.Uri.file(join(dirname(path), `${parse(path).name}.augmented.jsonl`));
  const output = await answered(
    vscode.window.showSaveDialog({
      title: 'Save the augmented dataset',
      defaultUri,
      filters: { 'JSON Lines': ['jsonl'] },
    }),
  );
  const readers = filter === 'round-trip';
  const usual = modelOptions(projectNear(uri));
  const options = await agreeToModel(
    context,
    { ...usual, ...(readers && { check: true }) },
    { readers },
  );
  const { rows, added } = await withChoices(context, path, (dataset) =>
    withProgress(context, { title: `Augmenting ${basename(path)}`, reading: path }, (listener) =>
      // The save dialog has asked about a file that is there.
      context.server.ask(
        'augment',
        { options, dataset, filter, output: output.fsPath, force: true },
        listener,
      ),
    ),
  );
  void inform(`Added ${counted(added, 'new question')} to ${counted(rows, 'row')}.`);
  await showSource(output, rows + 1);
}
