import { basename } from 'node:path';
import * as vscode from 'vscode';
import { plain } from '../workbench/notify';
import { activeResource, browseFor } from '../workbench/places';
import { pick } from '../workbench/prompts';

/** For a set that has no question yet to say where more should come from. */
export async function chooseSource(): Promise<vscode.Uri> {
  const visible = vscode.window.visibleTextEditors.map(({ document }) => document.uri);
  const open = [activeResource() ?? [], visible].flat().filter(({ scheme }) => scheme === 'file');
  const items = [
    ...[...new Set(open.map(({ fsPath }) => fsPath))].map((path) => ({
      label: `$(file) ${plain(basename(path))}`,
      source: () => Promise.resolve(vscode.Uri.file(path)),
    })),
    { label: '$(search) A file…', source: () => browseFor('file', 'Generate from a file') },
    { label: '$(folder) A folder…', source: () => browseFor('folder', 'Generate from a folder') },
  ];
  const options = { title: 'Top Up', placeHolder: 'Where should the questions come from?' };
  return (await pick(items, options)).source();
}
