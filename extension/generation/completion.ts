import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Completion, Notice } from '../../server/protocol';
import type { Context } from '../context/context';
import { datasetAt } from '../datasets/choices';
import { explain, inform, isCancellation, showFailure, warn } from '../workbench/notify';
import { projectNear } from '../workbench/places';
import { modelOptions, setting } from '../workbench/settings';
import { escaped, questionCellAt } from './question-cell';

export const JSON_LINES = { scheme: 'file', pattern: '**/*.{jsonl,ndjson}' };

/** An author who types on within this many milliseconds wants no model loaded. */
const PAUSE = 250;

const REMEDIES: Record<NonNullable<Completion['lacks']>, string> = {
  model:
    'No question is offered until the model is on this machine. Run Generate Questions from ' +
    'Paragraph once: it asks before it downloads.',
  answer: 'No question is offered until the row has a passage and an answer.',
};

/** Offers a question for a row whose own is empty, and keeps it up while the author types along. */
export class QuestionCompletion implements vscode.InlineCompletionItemProvider {
  private last?: { row: string; text: string };
  private readonly warned = new Set<string>();

  constructor(private readonly context: Context) {
    // A newly learned task writes other questions.
    context.own(context.projectChanged.event(() => (this.last = undefined)));
  }

  async provideInlineCompletionItems(
    document: vscode.TextDocument,
    position: vscode.Position,
    { triggerKind }: vscode.InlineCompletionContext,
    token: vscode.CancellationToken,
  ): Promise<vscode.InlineCompletionItem[]> {
    const column = datasetAt(this.context, document.uri.fsPath).read?.map?.question;
    const cell = questionCellAt(document.lineAt(position).text, position.character, column);
    if (!cell || !setting('inlineCompletions', projectNear(document.uri))) return [];

    const invoked = triggerKind === vscode.InlineCompletionTriggerKind.Invoke;
    if (cell.typed === '' && this.last?.row !== cell.emptied) {
      if (!invoked) await sleep(PAUSE);
      if (token.isCancellationRequested) return [];
      const question = await this.write(document.uri, cell.emptied, invoked, token);
      if (question) this.last = { row: cell.emptied, text: escaped(question) };
    }
    const text = this.last?.row === cell.emptied ? this.last.text : '';
    if (text === cell.typed || !text.startsWith(cell.typed)) return [];
    const range = new vscode.Range(position.with({ character: cell.start }), position);
    return [new vscode.InlineCompletionItem(text, range)];
  }

  /** Only an author who has `invoked` the completion is told why there is none. */
  private async write(
    file: vscode.Uri,
    line: string,
    invoked: boolean,
    token: vscode.CancellationToken,
  ): Promise<string | undefined> {
    const { context } = this;
    const options = modelOptions(projectNear(file));
    const request = { options, dataset: datasetAt(context, file.fsPath), line };
    const onNotice = (notice: Notice): void => {
      if (notice.kind === 'warning') this.warnOnce(notice.message);
      if (notice.kind === 'problem') this.warnOnce(notice.problem.message);
    };
    try {
      const { question, lacks } = await vscode.window.withProgress(
        { location: vscode.ProgressLocation.Window, title: 'Writing a question' },
        () => context.server.ask('completeRow', request, { onNotice, token }),
      );
      if (lacks && invoked) void inform(REMEDIES[lacks]);
      return question;
    } catch (error) {
      if (invoked) showFailure(context.log, error);
      else if (!isCancellation(error)) explain(context.log, error);
      return undefined;
    }
  }

  private warnOnce(message: string): void {
    if (!this.warned.has(message)) warn(message);
    this.warned.add(message);
  }
}
