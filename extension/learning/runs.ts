// What training a task and rebuilding them all have in common.
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Listener, Notice, Setback, TaskSummary } from '../../server/protocol';
import { withProgress } from '../context/progress';
import { counted, inform, isCancellation, plain, Refusal } from '../workbench/notify';
import { TrainingPage } from './views/training-page';
import type { Watch } from './watch';

/** The longest wait for the run log to tell of a job's end, in milliseconds. */
const LOG_DELAY = 3000;

interface TrainingJob {
  name: string;
  title: string;
  reading?: string;
  /** How to take the job up after a cancel, where Resume Training does not. */
  toGoOn?: string;
}

export function requireIdle(watch: Watch): void {
  if (!watch.busy) return;
  TrainingPage.show(watch);
  const name = watch.job?.name ?? watch.run!.name;
  throw new Refusal(`This project is busy training "${name}". Wait for that, or stop it.`);
}

/** Runs a training request beside the Training page. Its notification and the page can cancel it. */
export async function runTraining<R>(
  watch: Watch,
  { name, title, reading, toGoOn }: TrainingJob,
  request: (listener: Listener) => Promise<R>,
): Promise<R> {
  const { context, learning, project } = watch;
  requireIdle(watch);
  const source = new vscode.CancellationTokenSource();
  const cancel = (): void => {
    source.cancel();
    if (watch.job) watch.job.stopping = true;
    learning.ran.fire(watch);
  };
  watch.job = { name, cancel };
  learning.ran.fire(watch);
  TrainingPage.show(watch);

  let endsAt = 0;
  const onNotice = (notice: Notice): boolean => {
    if (notice.kind !== 'training') return false;
    const { event } = notice;
    if (event.event === 'step') endsAt = Date.now() + 1000 * (event.secondsLeft ?? 0);
    else if (event.event !== 'summary') context.log.info(`${name}: ${JSON.stringify(event)}`);
    return true;
  };
  const secondsLeft = (): number => (endsAt - Date.now()) / 1000;
  try {
    return await withProgress(context, { title, reading, onNotice, secondsLeft }, (listener) => {
      listener.token.onCancellationRequested(cancel);
      return request({ ...listener, token: source.token });
    });
  } catch (error) {
    if (isCancellation(error)) void offerToResume(watch, toGoOn);
    throw error;
  } finally {
    await Promise.all([watch.refresh().catch(() => undefined), endHeard(watch)]);
    watch.job = undefined;
    source.dispose();
    learning.ran.fire(watch);
    context.projectChanged.fire(project);
  }
}

async function offerToResume(watch: Watch, toGoOn = ''): Promise<void> {
  const { unfinished } = (await watch.refresh().catch(() => undefined)) ?? {};
  const next = unfinished ? `Resume goes on from ${unfinished.resumesFrom}.` : toGoOn;
  const text = `Training was cancelled. The last learned model is still in place. ${next}`.trim();
  if (await inform(text, ...(unfinished ? ['Resume'] : []))) {
    await vscode.commands.executeCommand('unifiedQg.resume', { project: watch.project });
  }
}

/** The run log is polled, so for a moment a job that has ended would pass for another's run. */
async function endHeard(watch: Watch): Promise<void> {
  const deadline = Date.now() + LOG_DELAY;
  while (watch.run?.state === 'running' && Date.now() < deadline) await sleep(50);
}

export function announceTask(watch: Watch, { name, rows, budget, setbacks }: TaskSummary): void {
  const of =
    budget && budget.available > rows.train ? ` of ${budget.available.toLocaleString('en')}` : '';
  announce(watch, `Learned "${name}" from ${counted(rows.train, 'row')}${of}.`, setbacks);
}

/** Says that a job has ended, and which earlier tasks it set back. */
export function announce(watch: Watch, text: string, setbacks: Setback[]): void {
  const worse = [...new Set(setbacks.map(({ task }) => `"${task}"`))].join(', ');
  const message = worse
    ? vscode.window.showWarningMessage(plain(`${text} ${worse} got worse.`), 'Show Results')
    : inform(text, 'Show Results');
  void message.then((action) => action && TrainingPage.show(watch));
}
