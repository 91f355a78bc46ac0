import * as vscode from 'vscode';
import type { SelectedRows } from '../../server/protocol';
import type { Context } from '../context/context';
import { withChoices } from '../datasets/choices';
import { Refusal } from '../workbench/notify';
import { projectFor, requireSaved } from '../workbench/places';
import { DATASET_NAME } from '../workbench/rows';
import { questionsWanted } from '../workbench/settings';
import { placeOf } from './active-set';
import { layoutOf } from './lenses';
import { stream } from './stream';

/** With nothing selected, this is the paragraph or row under the cursor. */
export async function generate(context: Context): Promise<void> {
  const { document, selection } = activeEditor();
  await generateIn(context, document, selection, !document.getText(selection).trim());
}

/** A lens or a code action passes its own place. */
export async function generateParagraph(
  context: Context,
  resource?: vscode.Uri,
  range?: vscode.Range,
): Promise<void> {
  const { document, selection } =
    resource && range
      ? { document: await vscode.workspace.openTextDocument(resource), selection: range }
      : activeEditor();
  await generateIn(context, document, selection, true);
}

export async function generateIn(
  context: Context,
  document: vscode.TextDocument,
  range: vscode.Range,
  paragraphs: boolean,
): Promise<void> {
  const { uri } = document;
  const place = await placeOf(context, { project: await projectFor(uri) });
  const file = uri.scheme === 'file' ? uri.fsPath : undefined;
  if (file && DATASET_NAME.test(file)) {
    await requireSaved(uri);
    const lines = linesOf(document, range, paragraphs);
    await withChoices(context, file, (dataset) =>
      stream(context, place, { kind: 'rows', rows: { dataset, ...lines } }, { from: file }),
    );
    return;
  }
  const selection = {
    text: document.getText(),
    start: document.offsetAt(range.start),
    end: document.offsetAt(range.end),
    layout: layoutOf(document),
    paragraphs,
    file,
  };
  const { count, wordsPerQuestion } = questionsWanted(place.project);
  await stream(
    context,
    place,
    { kind: 'selection', selection, count, wordsPerQuestion },
    { from: file },
  );
}

function activeEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (editor) return editor;
  throw new Refusal('Open a document, and select a passage or a few words of one as the answer.');
}

function linesOf(
  document: vscode.TextDocument,
  { start, end }: vscode.Range,
  wholeRows: boolean,
): Omit<SelectedRows, 'dataset'> {
  const first = start.line + 1;
  // Selecting whole lines leaves the cursor at the start of the next.
  if (end.line > start.line) return { first, last: end.line + Number(end.character > 0) };
  const line = document.lineAt(start.line).text;
  const columns = { start: start.character, end: (wholeRows ? start : end).character };
  return { first, last: first, within: { line, ...columns } };
}
