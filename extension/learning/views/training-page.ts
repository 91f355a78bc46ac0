import * as vscode from 'vscode';
import type { Curve } from '../../../server/protocol';
import type { FromTraining } from '../../../webview/training/messages';
import { Page } from '../../context/page';
import type { Watch } from '../watch';

interface Focus {
  /** The learned task to report on. Absent: the run, or else the latest task. */
  task?: string;
  /** A task whose command was copied, and whose run has yet to begin. */
  awaited?: string;
}

const pages = new Map<Watch, TrainingPage>();

/** A project's run as it goes, and what each learned task did to the others. */
export class TrainingPage {
  private readonly page: Page<'training'>;
  private focus: Focus = {};
  private curve?: { learnedAt: string; curve: Promise<Curve | null> };

  static show(watch: Watch, focus: Focus = {}, restored?: vscode.WebviewPanel): void {
    const open = pages.get(watch);
    if (open) restored?.dispose();
    open?.page.panel.reveal();
    const page = open ?? new TrainingPage(watch, restored);
    page.focus = focus;
    page.update();
  }

  private constructor(
    private readonly watch: Watch,
    restored?: vscode.WebviewPanel,
  ) {
    const { context, learning } = watch;
    const seat = { title: 'Training', place: watch.project, restored };
    this.page = new Page(context, 'training', seat, (message) => this.hear(message));
    const listeners = [learning.changed, learning.ran].map(({ event }) =>
      event((changed) => changed === watch && this.update()),
    );
    pages.set(watch, this);
    this.page.panel.onDidDispose(() => {
      pages.delete(watch);
      for (const listener of listeners) listener.dispose();
    });
  }

  private update(): void {
    const { overview, failure, run, job, busy, context, project } = this.watch;
    // A restored page waits for the project to be read.
    if (!overview && failure === undefined && !job) return;
    const tasks = overview?.tasks ?? [];
    if (busy || tasks.some(({ name }) => name === this.focus.awaited))
      this.focus.awaited = undefined;
    const chosen = tasks.find(({ name }) => name === this.focus.task);
    const unfinished = overview?.unfinished;
    const keepRates = overview?.keepRates ?? [];
    const view = { tasks, failure, run, unfinished, ownJob: job?.name, chosen: chosen?.name };
    this.page.post({
      type: 'view',
      view: { ...view, keepRates, awaited: this.focus.awaited, stopping: job?.stopping },
    });

    const { name: task, learnedAt } = chosen ?? tasks.at(-1) ?? {};
    if (task === undefined || learnedAt === undefined || this.curve?.learnedAt === learnedAt)
      return;
    // The report stands without its curve, as when a rollback has just removed the task.
    const curve = context.server.ask('taskCurve', { project, task }).catch((error: unknown) => {
      context.log.warn(String(error));
      return null;
    });
    this.curve = { learnedAt, curve };
    void curve.then((read) => read && this.page.post({ type: 'curve', learnedAt, curve: read }));
  }

  private async hear(message: FromTraining): Promise<void> {
    switch (message.type) {
      case 'ready':
        return;
      case 'cancel':
        this.watch.job?.cancel();
        return;
      case 'choose':
        this.focus = { task: message.task };
        this.update();
        return;
      case 'train':
      case 'resume':
      case 'replay':
      case 'rollBack': {
        const place = { project: this.watch.project, task: message.task };
        await vscode.commands.executeCommand(`unifiedQg.${message.type}`, place);
      }
    }
  }
}
