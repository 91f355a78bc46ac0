import type { Drift } from '../../webview/review/messages';
import type { Context } from '../context/context';
import { explain } from '../workbench/notify';

/** The sources are read once the page has been quiet for this many milliseconds. */
const QUIET = 1000;

/** Keeps the review page told of how far each set has drifted from its documents. */
export class DriftWatch {
  private timer?: NodeJS.Timeout;
  private lastLook = Promise.resolve();

  constructor(
    private readonly context: Context,
    private readonly project: string,
    private readonly tell: (drifts: Drift[]) => void,
  ) {}

  look(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.lastLook = this.lastLook
        .then(() => this.read())
        // Nobody asked about the sources, so that they cannot be read is for the log alone.
        .catch((error: unknown) => void explain(this.context.log, error));
    }, QUIET);
  }

  dispose(): void {
    clearTimeout(this.timer);
  }

  private async read(): Promise<void> {
    const { context, project } = this;
    if (context.generating.get(project)) return;
    const drifts = (await context.server.ask('status', { project })).map(
      ({ set, affected, added }) => ({
        set,
        questions: affected.map(({ review }) => review.record.id),
        newPassages: added.length,
      }),
    );
    this.tell(drifts.filter(({ questions, newPassages }) => questions.length + newPassages > 0));
  }
}
