import * as vscode from 'vscode';
import type { Listener, Notice, Progress } from '../../server/protocol';
import { counted, durationText, inform, plain, sizeText, warn } from '../workbench/notify';
import type { Context } from './context';

/** More warnings than this from one job go to the log alone. */
const MOST_WARNINGS = 3;
/** An activity's pace is not trusted before this many seconds. */
const SETTLING = 2;

interface JobOptions {
  title: string;
  /** The dataset being read, whose problems go to the Problems panel. */
  reading?: string;
  /** Hears each notice first. It returns true where it has shown the notice itself. */
  onNotice?: (notice: Notice) => boolean;
  /** The most that the whole job needs, once it knows. Until then, each activity is timed. */
  secondsLeft?: () => number;
}

/** Runs a request under a progress notification with a Cancel button. */
export async function withProgress<R>(
  context: Context,
  { title, reading, onNotice, secondsLeft }: JobOptions,
  request: (listener: Listener & { token: vscode.CancellationToken }) => Promise<R>,
): Promise<R> {
  const addProblem = reading === undefined ? undefined : context.problems.begin(reading);
  const warnings = new Set<string>();
  let [skipped, percent] = [0, 0];
  const pace = new Pace();
  const location = vscode.ProgressLocation.Notification;
  try {
    return await vscode.window.withProgress(
      { location, title: plain(title), cancellable: true },
      (bar, token) =>
        request({
          token,
          onNotice(notice) {
            if (onNotice?.(notice)) return;
            if (notice.kind === 'progress') {
              const reached = (100 * notice.progress.done) / Math.max(notice.progress.total, 1);
              const left = leftText(secondsLeft?.() ?? 0, pace.secondsLeft(notice.progress));
              bar.report({
                message: plain(progressText(notice.progress) + left),
                increment: reached - percent,
              });
              percent = reached;
            } else if (notice.kind === 'warning') {
              context.log.warn(notice.message);
              warnings.add(notice.message);
            } else if (notice.kind === 'splits') {
              context.log.info(notice.message);
              void inform(notice.message);
            } else if (notice.kind === 'problem') {
              skipped += Number(notice.problem.outcome === 'skipped');
              if (addProblem) addProblem(notice.problem);
              else warnings.add(notice.problem.message);
            }
          },
        }),
    );
  } finally {
    const shown = [...warnings].slice(0, MOST_WARNINGS);
    const more = warnings.size - shown.length;
    if (more > 0) shown.push(`The Unified QG output has ${counted(more, 'more warning')}.`);
    if (addProblem && skipped > 0)
      shown.push('Some rows were left out. The Problems panel says why.');
    shown.forEach(warn);
  }
}

/** Times the activity that a job is at. */
class Pace {
  private since?: Progress & { at: number };

  secondsLeft(progress: Progress): number {
    const { activity, done, total } = progress;
    if (this.since?.activity !== activity || done < this.since.done) {
      this.since = { ...progress, at: performance.now() };
    }
    const seconds = (performance.now() - this.since.at) / 1000;
    const gained = done - this.since.done;
    return seconds < SETTLING || gained === 0 ? 0 : (seconds * (total - done)) / gained;
  }
}

function leftText(ofJob: number, ofActivity: number): string {
  if (ofJob > 0) return `, up to ${durationText(ofJob)} left in all`;
  return ofActivity > 0 ? `, about ${durationText(ofActivity)} left` : '';
}

function progressText({ activity, done, total, unit }: Progress): string {
  return unit === 'bytes'
    ? `${activity}, ${sizeText(done)} of ${sizeText(total)}`
    : `${activity}, ${done} of ${total}`;
}
