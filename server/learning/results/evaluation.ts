import { basename } from 'node:path';
import type { Backend, Learner } from '../../backends/backend';
import { openBackend } from '../../backends/devices';
import { encodeQuietly, type Encoder, encodeRows, type Row } from '../../encoding/rows';
import { QuestionWriter } from '../../generation/question-writer';
import { countRows, type RowCounts, scoreRows } from '../../metrics/score';
import type { Trainee } from '../../models/tuning';
import { type OpenModel, openModel, ownHistory } from '../../project/model/current-model';
import { type LearnedTask, openTasks, usesOf } from '../../project/tasks/learned';
import type { Example } from '../../records/example';
import type { ModelOptions } from '../../records/options';
import type { Sample, TaskScores } from '../../records/task';
import type { TrainRequest } from '../../records/training-requests';
import { InputError } from '../../system/errors';
import { type Reporter, silent } from '../../system/reporter';
import { summedLosses, targetTokens } from '../../training/losses';
import { DEFAULTS, FEWEST_SCORED_ROWS } from '../../training/settings';
import { isReference, untrained } from '../planning/carving';
import { heldOutOf, readComplete } from '../planning/task-data';
import { bootstrapInterval } from './intervals';

const SAMPLES = 3;

export interface TestSet {
  task: string;
  rows: Row[];
  /** The rows on which to show what the model writes. */
  shown: Row[];
}

export interface EvaluateRequest
  extends ModelOptions, Pick<TrainRequest, 'read' | 'limit' | 'beams'> {
  /** A dataset to score on. Absent: the test rows of every learned task. */
  data?: string;
}

export async function evaluate(
  request: EvaluateRequest,
  reporter: Reporter,
): Promise<TaskScores[]> {
  const { project, data, read, limit, beams = DEFAULTS.beams } = request;
  const tasks = data === undefined ? await openTasks(project) : [];
  const examples = data === undefined ? [] : await readComplete(data, read, reporter);
  const held = heldOutOf('test', examples, reporter).filter(isReference);
  const references = (await unlearned(held, request, reporter)).slice(0, limit);
  if (tasks.length + references.length === 0) {
    throw new InputError(
      data === undefined
        ? `${project} has learned no task yet. Train one, or name a dataset to score on.`
        : `${data} has no row with an answer and a question that the model did not write itself.`,
    );
  }

  const model = await openModel(request, reporter);
  const sets = await testSetsOf(tasks, model, reporter, limit);
  if (data !== undefined) {
    const rows = encodeRows(references, model, reporter, { label: 'test', strict: read?.strict });
    sets.push({ task: basename(data), rows, shown: rows.slice(0, SAMPLES) });
  }
  return scoreModel(await openBackend(request, reporter), model, sets, beams, reporter);
}

/** The rows that the model has not trained on. Where there is none, the author means the others. */
async function unlearned(
  rows: Example[],
  options: ModelOptions,
  reporter: Reporter,
): Promise<Example[]> {
  if (rows.length === 0 || !(await ownHistory(options))) return rows;
  const uses = await usesOf(await openTasks(options.project));
  if (untrained(rows, uses, 'test', silent).length > 0)
    return untrained(rows, uses, 'test', reporter);
  reporter.warn('The model has trained on the passage of every row, so it scores too well.');
  return rows;
}

export function testSetsOf(
  tasks: readonly LearnedTask[],
  encoder: Encoder,
  reporter: Reporter,
  limit?: number,
): Promise<TestSet[]> {
  const sets = tasks.map(async ({ summary: { name }, rows }) => {
    const examples = (await rows('test')).filter(isReference).slice(0, limit);
    const test = encodeRows(examples, encoder, reporter, { label: `${name} test` });
    return testSet(name, test, test.length > 0 ? [] : await rows('train'), encoder);
  });
  return Promise.all(sets);
}

/** A task with no test rows shows its samples on training rows: by id, so always on the same ones. */
export function testSet(task: string, rows: Row[], train: Example[], encoder: Encoder): TestSet {
  if (rows.length > 0) return { task, rows, shown: rows.slice(0, SAMPLES) };
  const some = train.toSorted((a, b) => (a.id < b.id ? -1 : 1)).slice(0, SAMPLES);
  return { task, rows, shown: encodeQuietly(some, encoder) };
}

export function openLearner(
  backend: Backend,
  model: Pick<Trainee, 'network' | 'weights'> & Pick<OpenModel, 'encoding'>,
  updates?: number,
): Promise<Learner> {
  const longest = Math.max(model.encoding.maxInputTokens, model.encoding.maxTargetTokens);
  return backend.learner(model.network, model.weights, { longest, updates });
}

/** A model's loss on each test set, and how its questions compare with the references. */
export async function scoreModel(
  backend: Backend,
  model: OpenModel,
  sets: readonly TestSet[],
  beams: number,
  reporter: Reporter,
  onCounts?: (task: string, counts: RowCounts[]) => void,
): Promise<TaskScores[]> {
  const scores = sets.map(({ task, rows }): TaskScores => ({
    task,
    rows: rows.length,
    samples: [],
  }));
  if (sets.every(({ shown }) => shown.length === 0)) return scores;

  const learner = await openLearner(backend, model);
  try {
    for (const [index, { task, rows }] of sets.entries()) {
      if (rows.length === 0) continue;
      const sums = await summedLosses(learner, rows, reporter, `Measuring the loss on ${task}`);
      const lengths = rows.map(({ targetIds }) => targetIds.length);
      scores[index]!.loss = sums.reduce((total, sum) => total + sum) / targetTokens(rows);
      scores[index]!.intervals = { loss: bootstrapInterval(sums, lengths) };
    }
  } finally {
    await learner.dispose();
  }

  const writer = await QuestionWriter.on(backend, model);
  try {
    for (const [index, set] of sets.entries()) {
      const { counts, ...written } = await scoreQuestions(writer, set, beams, reporter);
      if (counts) onCounts?.(set.task, counts);
      const intervals = { ...scores[index]!.intervals, ...written.intervals };
      Object.assign(scores[index]!, written, { intervals });
    }
  } finally {
    await writer.close();
  }
  return scores;
}

/** What a model writes on a set's samples. */
export async function writeSamples(
  backend: Backend,
  model: OpenModel,
  set: TestSet,
  beams: number,
  reporter: Reporter,
): Promise<Sample[]> {
  const writer = await QuestionWriter.on(backend, model);
  try {
    return (await scoreQuestions(writer, { ...set, rows: [] }, beams, reporter)).samples;
  } finally {
    await writer.close();
  }
}

async function scoreQuestions(
  writer: QuestionWriter,
  { task, rows, shown }: TestSet,
  beams: number,
  reporter: Reporter,
): Promise<Omit<TaskScores, 'task' | 'rows'> & { counts?: RowCounts[] }> {
  const scored = rows.length >= FEWEST_SCORED_ROWS;
  const asked = scored ? rows : shown;
  const activity = `Writing questions for ${task}`;
  const written = await writer.write(asked, beams, (done) =>
    reporter.progress({ activity, done, total: asked.length, unit: 'rows' }),
  );
  const questions = written.map(([best]) => best!.question);
  const references = asked.map(({ example }) => [example.question!, ...(example.references ?? [])]);
  const samples = asked.slice(0, SAMPLES).map(({ example }, index) => ({
    answer: example.answer!,
    reference: example.question!,
    generated: questions[index]!,
  }));
  if (!scored) return { samples };
  const counts = countRows(questions, references);
  const intervals = { rougeL: bootstrapInterval(counts.map(({ rougeL }) => 100 * rougeL)) };
  return { ...scoreRows(counts), intervals, samples, counts };
}
