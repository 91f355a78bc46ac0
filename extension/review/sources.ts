import { join } from 'node:path';
import * as vscode from 'vscode';
import { type PassagePlace, PlaceOf, type Review, type SourceFile } from '../../server/protocol';
import type { Context } from '../context';
import { datasetAt } from '../datasets/choices';
import { Refusal } from '../notify';
import { showSource } from '../places';
import { DATASET_NAME } from '../rows';

/** A source as the author sees it. A dataset is read from the disk, so its text is not sent. */
export function sourceFile(context: Context, path: string): SourceFile {
  const text = DATASET_NAME.test(path) ? undefined : openDocument(path)?.getText();
  return { ...datasetAt(context, path), text };
}

export function rangeOf(
  document: vscode.TextDocument,
  { line, start, end }: PassagePlace,
): vscode.Range | undefined {
  if (start !== undefined && end !== undefined) {
    return new vscode.Range(document.positionAt(start), document.positionAt(end));
  }
  return line && line <= document.lineCount ? document.lineAt(line - 1).range : undefined;
}

/** Nothing, for a question that has no source or no passage. */
export async function placeOfRecord(
  context: Context,
  project: string,
  { id, source, passage }: Review['record'],
): Promise<PassagePlace | undefined> {
  if (!source || !passage) return undefined;
  const file = sourceFile(context, join(project, source.file));
  return context.server.ask(PlaceOf, { project, file, id });
}

/** Opens a question's source, and selects its passage wherever that has moved to. */
export async function revealSource(
  context: Context,
  project: string,
  record: Review['record'],
): Promise<void> {
  if (!record.source) throw new Refusal('This question has no source file in the project.');
  const uri = vscode.Uri.file(join(project, record.source.file));
  await vscode.workspace.fs.stat(uri).then(undefined, () => {
    throw new Refusal(`${uri.fsPath} was moved or deleted. The question keeps its own passage.`);
  });
  await showSource(uri, record.source.line);
  const editor = vscode.window.visibleTextEditors.find(
    ({ document }) => document.uri.toString() === uri.toString(),
  );
  const place = editor && (await placeOfRecord(context, project, record));
  const range = place && rangeOf(editor.document, place);
  if (!range) return;
  editor.selection = new vscode.Selection(range.end, range.start);
  editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

function openDocument(path: string): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find(
    ({ uri }) => uri.scheme === 'file' && uri.fsPath === path,
  );
}
