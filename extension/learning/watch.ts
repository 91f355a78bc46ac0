import * as vscode from 'vscode';
import type { DeviceInUse, Notice, ProjectOverview, Run } from '../../server/protocol';
import type { Context } from '../context/context';
import { explain, Refusal } from '../workbench/notify';
import { modelOptions } from '../workbench/settings';

/** Decisions come in bursts, and the counts can wait for a pause. In milliseconds. */
const SETTLE = 600;

/** What this window knows of one project's learning. The side bar and the pages all show this. */
export class Watch {
  overview?: ProjectOverview;
  /** Why there is no overview. */
  failure?: string;
  /** The latest run, whoever started it. */
  run?: Run;
  /** Present while this window is training. */
  job?: { name: string; cancel: () => void; stopping?: boolean };
  private following = false;
  private timer?: NodeJS.Timeout;
  private device?: { options: string; found: Promise<DeviceInUse> };

  constructor(
    readonly learning: Learning,
    readonly project: string,
  ) {}

  get context(): Context {
    return this.learning.context;
  }

  get busy(): boolean {
    return this.job !== undefined || this.run?.state === 'running';
  }

  async refresh(): Promise<ProjectOverview> {
    clearTimeout(this.timer);
    const { project, context } = this;
    try {
      const overview = await context.server.ask('overview', { project });
      Object.assign(this, { overview, failure: undefined });
      this.follow();
      return overview;
    } catch (error) {
      Object.assign(this, { overview: undefined, failure: explain(context.log, error) });
      throw error;
    } finally {
      this.learning.changed.fire(this);
    }
  }

  /** A failure shows in the side bar. */
  refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.refresh().catch(() => undefined), SETTLE);
  }

  /** Asked once for each choice of settings, as `auto` has to time the devices. */
  deviceInUse(): Promise<DeviceInUse> {
    const { project, device, threads } = modelOptions(this.project);
    const options = JSON.stringify([device, threads]);
    if (this.device?.options !== options) {
      this.device = {
        options,
        found: this.context.server.ask('device', { project, device, threads }),
      };
      this.device.found.catch(() => (this.device = undefined));
    }
    return this.device.found;
  }

  dispose(): void {
    clearTimeout(this.timer);
  }

  /** If the server stops, a refresh starts it and follows again. */
  private follow(): void {
    if (this.following) return;
    this.following = true;
    const onNotice = (notice: Notice): void => {
      if (notice.kind === 'tasks') this.refreshSoon();
      if (notice.kind !== 'run') return;
      // A run that has ended may have left an unfinished task.
      if (this.run?.state === 'running' && notice.run?.state !== 'running') this.refreshSoon();
      this.run = notice.run;
      this.learning.ran.fire(this);
    };
    this.context.server
      .ask('follow', { project: this.project }, { onNotice })
      .catch((error: unknown) => {
        this.context.log.warn(`No longer following ${this.project}: ${String(error)}`);
        Object.assign(this, { following: false, run: undefined });
        this.learning.ran.fire(this);
        if (error instanceof Refusal) this.refreshSoon();
      });
  }
}

/** The projects that this window has touched. A project is not asked about until then. */
export class Learning implements vscode.Disposable {
  /** Fired with a project whose tasks, counts or queue have changed. */
  readonly changed = new vscode.EventEmitter<Watch>();
  /** Fired with a project whose run has moved on: about once a second, while one is running. */
  readonly ran = new vscode.EventEmitter<Watch>();
  readonly watches = new Map<string, Watch>();

  constructor(readonly context: Context) {}

  watch(project: string): Watch {
    const watch = this.watches.get(project) ?? new Watch(this, project);
    this.watches.set(project, watch);
    return watch;
  }

  dispose(): void {
    for (const part of [this.changed, this.ran, ...this.watches.values()]) part.dispose();
  }
}
