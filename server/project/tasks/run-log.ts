// A trainer writes down what it does, so that an editor can follow a run that it did not start,
// even one on another machine that shares the folder.
import { randomUUID } from 'node:crypto';
import { appendFileSync, closeSync, createReadStream, existsSync, openSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Curve, CurveRecorder, type TrainEvent } from '../../records/run-events';
import { replaceFile } from '../../system/atomic';
import { hasCode, messageOf, StoppedError } from '../../system/errors';
import { lifeSign, type ProcessMark, thisProcess } from '../../system/processes';
import { forwardingTo, type Progress, type Reporter } from '../../system/reporter';
import { layoutOf } from '../layout';

/** In milliseconds. */
const PROGRESS_INTERVAL = 1000;
const NEWLINE = 0x0a;

/** A training job as far as it has come. */
export interface Run extends Pick<ProcessMark, 'pid' | 'host'> {
  id: string;
  /** The task, or for a rebuild the model. */
  name: string;
  /** Present for a rebuild: the tasks that it learns again. */
  tasks?: string[];
  /** `stopped`: it was cancelled, or its process died. */
  state: 'running' | 'done' | 'failed' | 'stopped';
  failure?: string;
  /** When the trainer last wrote, in milliseconds since 1970. */
  heardAt: number;
  /** The facts of the task that is being learned, once they are known. */
  start?: Extract<TrainEvent, { event: 'start' }>;
  progress?: Progress;
  /** The most that the task still needs, as of `heardAt`. */
  secondsLeft?: number;
  curve: Curve;
  warnings: string[];
}

type Entry =
  | ({ event: 'begin' } & Pick<Run, 'id' | 'name' | 'tasks'> & ProcessMark)
  | { event: 'progress'; progress: Progress }
  | { event: 'warning'; message: string }
  | { event: 'end'; state: Run['state']; failure?: string }
  | TrainEvent;

/** How a training job speaks. */
export interface Voice {
  reporter: Reporter;
  onEvent: (event: TrainEvent) => void;
}

/** Runs a job with a voice that also writes the log. The caller holds the trainer's lock. */
export async function logged<T>(
  project: string,
  about: Pick<Run, 'name' | 'tasks'>,
  { reporter, onEvent }: Voice,
  job: (voice: Voice) => Promise<T>,
): Promise<T> {
  const lineOf = (entry: Entry): string => `${JSON.stringify({ ...entry, at: Date.now() })}\n`;
  const begin = { id: randomUUID(), ...about, ...thisProcess() };
  await replaceFile(logPath(project), lineOf({ event: 'begin', ...begin }));
  const file = openSync(logPath(project), 'a');
  // Synchronous, because the model is about to block this thread. A run outlives its log's disk.
  const write = (entry: Entry): void => {
    try {
      appendFileSync(file, lineOf(entry));
    } catch (error) {
      if (!hasCode(error, 'ENOSPC', 'EDQUOT')) throw error;
    }
  };
  const onTerminate = (): void => write({ event: 'end', state: 'stopped' });
  process.prependOnceListener('SIGTERM', onTerminate);

  let told = { activity: '', at: 0 };
  try {
    const result = await job({
      onEvent(event) {
        write(event);
        onEvent(event);
      },
      reporter: {
        ...forwardingTo(reporter),
        progress(progress) {
          if (progress.activity !== told.activity || Date.now() - told.at >= PROGRESS_INTERVAL) {
            told = { activity: progress.activity, at: Date.now() };
            write({ event: 'progress', progress });
          }
          reporter.progress(progress);
        },
        warn(message) {
          write({ event: 'warning', message });
          reporter.warn(message);
        },
      },
    });
    write({ event: 'end', state: 'done' });
    return result;
  } catch (error) {
    if (error instanceof StoppedError) write({ event: 'end', state: 'stopped' });
    else write({ event: 'end', state: 'failed', failure: messageOf(error) });
    throw error;
  } finally {
    process.off('SIGTERM', onTerminate);
    closeSync(file);
  }
}

export function forgetRun(project: string): Promise<void> {
  return rm(logPath(project), { force: true });
}

/** Reads a project's latest run, taking only the lines that are new each time. */
export class RunReader {
  private seen?: { head: string; bytes: number; run: Run; isAlive: () => boolean };
  private recorder = new CurveRecorder();

  constructor(private readonly project: string) {}

  async read(): Promise<Run | undefined> {
    const [head] = (await this.linesFrom(0, { first: true })).lines;
    const begin = head === undefined ? undefined : entryOf(head);
    if (begin?.event !== 'begin') return undefined;
    if (this.seen?.head !== head) {
      const { id, name, tasks, pid, host, at: heardAt } = begin;
      this.recorder = new CurveRecorder();
      const fresh = { state: 'running' as const, curve: this.recorder.curve, warnings: [] };
      this.seen = {
        head: head!,
        bytes: 0,
        run: { id, name, tasks, pid, host, heardAt, ...fresh },
        isAlive: lifeSign(begin),
      };
    }
    const seen = this.seen!;
    // Asked first: a trainer that ends after this has written its last line before.
    const alive = seen.isAlive();
    const { lines, bytes } = await this.linesFrom(seen.bytes);
    seen.bytes += bytes;
    for (const entry of lines.map(entryOf)) if (entry) this.take(seen.run, entry);
    if (seen.run.state === 'running' && !alive) seen.run.state = 'stopped';
    return { ...seen.run, curve: this.recorder.curve };
  }

  private take(run: Run, entry: Entry & { at: number }): void {
    if (run.secondsLeft)
      run.secondsLeft = Math.max(run.secondsLeft - (entry.at - run.heardAt) / 1000, 0);
    run.heardAt = entry.at;
    switch (entry.event) {
      case 'start':
        this.recorder = new CurveRecorder(entry.resumed?.curve);
        Object.assign(run, { start: entry, secondsLeft: undefined });
        return;
      case 'step':
        run.secondsLeft = entry.secondsLeft;
        this.recorder.add(entry);
        return;
      case 'epoch':
        this.recorder.add(entry);
        return;
      case 'progress':
        run.progress = entry.progress;
        return;
      case 'warning':
        run.warnings = [...new Set([...run.warnings, entry.message])];
        return;
      case 'end':
        Object.assign(run, { state: entry.state, failure: entry.failure });
    }
  }

  /** The whole lines from an offset on, and their length. The last line may be half written. */
  private async linesFrom(
    start: number,
    { first = false } = {},
  ): Promise<{ lines: string[]; bytes: number }> {
    const path = logPath(this.project);
    const chunks: Buffer[] = [];
    try {
      for await (const chunk of existsSync(path) ? createReadStream(path, { start }) : []) {
        chunks.push(chunk as Buffer);
        if (first && chunks.at(-1)!.includes(NEWLINE)) break;
      }
    } catch (error) {
      if (!hasCode(error, 'ENOENT', 'ESTALE')) throw error;
    }
    const text = Buffer.concat(chunks);
    const bytes = text.lastIndexOf(NEWLINE) + 1;
    return { lines: text.toString('utf8', 0, bytes).split('\n').slice(0, -1), bytes };
  }
}

/** The log only feeds a display, so a line that a crash has damaged is passed over. */
function entryOf(line: string): (Entry & { at: number }) | undefined {
  try {
    return (JSON.parse(line) as (Entry & { at: number }) | null) ?? undefined;
  } catch {
    return undefined;
  }
}

function logPath(project: string): string {
  return join(layoutOf(project).learned, 'run.jsonl');
}
