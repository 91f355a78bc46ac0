import * as vscode from 'vscode';
import type { Context } from '../context';
import { DocumentProvider, SCHEME, showReplaySet, showTasks } from './documents';
import { train } from './train';

export function activateLearning(context: Context): void {
  context.commands({ train, tasks: showTasks, replay: showReplaySet });
  context.own(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, new DocumentProvider(context)),
  );
}
