import * as vscode from 'vscode';
import type { Doubt, Problem } from '../../server/protocol';
import { afterEdit } from './edited-rows';

type Finding = Problem | Doubt;

/** A row is taken to end within this many characters. */
const LONGEST_ROW = 100_000;

/** Rows that were mended, left out or doubted by a reader, in the Problems panel. */
export class Problems implements vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection('unifiedQg');
  /** By what was read: a file, a folder of them, or a project's review logs. */
  private readonly found = new Map<string, Finding[]>();
  /** When each was last heard of, in milliseconds since 1970, by file. */
  private readonly foundAt = new Map<string, number>();
  private update?: NodeJS.Timeout;
  private readonly files = vscode.workspace.createFileSystemWatcher('**');
  private readonly listeners = [
    vscode.workspace.onDidChangeTextDocument((change) => this.follow(change)),
    this.files.onDidDelete(({ fsPath }) => this.revise(fsPath, () => undefined)),
    this.files.onDidChange((uri) => this.dropIfRewritten(uri)),
    this.files.onDidCreate((uri) => this.dropIfRewritten(uri)),
  ];

  /** Forgets what the last reading of `origin` found, and returns the way to add to this one's. */
  begin(origin: string): (problem: Finding) => void {
    const problems: Finding[] = [];
    this.found.set(origin, problems);
    this.showSoon();
    return (problem) => {
      problems.push(problem);
      this.foundAt.set(problem.file, Date.now());
      this.showSoon();
    };
  }

  dispose(): void {
    clearTimeout(this.update);
    for (const part of [this.collection, this.files, ...this.listeners]) part.dispose();
  }

  /** A finding moves with its row, and goes when that is edited. */
  private follow({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (document.uri.scheme !== 'file') return;
    // From the last to the first, so that each one's place is still as the editor gives it.
    for (const edit of contentChanges.toSorted((a, b) => b.rangeOffset - a.rangeOffset)) {
      this.revise(document.uri.fsPath, (finding) => {
        const { line = 1, column } = finding;
        const at = new vscode.Position(line - 1, (column ?? 1) - 1);
        const between = (): string => {
          const end = Math.min(edit.rangeOffset, document.offsetAt(at) + LONGEST_ROW);
          return document.getText(new vscode.Range(at, document.positionAt(end)));
        };
        const now = afterEdit(at, edit, between);
        return now && { ...finding, line: now.line + 1, column: column && now.character + 1 };
      });
    }
  }

  /** A file that is not open tells of no edits, so none of its findings can be trusted. */
  private async dropIfRewritten(uri: vscode.Uri): Promise<void> {
    const foundAt = this.foundAt.get(uri.fsPath);
    const isOpen = vscode.workspace.textDocuments.some((open) => open.uri.fsPath === uri.fsPath);
    if (foundAt === undefined || isOpen) return;
    const { mtime } = await vscode.workspace.fs
      .stat(uri)
      .then(undefined, () => ({ mtime: Infinity }));
    if (mtime > foundAt) this.revise(uri.fsPath, () => undefined);
  }

  private revise(file: string, revised: (finding: Finding) => Finding | undefined): void {
    if (!this.foundAt.has(file)) return;
    for (const findings of this.found.values()) {
      const left = findings
        .splice(0)
        .flatMap((one) => (one.file === file ? (revised(one) ?? []) : one));
      for (const one of left) findings.push(one);
    }
    this.showSoon();
  }

  private showSoon(): void {
    this.update ??= setTimeout(() => {
      this.update = undefined;
      this.collection.clear();
      // A file that was read both alone and with its folder has each problem once.
      const distinct = new Map(
        [...this.found.values()].flat().map((one) => [JSON.stringify(one), one]),
      );
      this.collection.set(
        [...distinct.values()].map((one) => [vscode.Uri.file(one.file), [diagnosticOf(one)]]),
      );
    }, 100);
  }
}

function diagnosticOf({ line = 1, column, outcome, message }: Finding): vscode.Diagnostic {
  const { Warning, Information } = vscode.DiagnosticSeverity;
  const row = Math.max(line - 1, 0);
  // Where a line has many rows, each is marked at its opening brace.
  const range = new vscode.Range(row, (column ?? 1) - 1, row, column ?? 2 ** 30);
  const diagnostic = new vscode.Diagnostic(
    range,
    message.charAt(0).toUpperCase() + message.slice(1),
    outcome === 'mended' ? Information : Warning,
  );
  diagnostic.source = 'Unified QG';
  diagnostic.code = outcome;
  return diagnostic;
}
