import { isAbsolute } from 'node:path';
import * as vscode from 'vscode';
import type { PassedOver } from '../../server/protocol';
import { counted, inform } from './notify';

/** The log quotes this many characters of a passage. */
const QUOTED = 120;

/** The passages that the last run asked nothing about: in the Problems panel, and in the log. */
export class PassedOverPassages implements vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection('unifiedQg.passedOver');
  /** By path, in milliseconds. */
  private readonly editedAt = new Map<string, number>();
  private readonly edits = vscode.workspace.onDidChangeTextDocument((change) => {
    const { uri } = change.document;
    if (uri.scheme !== 'file' || change.contentChanges.length === 0) return;
    this.editedAt.set(uri.fsPath, performance.now());
    if (this.collection.has(uri)) this.collection.delete(uri);
  });

  constructor(private readonly log: vscode.LogOutputChannel) {}

  /** Forgets the last run's passages, and returns the way to show this one's when it ends. */
  begin(): (passages: PassedOver[], written: number) => void {
    this.collection.clear();
    const begun = performance.now();
    return (heard, written) => {
      // Top Up goes over a passage once for each format.
      const passages = [
        ...new Map(heard.map((one) => [JSON.stringify([one.text, one.source]), one])).values(),
      ];
      if (passages.length === 0) return;
      for (const passage of passages) this.log.info(logLineOf(passage));
      this.collection.set(passages.flatMap((passage) => this.markOf(passage, begun)));
      const text = `Wrote ${counted(written, 'question')}, and passed over ${counted(passages.length, 'passage')}.`;
      void inform(text, 'Show').then((taken) => taken && this.show(passages.length));
    };
  }

  dispose(): void {
    this.edits.dispose();
    this.collection.dispose();
  }

  /** None for Word and PDF, which have no lines, nor where an edit may have moved the line. */
  private markOf(
    { source, reason }: PassedOver,
    begun: number,
  ): [vscode.Uri, vscode.Diagnostic[]][] {
    if (source?.line === undefined || !isAbsolute(source.file)) return [];
    const uri = vscode.Uri.file(source.file);
    if ((this.editedAt.get(uri.fsPath) ?? 0) > begun) return [];
    const range = new vscode.Range(source.line - 1, 0, source.line - 1, 2 ** 30);
    const diagnostic = new vscode.Diagnostic(range, reason, vscode.DiagnosticSeverity.Information);
    diagnostic.source = 'Unified QG';
    diagnostic.code = 'passed over';
    return [[uri, [diagnostic]]];
  }

  /** The log has every passage, so it shows unless the Problems panel has them all too. */
  private async show(count: number): Promise<void> {
    let marked = 0;
    this.collection.forEach((_uri, diagnostics) => (marked += diagnostics.length));
    if (marked === count)
      await vscode.commands.executeCommand('workbench.panel.markers.view.focus');
    else this.log.show();
  }
}

function logLineOf({ text, source, reason }: PassedOver): string {
  const line = source?.line === undefined ? '' : `:${source.line}`;
  const place = source ? ` in ${source.file}${line}` : '';
  const words = text.replace(/\s+/g, ' ');
  const quote = words.length > QUOTED ? `${words.slice(0, QUOTED)}…` : words;
  return `Passed over "${quote}"${place}. ${reason}`;
}
