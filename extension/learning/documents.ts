import * as vscode from 'vscode';
import { Overview, ReplayText, TasksText } from '../../server/protocol';
import type { Context } from '../context';
import { answered, plain, Refusal } from '../notify';
import { projectFor } from '../places';

export const SCHEME = 'unified-qg';

/** A read-only document. Its URI holds all of this, so it comes back after a restart. */
interface Address {
  kind: 'tasks' | 'replay';
  project: string;
  task?: string;
}

export class DocumentProvider implements vscode.TextDocumentContentProvider {
  readonly onDidChange: vscode.Event<vscode.Uri>;

  constructor(private readonly context: Context) {
    this.onDidChange = context.staleDocuments.event;
  }

  provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const { kind, project, task } = JSON.parse(uri.query) as Address;
    const { server } = this.context;
    return kind === 'tasks'
      ? server.ask(TasksText, { project })
      : server.ask(ReplayText, { project, task });
  }
}

export async function showDocument(context: Context, address: Address): Promise<void> {
  // package.json gives these two names a language, whose settings wrap their lines.
  const path = address.kind === 'tasks' ? '/Learned Tasks' : '/Replay Set';
  const uri = vscode.Uri.from({ scheme: SCHEME, path, query: JSON.stringify(address) });
  context.staleDocuments.fire(uri);
  await vscode.window.showTextDocument(uri, { preview: false });
}

export async function showTasks(context: Context): Promise<void> {
  await showDocument(context, { kind: 'tasks', project: await projectFor() });
}

export async function showReplaySet(context: Context): Promise<void> {
  const project = await projectFor();
  const { tasks } = await context.server.ask(Overview, { project });
  if (tasks.length === 0) {
    throw new Refusal('There is no replay set yet. Each task leaves one: run Train Next Task.');
  }
  const items = [
    { label: '$(list-flat) All tasks', task: undefined },
    ...tasks.map(({ name }) => ({ label: plain(name), task: name })),
  ];
  const { task } =
    tasks.length === 1
      ? items[1]!
      : await answered(vscode.window.showQuickPick(items, { placeHolder: 'Whose replay set?' }));
  await showDocument(context, { kind: 'replay', project, task });
}
