import * as vscode from 'vscode';
import { Problems } from './problems';
import type { ReviewPage } from './review-page';
import { Server } from './server';

/** All that lives as long as the extension does. Every command is handed this. */
export class Context implements vscode.Disposable {
  readonly log = vscode.window.createOutputChannel('Unified QG', { log: true });
  readonly problems = new Problems();
  /** Fired with a read-only document whose text is out of date. */
  readonly staleDocuments = new vscode.EventEmitter<vscode.Uri>();
  /** By project. */
  readonly reviewPages = new Map<string, ReviewPage>();
  readonly server: Server;

  constructor(readonly extension: vscode.ExtensionContext) {
    this.server = new Server(extension.asAbsolutePath('dist/server.js'), this.log);
  }

  dispose(): void {
    for (const part of [this.server, this.staleDocuments, this.problems, this.log]) part.dispose();
  }
}
