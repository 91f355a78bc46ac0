import { sep } from 'node:path';
import * as vscode from 'vscode';
import type { Selection } from '../../server/protocol';
import type { Context } from '../context/context';
import { projectNear } from '../workbench/places';
import { DATASET_NAME } from '../workbench/rows';
import { setting } from '../workbench/settings';
import { JSON_LINES } from './completion';
import { paragraphSpans } from './paragraphs';
import { hasEmptyQuestion } from './question-cell';

/** The layout of each of the editor's languages that is prose. */
const LAYOUTS: Record<string, Selection['layout']> = {
  plaintext: 'text',
  markdown: 'markdown',
  mdx: 'mdx',
  html: 'html',
  restructuredtext: 'rst',
  latex: 'latex',
  tex: 'latex',
};
const PROSE = Object.keys(LAYOUTS).flatMap((language) =>
  ['file', 'untitled'].map((scheme) => ({ language, scheme })),
);
const ROWS = { scheme: 'file', pattern: '**/*.{jsonl,ndjson,json,csv,tsv,gift}' };
/** The workspace state that lists the files and folders that have been generated from. */
const USED = 'generatedFrom';

export function layoutOf({ languageId }: vscode.TextDocument): Selection['layout'] {
  return LAYOUTS[languageId] ?? 'text';
}

/** From now on, this file, or those in this folder, show lenses. */
export async function markAsUsed({ extension }: Context, path: string): Promise<void> {
  const used = extension.workspaceState.get<string[]>(USED, []);
  if (!used.includes(path)) await extension.workspaceState.update(USED, [...used, path]);
}

export function offerParagraphs(context: Context): void {
  const changed = new vscode.EventEmitter<void>();
  context.own(
    changed,
    context.projectChanged.event(() => changed.fire()),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('unifiedQg.codeLens')) changed.fire();
    }),
    vscode.languages.registerCodeLensProvider([...PROSE, JSON_LINES], {
      onDidChangeCodeLenses: changed.event,
      provideCodeLenses: (document) => (showsLenses(context, document) ? lensesIn(document) : []),
    }),
    vscode.languages.registerCodeActionsProvider([...PROSE, ROWS], {
      // Offered unasked, it would put a light bulb beside every line of every README.
      provideCodeActions: (document, range, { triggerKind }) =>
        triggerKind === vscode.CodeActionTriggerKind.Invoke ? actionsAt(document, range) : [],
    }),
  );
}

function showsLenses({ extension }: Context, { uri }: vscode.TextDocument): boolean {
  const when = setting('codeLens', projectNear(uri));
  if (when !== 'used') return when === 'always';
  const used = extension.workspaceState.get<string[]>(USED, []);
  return used.some((path) => (uri.fsPath + sep).startsWith(path + sep));
}

function lensesIn(document: vscode.TextDocument): vscode.CodeLens[] {
  const lines = document.getText().split(/\r?\n/);
  const rows = DATASET_NAME.test(document.uri.path);
  const spans = rows
    ? lines.flatMap((line, at) => (hasEmptyQuestion(line) ? { first: at, last: at } : []))
    : paragraphSpans(lines, layoutOf(document));
  return spans.map(({ first, last }) => {
    const range = new vscode.Range(first, 0, last, lines[last]!.length);
    const title = rows ? 'Generate Question' : 'Generate Questions';
    return new vscode.CodeLens(
      range.with({ end: range.start }),
      onParagraph(title, document, range),
    );
  });
}

function actionsAt(document: vscode.TextDocument, range: vscode.Range): vscode.CodeAction[] {
  const rows = DATASET_NAME.test(document.uri.path);
  // Most JSON files are no datasets.
  if (rows && !/passage|context|question/i.test(document.getText().slice(0, 20_000))) return [];
  const selected = document.getText(range).trim() !== '';
  const commands = [
    ...(selected
      ? [{ title: 'Generate Questions from Selection', command: 'unifiedQg.generate' }]
      : []),
    ...(selected || !document.lineAt(range.start).isEmptyOrWhitespace
      ? [onParagraph(`Generate Questions from ${rows ? 'Row' : 'Paragraph'}`, document, range)]
      : []),
  ];
  return commands.map((command) =>
    Object.assign(new vscode.CodeAction(command.title, vscode.CodeActionKind.Empty), { command }),
  );
}

function onParagraph(
  title: string,
  { uri }: vscode.TextDocument,
  range: vscode.Range,
): vscode.Command {
  return { title, command: 'unifiedQg.generateParagraph', arguments: [uri, range] };
}
