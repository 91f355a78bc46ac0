// Writing a set's questions, or a dataset's rows, in a layout.
import { pipeline } from 'node:stream/promises';
import { readDataset } from '../datasets/read';
import {
  describeLoss,
  type Examples,
  warningsOf,
  writeDataset,
  writeSplits,
  writeTo,
  type Written,
} from '../datasets/write';
import { requireApart } from '../files/outputs';
import { questionsForExport } from '../project/reviews/export';
import { setsWith } from '../project/reviews/sets';
import type { Review } from '../project/reviews/state';
import { usesForExport } from '../project/tasks/learned';
import type { Example } from '../records/example';
import type { OutputLayout } from '../records/output-layouts';
import type { Dataset, ReadOptions } from '../records/read-options';
import { advice } from '../system/advice';
import { StoppedError } from '../system/errors';
import { type Reporter, reportingTo } from '../system/reporter';
import { statusOf } from './sources/status';

export interface ExportRequest {
  project: string;
  /** Absent: the questions of `set`, or of every set. */
  dataset?: Dataset;
  set?: string;
  /** Which of the questions. Absent: the accepted ones. */
  status?: Review['status'][];
  to: OutputLayout;
  /** A file, or with `splits` the folder for train, dev, test and a dataset card. Absent: stdout. */
  output?: string;
  splits?: boolean;
  /** The author has agreed to lose the files that are there. */
  force?: boolean;
  seed?: number;
  /** The name of a quiz or a deck. Absent: it is made from the output's. */
  title?: string;
}

export interface Exported {
  written: Written;
  /** What the layout could not hold, in words. */
  losses: string[];
  /** Counts of other rows: a set's questions that a dispute keeps out, or a dataset's faulty ones. */
  others: Partial<Record<'disputed' | 'skipped' | 'mended', number>>;
}

export async function exportRows(
  request: ExportRequest,
  reporter: Reporter,
  stop: AbortSignal,
): Promise<Exported> {
  const { dataset, output, splits } = request;
  if (dataset && output !== undefined) await requireApart(dataset.path, output, splits);
  const { examples, others } = dataset
    ? rowsOf(dataset, reporter)
    : await questionsOf(request, reporter);
  const written = await write(request, async function* (): AsyncGenerator<Example> {
    for await (const example of examples()) {
      // Failing here makes the writer remove its half-written file.
      if (stop.aborted) throw new StoppedError('Stopped. Nothing was written.');
      yield example;
    }
  });
  for (const warning of warningsOf(written)) reporter.warn(warning);
  return { written, losses: written.losses.map(describeLoss), others };
}

/** A dataset's `others` are counted as its rows are read. */
type Rows = Pick<Exported, 'others'> & { examples: Examples };

async function questionsOf(
  { project, set, status }: ExportRequest,
  reporter: Reporter,
): Promise<Rows> {
  const { rows, reviews, disputed, problems } = await questionsForExport(project, set, status);
  for (const problem of problems) reporter.problem(problem);
  const stale = await staleAmong(project, reviews);
  if (stale > 0) {
    const remedy = advice({
      terminal: 'Run "uqg status"',
      editor: 'Run Update Set from Its Documents',
    });
    reporter.warn(
      `For ${stale} of these questions, the passage has changed in its document or is gone, so the ` +
        `answer may be out of date. ${remedy}.`,
    );
  }
  return { examples: () => rows, others: { disputed } };
}

async function staleAmong(project: string, reviews: Review[]): Promise<number> {
  let stale = 0;
  for (const set of await setsWith(project, reviews)) {
    // The set's other documents have nothing to say of these questions.
    const { affected } = await statusOf(project, { ...set, folders: [] }, reviews);
    stale += affected.filter(({ state }) => state !== 'moved').length;
  }
  return stale;
}

/** A writer may read the rows more than once. Their problems are told the first time. */
function rowsOf({ path, read }: Dataset, reporter: Reporter): Rows {
  const others = { skipped: 0, mended: 0 };
  const whole = { ...read, remarks: true, columns: true };
  const reporting: ReadOptions = {
    ...whole,
    ...reportingTo(reporter),
    onProblem(problem) {
      others[problem.outcome]++;
      reporter.problem(problem);
    },
  };
  let passes = 0;
  return { examples: () => readDataset(path, passes++ === 0 ? reporting : whole), others };
}

async function write(request: ExportRequest, examples: Examples): Promise<Written> {
  const { project, dataset, to, output, splits, force, seed, title } = request;
  const options = {
    to,
    seed,
    title,
    project,
    force,
    command: dataset ? 'convert' : 'export',
  } as const;
  if (output === undefined)
    return writeTo((bytes) => pipeline(bytes, process.stdout, { end: false }), examples, options);
  if (!splits) return writeDataset(output, examples, options);
  const uses = await usesForExport(project, { ofQuestions: !dataset });
  return writeSplits(output, examples, { ...options, uses });
}
