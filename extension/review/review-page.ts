import * as vscode from 'vscode';
import type * as protocol from '../../server/protocol';
import type { Kept } from '../../webview/messages';
import type { Details, FromReview, ToReview } from '../../webview/review/messages';
import type { Context } from '../context/context';
import { agreeToTokenizers } from '../context/downloads';
import { Page } from '../context/page';
import { activeSet } from '../generation/active-set';
import { askAbout } from '../generation/ask';
import { explain, isCancellation } from '../workbench/notify';
import { modelOptions, reviewer } from '../workbench/settings';
import { DriftWatch } from './drift';
import { placeOfRecord, revealSource } from './sources';

/** How many questions come with a list, so that the page can draw without asking again. */
const FIRST_READ = 60;
/** The rest of the editor hears of a run of decisions once it pauses for this many milliseconds. */
const PAUSE = 300;

type Message<Type extends FromReview['type']> = Extract<FromReview, { type: Type }>;
type Change = Message<'decide' | 'write' | 'acceptPassed' | 'undo'>;

export class ReviewPage {
  /** By project. */
  private static readonly open = new Map<string, ReviewPage>();
  private readonly page: Page<'review'>;
  /** What the page shows, or is to show once it is ready. Absent: the active set's open questions. */
  private filter?: protocol.ReviewFilter;
  private readonly drift: DriftWatch;
  private set: string;
  private lastTurn: Promise<unknown> = Promise.resolve();
  private pause?: NodeJS.Timeout;
  private announcing = false;

  /** A project has one page. Without a filter, it goes on showing what it did. */
  static show(context: Context, project: string, filter?: Partial<protocol.ReviewFilter>): void {
    const open = ReviewPage.open.get(project);
    open?.page.panel.reveal();
    const shown = open ?? new ReviewPage(context, project);
    if (filter) shown.filter = { ...filter, state: filter.state ?? 'open' };
    if (filter && open) open.page.post({ type: 'show', filter: open.filter! });
  }

  /** A page in a hidden tab comes back only when it is shown, and another may be open by then. */
  static restore(
    context: Context,
    panel: vscode.WebviewPanel,
    { place, review }: Kept & { place: string },
  ): void {
    const open = ReviewPage.open.get(place);
    if (open && !review?.form) {
      panel.dispose();
      open.page.panel.reveal();
      return;
    }
    open?.page.panel.dispose();
    new ReviewPage(context, place, panel).filter = review?.filter;
  }

  private constructor(
    private readonly context: Context,
    private readonly project: string,
    restored?: vscode.WebviewPanel,
  ) {
    this.set = activeSet(context, project);
    const seat = { title: 'Review Questions', place: project, restored };
    this.page = new Page(context, 'review', seat, (message) => this.hear(message));
    this.drift = new DriftWatch(context, project, (drifts) =>
      this.page.post({ type: 'drift', drifts }),
    );
    ReviewPage.open.set(project, this);
    context.reviewPages.set(project, this.page);
    const { panel } = this.page;
    const listeners = [
      this.drift,
      context.projectChanged.event((changed) => {
        if (changed === project && !this.announcing) this.refresh();
      }),
      // A pull, or an edit of a source, may have come while the author was elsewhere.
      panel.onDidChangeViewState(() => panel.active && this.refresh()),
      vscode.window.onDidChangeWindowState(
        ({ focused, active }) => focused && active && this.refresh(),
      ),
      vscode.workspace.onDidSaveTextDocument(() => panel.visible && this.refresh()),
    ];
    panel.onDidDispose(() => {
      ReviewPage.open.delete(project);
      context.reviewPages.delete(project);
      for (const listener of listeners) listener.dispose();
    });
    // The server reads the logs while the page loads.
    void this.inTurn(async () => {
      const sets = await this.sendSets();
      const set = sets.find(({ name }) => name === this.set)?.name;
      this.filter ??= { state: 'open', set };
      this.announceSoon();
    });
  }

  private async hear(message: FromReview): Promise<void> {
    const { context, project } = this;
    switch (message.type) {
      case 'ready':
        this.drift.look();
        return this.inTurn(async () => {
          this.page.post({ type: 'show', filter: this.filter ?? { state: 'open' } });
          if (context.generating.get(project))
            this.page.post({ type: 'generating', running: true });
          await this.sendSets();
        });
      case 'find':
        return this.inTurn(() => this.find(message));
      case 'read':
        return this.inTurn(async () => {
          const reviews = await this.read(message.ids);
          this.page.post(
            reviews.length < message.ids.length ? { type: 'changed' } : { type: 'read', reviews },
          );
        });
      case 'decide':
      case 'write':
      case 'acceptPassed':
      case 'undo':
        return this.inTurn(() => this.change(message));
      case 'ask':
        return this.ask(message);
      case 'locate':
      case 'encode':
        return this.lookUp(message);
      case 'reveal':
        return revealSource(context, project, message.record);
      case 'run':
        await vscode.commands.executeCommand(`unifiedQg.${message.command}`, {
          project,
          set: message.set,
          source: message.source,
        });
    }
  }

  /** Requests take turns, so that the page never hears of a question as it was before a decision. */
  private inTurn(work: () => Promise<unknown>): Promise<void> {
    const turn = this.lastTurn.then(work).then(
      () => undefined,
      (error: unknown) => {
        this.page.post({ type: 'note', text: explain(this.context.log, error), failed: true });
      },
    );
    this.lastTurn = turn;
    return turn;
  }

  private async find({ view, filter, shown }: Message<'find'>): Promise<void> {
    const { context, project } = this;
    this.filter = filter;
    const { ids, tally, problems } = await context.server.ask('findReviews', {
      project,
      filter,
    });
    problems.forEach(context.problems.begin(`reviews of ${project}`));
    const wanted = [...new Set([...shown, ...ids.slice(0, FIRST_READ)])];
    const reviews = await this.read(wanted);
    const hasLost = reviews.length < wanted.length;
    this.page.post({ type: 'counted', tally });
    this.page.post({ type: 'found', view, ids, reviews, unreadable: problems.length, hasLost });
  }

  private read(ids: string[]): Promise<protocol.Review[]> {
    return this.context.server.ask('readReviews', { project: this.project, ids });
  }

  private async sendSets(): Promise<protocol.SetSummary[]> {
    const sets = await this.context.server.ask('listSets', { project: this.project });
    this.page.post({ type: 'sets', sets });
    return sets;
  }

  private async change(message: Change): Promise<void> {
    const { context, project, filter = { state: 'open' } } = this;
    try {
      this.page.post(await this.save(message));
    } catch (error) {
      if (message.type === 'undo') this.page.post({ type: 'undone' });
      if (message.type !== 'decide' && message.type !== 'write') throw error;
      const id = message.type === 'decide' ? message.decision.id : undefined;
      this.page.post({ type: 'refused', id, reason: explain(context.log, error) });
      return;
    }
    this.announceSoon();
    const tally = await context.server.ask('countReviews', { project, filter });
    this.page.post({ type: 'counted', tally });
  }

  private async save(message: Change): Promise<ToReview> {
    const { server } = this.context;
    const who = { project: this.project, reviewer: reviewer() };
    switch (message.type) {
      case 'decide': {
        const review = await server.ask('decide', { ...who, ...message.decision });
        return { type: 'saved', review };
      }
      case 'write': {
        const written = { ...who, ...message.written, set: message.set ?? this.set };
        return { type: 'written', review: await server.ask('writeByHand', written) };
      }
      case 'acceptPassed': {
        const step = await server.ask('acceptPassed', { ...who, filter: message.filter });
        return { type: 'acceptedPassed', step };
      }
      case 'undo':
        return { type: 'undone', step: await server.ask('undo', who) };
    }
  }

  private async ask({ chosen, set, replaces }: Message<'ask'>): Promise<void> {
    let review: protocol.Review | undefined;
    try {
      [review] = await askAbout(this.context, this.project, { ...chosen, set });
    } finally {
      this.page.post({ type: 'asked', review });
    }
    if (!review || replaces === undefined) return;
    await this.inTurn(async () => {
      const [old] = await this.read([replaces]);
      if (old?.status !== 'pending' && old?.status !== 'rejected') return;
      // The new question stands in its place, so its rejection is no gap for Top Up.
      await this.context.server.ask('saveSet', {
        project: this.project,
        set,
        replaced: [replaces],
      });
      this.announceSoon();
      if (old.status === 'rejected') return;
      await this.change({ type: 'decide', decision: { id: replaces, status: 'rejected' } });
    });
  }

  private async lookUp({ type, record }: Message<'locate' | 'encode'>): Promise<void> {
    const { context, project } = this;
    const details: Details = {};
    try {
      if (type === 'locate') {
        details.place = await placeOfRecord(context, project, record);
      } else {
        const options = modelOptions(project);
        await agreeToTokenizers(context, options);
        details.encoded = await context.server.ask('encodeRecord', { options, record });
      }
    } catch (error) {
      const failure = isCancellation(error)
        ? "The model's tokenizer was not downloaded."
        : explain(context.log, error);
      // Nobody asked about the source, so that it cannot be read is for the log alone.
      if (type === 'encode') details.encoded = { failure };
    }
    this.page.post({ type: 'details', id: record.id, details });
  }

  private refresh(): void {
    const set = activeSet(this.context, this.project);
    this.page.post(
      set === this.set ? { type: 'changed' } : { type: 'show', filter: { state: 'open', set } },
    );
    this.set = set;
    this.drift.look();
    void this.inTurn(() => this.sendSets());
  }

  private announceSoon(): void {
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      this.announcing = true;
      this.context.projectChanged.fire(this.project);
      this.announcing = false;
      void this.inTurn(() => this.sendSets());
    }, PAUSE);
  }
}
