import { resolve } from 'node:path';
import * as vscode from 'vscode';
import type { Explanation, ListedRow, ReplayRange } from '../../../server/protocol';
import { type FromReplay, ROWS_PER_PAGE } from '../../../webview/replay/messages';
import { Page } from '../../context/page';
import { explain } from '../../workbench/notify';
import { showSource } from '../../workbench/places';
import { modelOptions } from '../../workbench/settings';
import type { Watch } from '../watch';

/** The model takes this many rows at a time, so that the first ones show soon. */
const ROWS_PER_RUN = 2;
const FIRST_PAGE: ReplayRange = { group: 'replayed', start: 0, count: ROWS_PER_PAGE };

const pages = new Map<Watch, ReplayPage>();

/** The replay inspector. The model runs on the rows in view, and is let go when the page closes. */
export class ReplayPage {
  private readonly page: Page<'replay'>;
  private readonly closing = new vscode.CancellationTokenSource();
  private wanted = { task: '', range: FIRST_PAGE };
  private shown: ListedRow[] = [];
  private readonly explanations = new Map<string, Explanation | undefined>();
  private explaining = false;

  static show(watch: Watch, task: string, restored?: vscode.WebviewPanel): void {
    const open = pages.get(watch);
    if (open) restored?.dispose();
    open?.page.panel.reveal();
    const page = open ?? new ReplayPage(watch, restored);
    page.wanted = { task, range: FIRST_PAGE };
    void page.list();
  }

  private constructor(
    private readonly watch: Watch,
    restored?: vscode.WebviewPanel,
  ) {
    const { context, learning } = watch;
    const seat = { title: 'Replay Set', place: watch.project, restored };
    this.page = new Page(context, 'replay', seat, (message) => this.hear(message));
    const changes = learning.changed.event((changed) => changed === watch && void this.list());
    pages.set(watch, this);
    this.page.panel.onDidDispose(() => {
      pages.delete(watch);
      changes.dispose();
      this.closing.cancel();
      context.server.ask('releaseReplay', null).catch(() => undefined);
    });
  }

  private async list(): Promise<void> {
    const { context, project, overview } = this.watch;
    // A restored page waits for the project to be read.
    if (!overview && this.watch.failure === undefined) return;
    const tasks = overview?.tasks.map(({ name }) => name) ?? [];
    if (tasks.length === 0) {
      this.shown = [];
      this.page.post({ type: 'empty', reason: this.watch.failure ?? 'No task is learned now.' });
      return;
    }
    if (!tasks.includes(this.wanted.task)) this.wanted = { task: tasks.at(-1)!, range: FIRST_PAGE };
    const { wanted } = this;
    try {
      const listing = await context.server.ask('listReplay', {
        project,
        task: wanted.task,
        ...wanted.range,
      });
      if (wanted !== this.wanted) return;
      this.shown = listing.rows;
      this.page.post({ type: 'listing', tasks, ...wanted, listing });
      this.postExplanations();
      void this.explainShown();
    } catch (error) {
      this.page.post({ type: 'empty', reason: explain(context.log, error) });
    }
  }

  private async explainShown(): Promise<void> {
    if (this.explaining) return;
    this.explaining = true;
    const { context, project } = this.watch;
    const { token } = this.closing;
    try {
      for (;;) {
        const rows = this.shown
          .filter((row) => !this.explanations.has(this.keyOf(row)))
          .slice(0, ROWS_PER_RUN);
        if (rows.length === 0) return;
        const keys = rows.map((row) => this.keyOf(row));
        const request = { options: modelOptions(project), rows };
        const explained = await context.server.ask('explainRows', request, { token });
        for (const [index, row] of rows.entries()) {
          this.explanations.set(
            keys[index]!,
            explained.find(({ id }) => id === row.id),
          );
        }
        this.postExplanations();
      }
    } catch (error) {
      if (!token.isCancellationRequested) this.postExplanations(explain(context.log, error));
    } finally {
      this.explaining = false;
    }
  }

  private postExplanations(failure?: string): void {
    const keys = this.shown.map((row) => this.keyOf(row));
    const explanations = keys.flatMap((key) => this.explanations.get(key) ?? []);
    const busy = !failure && keys.some((key) => !this.explanations.has(key));
    this.page.post({ type: 'explained', explanations, busy, failure });
  }

  /** An explanation holds until the row is edited or the model changes. */
  private keyOf({ id, question, answer, distractors }: ListedRow): string {
    const model = this.watch.overview?.tasks.at(-1)?.learnedAt;
    return JSON.stringify([model, this.wanted.task, id, question, answer, distractors]);
  }

  private async hear(message: FromReplay): Promise<void> {
    const { context, project } = this.watch;
    switch (message.type) {
      case 'ready':
        return;
      case 'list':
        this.wanted = { task: message.task, range: message.range };
        return this.list();
      case 'mark': {
        const { task, id, mark } = message;
        await context.server.ask('toggleMark', { project, task, id, mark });
        this.watch.refreshSoon();
        return this.list();
      }
      case 'source':
        return showSource(vscode.Uri.file(resolve(project, message.file)), message.line);
    }
  }
}
