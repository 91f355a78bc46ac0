import { basename, dirname, join, parse } from 'node:path';
import * as vscode from 'vscode';
import { Augment, type AugmentFilter } from '../../server/protocol';
import type { Context } from '../context';
import { withChoices } from '../datasets/choices';
import { agreeToModel } from '../downloads';
import { withProgress } from '../jobs';
import { answered, counted, inform, plain } from '../notify';
import { projectNear, showSource } from '../places';
import { pick } from '../prompts';
import { modelOptions } from '../settings';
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
      context.server.ask(Augment, { options, dataset, filter, output: output.fsPath }, listener),
    ),
  );
  void inform(`Added ${counted(added, 'new question')} to ${counted(rows, 'row')}.`);
  await showSource(output, rows + 1);
}
