import { once } from 'node:events';
import { resolve } from 'node:path';
import { published } from '../datasets/published';
import { type Example, type PassedOver, placeText, type Problem } from '../records/example';
import { hasCode } from '../system/errors';
import type { Progress, Reporter } from '../system/reporter';
import type { CommonFlags } from './options';

/** How often progress is redrawn in a terminal, and appended to a log, in milliseconds. */
const PROGRESS_INTERVAL = { terminal: 100, log: 10_000 };

/** A passage is named by this many of its first characters. */
const OPENING = 40;

let outputIsTheJob = true;

/** Ends the process once stdout's reader has seen enough, as `head` does. That is no failure. */
export function exitWhenUnread(): void {
  process.stdout.on('error', (error) => {
    if (!hasCode(error, 'EPIPE')) throw error;
    if (outputIsTheJob) process.exit(0);
  });
}

/** For a job that is worth finishing even if nobody reads about it. */
export function carryOnWhenUnread(): void {
  outputIsTheJob = false;
}

/** Results go to stdout; progress, warnings and problems go to stderr. */
export class Terminal implements Reporter {
  private shown = { activity: '', at: 0 };
  private onFirstStep?: () => void;

  constructor(private readonly flags: Partial<CommonFlags>) {}

  /** Prints one result: itself under `--json`, else `text`, if there is any. */
  async print(result: object, text?: string): Promise<void> {
    const line = this.flags.json ? JSON.stringify(result) : text && printable(text);
    if (!line) return;
    clearProgress();
    // A failed write is dealt with in `exitWhenUnread`.
    if (!process.stdout.write(`${line}\n`))
      await once(process.stdout, 'drain').catch(() => undefined);
  }

  /** The same for a record, which another program may keep or pass on. */
  printRow(row: Example, text?: string): Promise<void> {
    return this.print(published(row, this.flags.project ?? resolve()), text);
  }

  /** Prints results a line each under `--json`, else one `text` for them all. */
  async printAll(results: readonly object[], text: string): Promise<void> {
    for (const [index, result] of results.entries()) {
      await this.print(result, index === 0 ? text : undefined);
    }
  }

  /** From a run's first step on, Ctrl+C asks it to take a checkpoint. A second ends it at once. */
  stopOnInterrupt(): AbortSignal {
    const stop = new AbortController();
    this.onFirstStep = () =>
      process.once('SIGINT', () => {
        this.note('Stopping after this step, with a checkpoint. Press Ctrl+C again to stop now.');
        stop.abort();
      });
    return stop.signal;
  }

  progress({ activity, done, total, unit }: Progress): void {
    if (unit === 'steps') {
      this.onFirstStep?.();
      this.onFirstStep = undefined;
    }
    const live = process.stderr.isTTY;
    const due = Date.now() - this.shown.at >= PROGRESS_INTERVAL[live ? 'terminal' : 'log'];
    if (done >= total) clearProgress();
    if (done >= total || (!due && activity === this.shown.activity)) return;
    this.shown = { activity, at: Date.now() };
    const amount =
      unit === 'bytes'
        ? `${Math.round(done / 1e6)} of ${Math.round(total / 1e6)} MB`
        : `${done} of ${total} ${unit}`;
    clearProgress();
    process.stderr.write(`${printable(activity)}: ${amount}${live ? '' : '\n'}`);
  }

  warn(message: string): void {
    this.note(`warning: ${message}`);
  }

  problem(problem: Problem): void {
    this.note(`${placeText(problem)}: ${problem.outcome}: ${problem.message}`);
  }

  splits(account: string): void {
    this.note(account);
  }

  passedOver({ text, source, reason }: PassedOver): void {
    const place = source ? `${placeText(source)}: ` : '';
    const opening = text.length > OPENING ? `${text.slice(0, OPENING)}…` : text;
    this.note(`${place}passed over: "${opening.replace(/\s+/g, ' ')}" ${reason}`);
  }

  /** A remark for the person at the terminal, kept out of the results. */
  note(message: string): void {
    clearProgress();
    process.stderr.write(`${printable(message)}\n`);
  }
}

function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
}

/** Keeps a dataset's text from acting as terminal control codes. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '\ufffd');
}
