import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { answered, Refusal } from './notify';

/** The project is a workspace folder: the one that holds the resource, or the active document. */
export async function projectFor(resource = activeResource()): Promise<string> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) {
    throw new Refusal('Open a folder first. Unified QG keeps your questions and tasks in it.');
  }
  const folder =
    (resource && vscode.workspace.getWorkspaceFolder(resource)) ??
    (folders.length === 1
      ? folders[0]!
      : await answered(vscode.window.showWorkspaceFolderPick({ placeHolder: 'Which project?' })));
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

export async function browseForDataset(kind: 'file' | 'folder'): Promise<vscode.Uri> {
  const [chosen] = await answered(
    vscode.window.showOpenDialog({
      title: `Choose a dataset ${kind}`,
      defaultUri: vscode.workspace.workspaceFolders?.[0]?.uri,
      // Windows and Linux have no dialog that takes either.
      canSelectFiles: kind === 'file',
      canSelectFolders: kind === 'folder',
    }),
  );
  return chosen!;
}

/** Datasets are read from the disk, so edits that are not saved would go unseen. */
export async function requireSaved(dataset: vscode.Uri): Promise<void> {
  const open = vscode.workspace.textDocuments.find(
    ({ uri }) => uri.toString() === dataset.toString(),
  );
  if (!open?.isDirty) return;
  const message = 'This dataset has unsaved changes, and it is read from the disk.';
  await answered(vscode.window.showWarningMessage(message, { modal: true }, 'Save and Continue'));
  await open.save();
}

/** `line` counts from 1. */
export async function showSource(file: vscode.Uri, line = 1): Promise<void> {
  const selection = new vscode.Range(Math.max(line - 1, 0), 0, Math.max(line - 1, 0), 0);
  const options = { selection, viewColumn: vscode.ViewColumn.One };
  await vscode.commands.executeCommand('vscode.open', file, options);
}
