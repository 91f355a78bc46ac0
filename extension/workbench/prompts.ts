// Pickers and input boxes. Dismissing one quietly ends the command.
import * as vscode from 'vscode';
import { answered } from './notify';

/**
 * When the palette or an earlier prompt closes, the editor hands the focus back to a page with a
 * delay. That would dismiss a prompt which has opened in the meantime.
 */
const STAY_OPEN = { ignoreFocusOut: true };

export function pick<T extends vscode.QuickPickItem>(
  items: readonly T[],
  options: vscode.QuickPickOptions,
): Promise<T> {
  return answered(vscode.window.showQuickPick(items, { ...options, ...STAY_OPEN }));
}

export function pickMany<T extends vscode.QuickPickItem>(
  items: readonly T[],
  options: vscode.QuickPickOptions,
): Promise<T[]> {
  return answered(
    vscode.window.showQuickPick(items, { ...options, ...STAY_OPEN, canPickMany: true }),
  );
}

export function pickFolder(placeHolder: string): Promise<vscode.WorkspaceFolder> {
  return answered(vscode.window.showWorkspaceFolderPick({ placeHolder, ...STAY_OPEN }));
}

export function askForText(options: vscode.InputBoxOptions): Promise<string> {
  return answered(vscode.window.showInputBox({ ...options, ...STAY_OPEN }));
}

/** Asks for a whole number above 0. If it is `optional`, an empty box gives nothing. */
export async function askForNumber(
  box: { title: string; prompt: string; value?: number },
  { optional = false } = {},
): Promise<number | undefined> {
  const isValid = (text: string): boolean => /^[1-9]\d{0,6}$/.test(text) || (optional && !text);
  const typed = await askForText({
    ...box,
    value: box.value?.toString(),
    validateInput: (text) => (isValid(text.trim()) ? undefined : 'Give a whole number above 0.'),
  });
  return typed.trim() ? Number(typed) : undefined;
}
