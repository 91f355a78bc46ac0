import * as vscode from 'vscode';
import { chooseColumns } from './choices';
import { Context } from './context';
import { DocumentProvider, SCHEME, showReplaySet, showTasks } from './documents';
import { exportDataset } from './export';
import { generate } from './generate';
import { DATASET_FILES, RowHover } from './hover';
import { encode } from './inspector-page';
import { showFailure } from './notify';
import { review } from './review-page';
import { train } from './train';

/** A menu passes the file that it was opened on. */
type Command = (context: Context, resource?: vscode.Uri) => Promise<void>;

const COMMANDS: Record<string, Command> = {
  generate,
  review,
  encode,
  chooseColumns,
  export: exportDataset,
  train,
  tasks: showTasks,
  replay: showReplaySet,
};

/** Activation starts no process and loads no model: the first request does. */
export function activate(extension: vscode.ExtensionContext): void {
  const context = new Context(extension);
  extension.subscriptions.push(
    context,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, new DocumentProvider(context)),
    vscode.languages.registerHoverProvider(DATASET_FILES, new RowHover(context)),
    ...Object.entries(COMMANDS).map(([name, command]) =>
      vscode.commands.registerCommand(`unifiedQg.${name}`, (argument: unknown) =>
        command(context, argument instanceof vscode.Uri ? argument : undefined).catch(
          (error: unknown) => showFailure(context.log, error),
        ),
      ),
    ),
  );
}
