import * as vscode from 'vscode';
import type { ToReview } from '../../webview/review/messages';
import { showFailure } from '../workbench/notify';
import { PassedOverPassages } from '../workbench/passed-over';
import { Problems } from '../workbench/problems';
import { Server } from '../workbench/server';

/** A menu passes the file that it was opened on. */
type Command = (context: Context, resource?: vscode.Uri) => Promise<void>;

/** All that lives as long as the extension does. Every command is handed this. */
export class Context implements vscode.Disposable {
  readonly log = vscode.window.createOutputChannel('Unified QG', { log: true });
  readonly problems = new Problems();
  readonly passedOver = new PassedOverPassages(this.log);
  /** Fired with a project whose questions, sets or tasks this window has changed. */
  readonly projectChanged = new vscode.EventEmitter<string>();
  /** The open ones, by project. */
  readonly reviewPages = new Map<string, { post(message: ToReview): void }>();
  /** How many generation jobs each project has running. */
  readonly generating = new Map<string, number>();
  readonly server: Server;

  constructor(readonly extension: vscode.ExtensionContext) {
    this.server = new Server(extension.asAbsolutePath('dist'), this.log);
  }

  /** Disposes of these when the extension ends. */
  own(...parts: { dispose(): unknown }[]): void {
    this.extension.subscriptions.push(...parts);
  }

  /** Registers `unifiedQg.NAME` for each. */
  commands(table: Record<string, Command>): void {
    for (const [name, run] of Object.entries(table)) {
      this.command(name, (argument: unknown) =>
        run(this, argument instanceof vscode.Uri ? argument : undefined),
      );
    }
  }

  /** Registers a command that takes arguments of its own, as from a lens or a tree item. */
  command(name: string, run: (...parameters: never[]) => Promise<unknown>): void {
    const guarded = (...parameters: never[]): Promise<unknown> =>
      run(...parameters).catch((error: unknown) => showFailure(this.log, error));
    this.own(vscode.commands.registerCommand(`unifiedQg.${name}`, guarded));
  }

  dispose(): void {
    const { server, projectChanged, problems, passedOver, log } = this;
    for (const part of [server, projectChanged, problems, passedOver, log]) part.dispose();
  }
}
