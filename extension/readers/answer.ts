import * as vscode from 'vscode';
import type { Context } from '../context/context';
import { withProgress } from '../context/progress';
import { inform, Refusal } from '../workbench/notify';
import { askForText } from '../workbench/prompts';
import { agreeToReaders } from './prepare';

/** Answers a typed question from the selection, or from the whole document where there is none. */
export async function answer(context: Context): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw new Refusal('Open a document, and select the text to answer from.');
  const { document, selection, viewColumn } = editor;
  const [start, version] = [
    selection.isEmpty ? 0 : document.offsetAt(selection.start),
    document.version,
  ];
  const passage = document.getText(selection.isEmpty ? undefined : selection);
  if (passage.trim() === '') throw new Refusal('There is no text to answer from. Select some.');

  const question = await askForText({
    title: `Answer a Question from ${selection.isEmpty ? 'This Document' : 'the Selection'}`,
    prompt: 'The reader answers from that text alone, and answers even where the text does not.',
    validateInput: (text) => (text.trim() === '' ? 'Type a question.' : undefined),
  });
  const options = await agreeToReaders(context, document.uri);
  const { predicted, start: at = -1 } = await withProgress(
    context,
    { title: 'Reading' },
    (listener) => context.server.ask('answerQuestion', { options, passage, question }, listener),
  );

  const text =
    predicted === '' ? 'The reader found no answer.' : `The reader answers: ${predicted}`;
  const show = async (action?: string): Promise<void> => {
    if (!action || document.version !== version) return;
    const [from, to] = [start + at, start + at + predicted.length];
    const span = new vscode.Range(document.positionAt(from), document.positionAt(to));
    await vscode.window.showTextDocument(document, { selection: span, viewColumn });
  };
  void inform(text, ...(at < 0 ? [] : ['Show in Text'])).then(show);
}
