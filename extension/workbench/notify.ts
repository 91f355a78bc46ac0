import * as vscode from 'vscode';
import { ResponseError } from 'vscode-jsonrpc';
import { Failure, type OpenChoice } from '../../server/protocol';

export { sizeText } from '../../server/protocol';
export { durationText } from '../../webview/duration';

/** A command cannot go on, for a reason that its message gives along with the remedy. */
export class Refusal extends Error {}

/**
 * Notifications and pickers turn `[a](command:b)` into a link and `$(c)` into an icon, and have no
 * escape for the first. A zero-width space before each bracket keeps an author's text as text.
 */
export function plain(text: string): string {
  return text.replace(/(?<=[\]$])\(/g, '\u200b(');
}

export function inform<T extends string>(text: string, ...actions: T[]): Thenable<T | undefined> {
  return vscode.window.showInformationMessage(plain(text), ...actions);
}

export function warn(text: string): void {
  void vscode.window.showWarningMessage(plain(text));
}

/** The answer to a question that the author may dismiss, which quietly ends the command. */
export async function answered<T>(question: Thenable<T | undefined>): Promise<T> {
  const answer = await question;
  if (answer === undefined) throw new vscode.CancellationError();
  return answer;
}

export function isCancellation(error: unknown): boolean {
  const byServer = error instanceof ResponseError && error.code === Failure.cancelled;
  return byServer || error instanceof vscode.CancellationError;
}

/** What the server needs the author to settle, if that is why a request failed. */
export function choiceIn(error: unknown): OpenChoice | undefined {
  const expected = error instanceof ResponseError && error.code === Failure.expected;
  return expected ? (error.data as OpenChoice | undefined) : undefined;
}

/** Asks before something that cannot be undone. Dismissing it quietly ends the command. */
export async function confirm(question: string, detail: string, action: string): Promise<void> {
  const options = { modal: true, detail: plain(detail) };
  await answered(vscode.window.showWarningMessage(plain(question), options, action));
}

/** What to tell the author. A failure that nobody foresaw leaves its stack in the log. */
export function explain(log: vscode.LogOutputChannel, error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  const fromServer = error instanceof ResponseError;
  if (error instanceof Refusal || (fromServer && error.code === Failure.expected)) {
    log.warn(message);
    return message;
  }
  log.error(message, fromServer ? error.data : error);
  return `Something unexpected went wrong: ${message}. The Unified QG output has the details.`;
}

export function showFailure(log: vscode.LogOutputChannel, error: unknown): void {
  if (!isCancellation(error)) void vscode.window.showErrorMessage(plain(explain(log, error)));
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
