import {
  currentReader,
  extractiveReader,
  openReaderModel,
  seq2seqName,
  untunedReader,
} from '../../answering/choice';
import { hasQuestion, type ReaderModel } from '../../answering/reader';
import { extractiveF1, scoreReader } from '../../answering/scores';
import type { Backend } from '../../backends/backend';
import { openBackend } from '../../backends/devices';
import { asOnlyTrainer } from '../../project/lock';
import {
  type Contest,
  readTunedReader,
  saveTunedReader,
  withReaderFolders,
} from '../../project/model/trained-readers';
import type { ReaderKind } from '../../records/check';
import type { Example } from '../../records/example';
import type { ModelOptions } from '../../records/options';
import type { Query } from '../../records/question';
import type { ReaderSummary } from '../../records/reader-results';
import type { TrainRequest } from '../../records/training-requests';
import { fingerprintOf } from '../../system/fingerprint';
import { Random } from '../../system/random';
import { progressOf, type Reporter } from '../../system/reporter';
import type { FitEvent } from '../../training/loop';
import { stoppable } from '../../training/stopping';
import { readTask } from '../planning/task-data';
import { lessonsOf, recipeOf, tune, type Tuning } from './tuning';

/** Dev rows are answered up to three times, so a larger split is sampled. */
const MOST_DEV_ROWS = 200;

export interface ReaderTask
  extends ModelOptions, Tuning, Pick<TrainRequest, 'data' | 'dev' | 'test' | 'read' | 'limit'> {
  reader: ReaderKind;
  /** The model to start from. Absent: DistilBERT, or the starter. */
  from?: string;
}

export type ReaderEvent =
  | {
      event: 'start';
      reader: ReaderKind;
      model: string;
      device: string;
      rows: number;
      epochs: number;
    }
  | FitEvent
  | ({ event: 'summary' } & ReaderSummary);

/**
 * Trains a reader from its untuned model. It replaces the project's earlier one of its kind. If it is
 * stopped, the same task goes on from its last checkpoint.
 */
export async function trainReader(
  task: ReaderTask,
  listener: Reporter,
  onEvent: (event: ReaderEvent) => void,
): Promise<ReaderSummary> {
  const { project, reader: kind, limit } = task;
  const reporter = stoppable(listener, task.stop);
  const began = performance.now();
  const splits = await readTask(task, [], reporter);
  const dev = new Random(task.seed ?? 0)
    .shuffled(splits.dev)
    .slice(0, Math.min(limit ?? Infinity, MOST_DEV_ROWS));
  const source = task.from === undefined ? await untunedReader(task, kind) : { name: task.from };
  const base = await openReaderModel(kind, source, reporter);
  const { pairs, rows } = lessonsOf(
    base,
    splits.train.slice(0, limit),
    reporter,
    task.read?.strict,
  );
  const backend = await openBackend(task, reporter);
  const { device } = backend;
  const recipe = recipeOf(kind, task);
  const fingerprint = await fingerprintOf([source, recipe, task.seed ?? 0, ...pairs]);

  return asOnlyTrainer(project, `the ${kind} reader`, () =>
    withReaderFolders(project, { kind, fingerprint }, reporter, async ({ path, checkpoints }) => {
      const { epochs } = recipe;
      onEvent({ event: 'start', reader: kind, model: source.name, device, rows, epochs });
      const before = await scoreReader(
        base,
        backend,
        dev,
        progressOf(reporter),
        'Answering dev rows, untrained',
      );
      await tune(base, pairs, path, { backend, tuning: task, reporter, onEvent, checkpoints });
      const saved = { path, base: source.name, trainedAt: new Date().toISOString() };
      await saveTunedReader(project, kind, saved);

      const tuned = await openReaderModel(kind, { name: path }, reporter);
      const scores = {
        dev: await scoreReader(tuned, backend, dev, reporter, 'Answering dev rows'),
        test: await scoreReader(
          tuned,
          backend,
          splits.test.slice(0, limit),
          reporter,
          'Answering test rows',
        ),
      };
      const mlmF1 = kind === 'mlm' ? extractiveF1(scores.dev) : undefined;
      const entry = mlmF1 === undefined ? undefined : { mlmF1, rows: extractiveRows(dev, tuned) };
      const contest = await holdContest(task, entry, backend, reporter);
      const summary: ReaderSummary = {
        reader: kind,
        model: source.name,
        rows,
        seconds: (performance.now() - began) / 1000,
        device,
        before,
        ...scores,
        contest: contest && {
          rows: contest.rows.length,
          mlmF1: contest.mlmF1,
          seq2seqF1: contest.seq2seqF1,
        },
        extractive: await extractiveReader({ ...task, reader: undefined }),
      };
      onEvent({ event: 'summary', ...summary });
      return summary;
    }),
  );
}

/** Has the project's seq2seq reader answer the masked LM's dev rows, and records both scores. */
async function holdContest(
  options: ModelOptions,
  entry: Pick<Contest, 'rows' | 'mlmF1'> | undefined,
  backend: Backend,
  reporter: Reporter,
): Promise<Contest | undefined> {
  const mlm = await readTunedReader(options.project, 'mlm');
  entry ??= mlm?.contest;
  if (!mlm || !entry) return undefined;
  const rival = await openReaderModel('seq2seq', await currentReader(options, 'seq2seq'), reporter);
  const scores = await scoreReader(
    rival,
    backend,
    entry.rows,
    progressOf(reporter),
    'Comparing the readers',
  );
  const contest = {
    ...entry,
    seq2seqF1: extractiveF1(scores)!,
    seq2seq: await seq2seqName(options),
  };
  await saveTunedReader(options.project, 'mlm', { ...mlm, contest });
  return contest;
}

function extractiveRows(rows: readonly Example[], model: ReaderModel): Query[] {
  return rows
    .filter(hasQuestion)
    .filter((row) => row.format === 'extractive' && !model.refusal(row));
}
