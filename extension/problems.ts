import * as vscode from 'vscode';
import type { Doubt, Problem } from '../server/protocol';

type Finding = Problem | Doubt;

/** Rows that were mended, left out or doubted by a reader, in the Problems panel. */
export class Problems implements vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection('unifiedQg');
  /** By what was read: a file, a folder of them, or a project's review logs. */
  private readonly found = new Map<string, Finding[]>();
  private update?: NodeJS.Timeout;

  /** Forgets what the last reading of `origin` found, and returns the way to add to this one's. */
  begin(origin: string): (problem: Finding) => void {
    const problems: Finding[] = [];
    this.found.set(origin, problems);
    this.showSoon();
    return (problem) => {
      problems.push(problem);
      this.showSoon();
    };
  }

  dispose(): void {
    clearTimeout(this.update);
    this.collection.dispose();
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

function diagnosticOf({ line = 1, outcome, message }: Finding): vscode.Diagnostic {
  const { Warning, Information } = vscode.DiagnosticSeverity;
  const row = Math.max(line - 1, 0);
  const range = new vscode.Range(row, 0, row, 2 ** 30);
  const diagnostic = new vscode.Diagnostic(
    range,
    message.charAt(0).toUpperCase() + message.slice(1),
    outcome === 'mended' ? Information : Warning,
  );
  diagnostic.source = 'Unified QG';
  diagnostic.code = outcome;
  return diagnostic;
}
