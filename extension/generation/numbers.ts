import * as vscode from 'vscode';
import { answered } from '../notify';

/** Asks for a whole number above 0. If it is `optional`, an empty box gives nothing. */
export async function askForNumber(
  box: { title: string; prompt: string; value?: number },
  { optional = false } = {},
): Promise<number | undefined> {
  const isValid = (text: string): boolean => /^[1-9]\d{0,6}$/.test(text) || (optional && !text);
  const typed = await answered(
    vscode.window.showInputBox({
      ...box,
      value: box.value?.toString(),
      validateInput: (text) => (isValid(text.trim()) ? undefined : 'Give a whole number above 0.'),
    }),
  );
  return typed.trim() ? Number(typed) : undefined;
}
