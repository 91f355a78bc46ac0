import { statSync } from 'node:fs';
import { withPassages } from '../../datasets/passage-check';
import { readDataset } from '../../datasets/read';
import { type Encoder, encodeRows, type Row } from '../../encoding/rows';
import { type LearnedTask, usesOf } from '../../project/tasks/learned';
import { type Example, type Split, SPLITS } from '../../records/example';
import type { TrainRequest } from '../../records/training-requests';
import { advice } from '../../system/advice';
import { InputError, quoted } from '../../system/errors';
import { leaveOut, type Reporter, reportingTo } from '../../system/reporter';
import { carve, type Carved, type Splits } from './carving';
import { PassageFinder } from './passage-finder';

type TaskFiles = Pick<TrainRequest, 'data' | 'dev' | 'test' | 'read' | 'passages'>;
export type TaskRows = Record<Split, Row[]>;

/** Reads a task's rows and splits them. It needs no model, so a mistake waits for no download. */
export async function readTask(
  request: TaskFiles,
  earlier: readonly LearnedTask[],
  reporter: Reporter,
): Promise<Carved> {
  const splits = carve(await readSplits(request, reporter), await usesOf(earlier), reporter);
  requireRows(splits.train, request);
  const bare = splits.train.filter(({ passage }) => passage.trim() === '').length;
  if (bare > 0) {
    const way = advice({ terminal: ' with --documents', editor: '' });
    reporter.warn(
      `${bare} training rows have no passage, so they teach little about asking on a text. Name ` +
        `the documents that they come from${way}.`,
    );
  }
  return splits;
}

export function encodeTask(
  splits: Splits,
  request: TrainRequest,
  encoder: Encoder,
  reporter: Reporter,
): TaskRows {
  const { limit, read: { strict } = {} } = request;
  const encode = (label: Split): Row[] =>
    encodeRows(splits[label].slice(0, limit), encoder, reporter, { label, strict });
  const rows = { train: encode('train'), dev: encode('dev'), test: encode('test') };
  requireRows(rows.train, request);
  return rows;
}

function requireRows(train: readonly unknown[], { data }: TaskFiles): void {
  if (train.length > 0) return;
  throw new InputError(
    `${typeof data === 'string' ? data : 'The accepted questions'}: no row can be trained on. A ` +
      'row needs a question and an answer, in the train split, on a passage that no earlier task ' +
      'holds out, and not among the dev or test rows. Nothing was changed.',
  );
}

/** The rows that have a question, an answer and any passage that they need. The others are reported. */
export async function readComplete(
  data: string | Example[],
  read: TrainRequest['read'],
  reporter: Reporter,
  finder?: PassageFinder,
): Promise<Example[]> {
  const given =
    typeof data !== 'string' ? data : readDataset(data, { ...read, ...reportingTo(reporter) });
  const examples = finder ? onPassages(given, finder, reporter, read?.strict) : given;
  const complete: Example[] = [];
  const source = typeof data === 'string' ? data : 'The set';
  for await (const example of withPassages(examples, source, reporter, read?.strict)) {
    const missing = (['question', 'answer'] as const).find((part) => !example[part]?.trim());
    if (!missing) complete.push(example);
    else leaveOut(example, `The row has no ${missing}. Add one.`, reporter, read?.strict);
  }
  return complete;
}

async function* onPassages(
  examples: AsyncIterable<Example> | Iterable<Example>,
  finder: PassageFinder,
  reporter: Reporter,
  strict?: boolean,
): AsyncGenerator<Example> {
  for await (const example of examples) {
    const { passage, question = '', answer = '' } = example;
    const isSought = passage.trim() === '' && question.trim() !== '' && answer.trim() !== '';
    const placed = isSought ? finder.placed(example) : example;
    if (placed) yield placed;
    else {
      const cause = `No passage of the documents bears out ${quoted(question)}.`;
      leaveOut(example, `${cause} Add its document, or give it a passage.`, reporter, strict);
    }
  }
}

/** A dataset's rows to score on: that split, else whatever is not for training, else all. */
export function heldOutOf(split: Split, examples: Example[], reporter: Reporter): Example[] {
  const named = examples.filter((example) => example.split === split);
  if (named.length > 0) return named;
  const others = examples.filter((example) => example.split !== 'train');
  if (others.length > 0 || examples.length === 0) return others;
  reporter.warn(`The ${split} rows are a train split. A model that learned them scores too well.`);
  return examples;
}

async function readSplits(request: TaskFiles, reporter: Reporter): Promise<Splits> {
  const { data, read } = request;
  const finder = request.passages && new PassageFinder(request.passages);
  const examples = await readComplete(data, read, reporter, finder);
  const named = (split: Split): Example[] =>
    examples.filter((example) => (example.split ?? 'train') === split);
  let splits: Splits = { train: named('train'), dev: named('dev'), test: named('test') };

  const only = SPLITS.find((split) => splits[split].length === examples.length);
  if (only !== 'train' && only && typeof data === 'string' && statSync(data).isFile()) {
    reporter.warn(`${data} holds a ${only} split. As it is the task's file, it is trained on.`);
    splits = { train: examples, dev: [], test: [] };
  }
  for (const split of ['dev', 'test'] as const) {
    const path = request[split];
    if (path === undefined) continue;
    if (splits[split].length > 0) {
      reporter.warn(
        `${path} takes the place of the task's own ${splits[split].length} ${split} rows.`,
      );
    }
    splits[split] = heldOutOf(split, await readComplete(path, read, reporter, finder), reporter);
    if (splits[split].length === 0) {
      throw new InputError(`${path} has no row with a question and an answer. Give another file.`);
    }
  }
  return splits;
}
