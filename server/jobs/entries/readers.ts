import type { Checker } from '../../answering/check/checker';
import type { AugmentRequest } from '../../authoring/augment-dataset';
import type { ReaderTask } from '../../learning/reader/train-reader';
import { doubtOf, type ReaderKind } from '../../records/check';
import { placeOf } from '../../records/example';
import type { ModelOptions } from '../../records/options';
import type { Dataset } from '../../records/read-options';
import { job, type OnModel, type Opener } from '../job';

type OnDataset = OnModel & { dataset: Dataset };

const openChecker: Opener<Checker> = async (options, reporter) =>
  (await import('../../answering/check/checker')).Checker.open(options, reporter);

/** What answering would download, or with `training`, what training that reader would. */
export const readerDownloads = job(
  'server',
  async ({ options, training }: OnModel & { training?: ReaderKind }) =>
    (await import('../../answering/choice')).downloadsFor(options, training),
);

/** One question often follows another, so their reader stays loaded. */
export const answerQuestion = job(
  'reader',
  async (
    { options, passage, question }: OnModel & { passage: string; question: string },
    running,
  ) => {
    const { answerOne } = await import('../../answering/one-question');
    const { readers } = await running.keep(openChecker, options);
    return answerOne(readers, passage, question, running);
  },
);

/** Streams `doubt` notices. */
export const checkDataset = job('worker', async ({ options, dataset }: OnDataset, running) => {
  const { readComplete } = await import('../../learning/planning/task-data');
  const { checkDataset } = await import('../../authoring/dataset-check');
  const { scoreAnswers } = await import('../../answering/scores');
  const examples = await readComplete(dataset.path, dataset.read, running);
  const answered = [];
  let doubted = 0;
  for await (const row of checkDataset(await openChecker(options, running), examples, running)) {
    answered.push(row);
    const doubt = doubtOf(row.check!);
    if (doubt === undefined) continue;
    doubted++;
    const message = `${doubt} The row answers "${row.answer!}" to: ${row.question}`;
    running.notify({ kind: 'doubt', doubt: { ...placeOf(row)!, outcome: 'doubted', message } });
  }
  return { rows: answered.length, doubted, scores: scoreAnswers(answered) };
});

type ReaderLesson = OnDataset &
  Omit<ReaderTask, Exclude<keyof ModelOptions, 'reader'> | 'data' | 'read' | 'stop'>;

/**
 * Streams `readerTraining` notices. Cancelling takes a checkpoint, and before the last epoch ends
 * leaves the project's reader as it was.
 */
export const trainReader = job(
  'trainer',
  async ({ options, dataset, ...task }: ReaderLesson, running) =>
    (await import('../../learning/reader/train-reader')).trainReader(
      { ...options, ...task, data: dataset.path, read: dataset.read, stop: running.stop },
      running,
      (event) => running.notify({ kind: 'readerTraining', event }),
    ),
);

/** Streams a `question` notice for each new row, once all are written. */
export const augment = job('worker', async (request: AugmentRequest, running) =>
  (await import('../../authoring/augment-dataset')).augmentDataset(request, running, (rows) => {
    for (const question of rows) running.notify({ kind: 'question', question });
  }),
);
