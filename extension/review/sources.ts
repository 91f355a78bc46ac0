import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import type { PassagePlace, Review, SourceFile } from '../../server/protocol';
import type { Context } from '../context/context';
import { datasetAt } from '../datasets/choices';
import { inform, Refusal } from '../workbench/notify';
import { showSource } from '../workbench/places';
import { DATASET_NAME } from '../workbench/rows';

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
  const file = sourceFile(context, resolve(project, source.file));
  return context.server.ask('placeOf', { project, file, id });
}

/** Opens a question's source, and selects its passage wherever that has moved to. */
export async function revealSource(
  context: Context,
  project: string,
  record: Review['record'],
): Promise<void> {
  const { source } = record;
  if (!source) throw new Refusal('This question has no source file.');
  const uri = vscode.Uri.file(resolve(project, source.file));
  const place = await placeOfRecord(context, project, record);
  if (place?.state === 'missing' || !existsSync(uri.fsPath)) {
    const text = `${source.file} was moved or deleted. The question keeps its own passage.`;
    if (await inform(text, 'Locate')) {
      await vscode.commands.executeCommand('unifiedQg.locateSource', { project, source });
    }
    return;
  }
  // Its old line has some other paragraph now.
  if (place?.state === 'gone') {
    throw new Refusal(
      `This passage is no longer in ${source.file}. The question keeps its own copy.`,
    );
  }
  await showSource(uri, (place ?? source).line);
  const editor = vscode.window.visibleTextEditors.find(
    ({ document }) => document.uri.toString() === uri.toString(),
  );
  // The editor's text may differ from the disk's in its line ends, so the offsets are taken from that.
  const shown = editor && (await placeOfRecord(context, project, record));
  const range = shown && rangeOf(editor.document, shown);
  if (!range) return;
  editor.selection = new vscode.Selection(range.end, range.start);
  editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

function openDocument(path: string): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find(
    ({ uri }) => uri.scheme === 'file' && uri.fsPath === path,
  );
}
