import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { answered, confirm, Refusal } from './notify';
import { pickFolder } from './prompts';

/** The project is a workspace folder: the one that holds the resource, or the active document. */
export async function projectFor(resource = activeResource()): Promise<string> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) {
    throw new Refusal('Open a folder first. Unified QG keeps your questions and tasks in it.');
  }
  const folder =
    (resource && vscode.workspace.getWorkspaceFolder(resource)) ??
    (folders.length === 1 ? folders[0]! : await pickFolder('Which project?'));
  return folder.uri.fsPath;
}

/** Looking at a dataset saves nothing, so it needs no open folder. */
export function projectNear(resource: vscode.Uri): string {
  const folder =
    vscode.workspace.getWorkspaceFolder(resource) ?? vscode.workspace.workspaceFolders?.[0];
  return folder?.uri.fsPath ?? dirname(resource.fsPath);
}

/** The file of the active tab, which for Parquet or a workbook is not a text editor. */
export function activeResource(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  const isFile = input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom;
  return isFile && input.uri.scheme === 'file' ? input.uri : undefined;
}

/** Rows of a picker that lead to the file dialog. */
export const DATASET_DIALOGS = (['file', 'folder'] as const).map((kind) => ({
  label: `$(${kind}) A dataset ${kind}…`,
  browse: () => browseForDataset(kind),
}));

export function browseForDataset(kind: 'file' | 'folder'): Promise<vscode.Uri> {
  return browseFor(kind, `Choose a dataset ${kind}`);
}

export async function browseFor(kind: 'file' | 'folder', title: string): Promise<vscode.Uri> {
  const [chosen] = await answered(
    vscode.window.showOpenDialog({
      title,
      defaultUri: vscode.workspace.workspaceFolders?.[0]?.uri,
      // Windows and Linux have no dialog that takes either.
      canSelectFiles: kind === 'file',
      canSelectFolders: kind === 'folder',
    }),
  );
  return chosen!;
}

/** Files, and those in folders, are read from the disk: edits that are not saved would go unseen. */
export async function requireSaved(...places: vscode.Uri[]): Promise<void> {
  const isRead = ({ uri }: vscode.TextDocument): boolean =>
    places.some((place) => `${uri.toString()}/`.startsWith(`${place.toString()}/`));
  const dirty = vscode.workspace.textDocuments.filter((open) => open.isDirty && isRead(open));
  if (dirty.length === 0) return;
  const names = dirty.map(({ uri }) => basename(uri.fsPath)).join(', ');
  const detail = 'Files are read from the disk, without unsaved changes.';
  await confirm(`Save ${names} first?`, detail, 'Save and Continue');
  for (const document of dirty) {
    if (!(await document.save())) throw new Refusal(`${document.uri.fsPath} could not be saved.`);
  }
}

/** `line` counts from 1. */
export async function showSource(file: vscode.Uri, line = 1): Promise<void> {
  const selection = new vscode.Range(Math.max(line - 1, 0), 0, Math.max(line - 1, 0), 0);
  const options = { selection, viewColumn: vscode.ViewColumn.One };
  await vscode.commands.executeCommand('vscode.open', file, options);
}

/** A file's name without any of its extensions. */
export function stemOf(path: string): string {
  return basename(path).replace(/(?<=.)\..*/, '');
}
