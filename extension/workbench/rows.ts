import { basename } from 'node:path';
import * as vscode from 'vscode';
import { counted, plain } from './notify';
import { activeResource, DATASET_DIALOGS, requireSaved } from './places';
import { pick } from './prompts';

export const DATASET_NAME = /\.(jsonl?|ndjson|csv|tsv|xlsx|parquet|gift|(gift|anki)\.txt|gz)$/i;

/** Asks which rows a command should take. Returns a dataset, or nothing for the accepted questions. */
export async function pickRows(
  title: string,
  accepted: { count: number },
  resource?: vscode.Uri,
): Promise<vscode.Uri | undefined> {
  const active = activeResource();
  const items: (vscode.QuickPickItem & {
    rows: () => Thenable<vscode.Uri> | vscode.Uri | undefined;
  })[] = [];
  if (accepted.count > 0) {
    const label = `$(check) ${counted(accepted.count, 'accepted question')}`;
    items.push({ label, rows: () => undefined });
  }
  if (active && DATASET_NAME.test(active.path)) {
    const label = `$(file) ${plain(basename(active.fsPath))}`;
    items.push({ label, description: 'the open file', rows: () => active });
  }
  items.push(...DATASET_DIALOGS.map(({ label, browse }) => ({ label, rows: browse })));
  const options = { title, placeHolder: 'Which questions?' };
  const dataset = resource ?? (await (await pick(items, options)).rows());
  if (dataset) await requireSaved(dataset);
  return dataset;
}
