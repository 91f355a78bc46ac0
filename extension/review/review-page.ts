import { join } from 'node:path';
import * as vscode from 'vscode';
import { Decide, type Decision, ListReviews, type Notice } from '../../server/protocol';
import type { FromPage } from '../../webview/messages';
import type { Context } from '../context';
import { explain, warn } from '../notify';
import { Page } from '../page';
import { projectFor, showSource } from '../places';
import { reviewer } from '../settings';
import { trainIn } from '../learning/train';

export async function review(context: Context): Promise<void> {
  ReviewPage.show(context, await projectFor());
}

export class ReviewPage {
  readonly page: Page<'review'>;

  /** A project has one page. */
  static show(context: Context, project: string): ReviewPage {
    const open = context.reviewPages.get(project);
    open?.page.panel.reveal();
    return open ?? new ReviewPage(context, project);
  }

  private constructor(
    private readonly context: Context,
    private readonly project: string,
  ) {
    this.page = new Page(context, 'review', 'Review Questions', (message) => this.hear(message));
    context.reviewPages.set(project, this);
    this.page.panel.onDidDispose(() => context.reviewPages.delete(project));
    // A pull or another window may have changed the logs while the author was elsewhere.
    this.page.panel.onDidChangeViewState(({ webviewPanel }) => {
      if (webviewPanel.active) void this.load();
    });
  }

  private async hear(message: FromPage['review']): Promise<void> {
    switch (message.type) {
      case 'ready':
        return this.load();
      case 'decide':
        return this.decide(message.decision);
      case 'train':
        return trainIn(this.context, this.project);
      case 'source':
        return showSource(vscode.Uri.file(join(this.project, message.file)), message.line);
    }
  }

  private async load(): Promise<void> {
    const { context, project } = this;
    try {
      const { reviews, problems } = await context.server.ask(ListReviews, { project });
      problems.forEach(context.problems.begin(`reviews of ${project}`));
      this.page.post({ type: 'reviews', reviews, unreadable: problems.length });
    } catch (error) {
      this.page.post({ type: 'note', text: explain(context.log, error), failed: true });
    }
  }

  private async decide(decision: Decision): Promise<void> {
    const { context, project } = this;
    const onNotice = (notice: Notice): void => {
      if (notice.kind === 'warning') warn(notice.message);
    };
    try {
      const request = { project, reviewer: reviewer(), ...decision };
      this.page.post({
        type: 'saved',
        review: await context.server.ask(Decide, request, { onNotice }),
      });
    } catch (error) {
      this.page.post({ type: 'refused', id: decision.id, reason: explain(context.log, error) });
    }
  }
}
