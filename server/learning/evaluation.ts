import { basename } from 'node:path';
import type { Backend, Learner } from '../backends/backend';
import { openBackend } from '../backends/devices';
import { InputError } from '../errors';
import { QuestionWriter } from '../generation/question-writer';
import { scoreTexts } from '../metrics/score';
import type { ModelOptions } from '../options';
import { type OpenModel, openModel } from '../project/current-model';
import { type LearnedTask, openTasks } from '../project/learned';
import type { Reporter } from '../reporter';
import { isReference } from './carving';
import { meanLoss } from './losses';
import { type Encoder, encodeRows, type Row } from './rows';
import { DEFAULTS } from './settings';
import type { TaskScores, TrainRequest } from './task';
import { heldOutOf, readComplete } from './task-data';

/** With fewer test rows than this, BLEU is mostly chance. */
const FEWEST_SCORED_ROWS = 30;
const SAMPLES = 3;

export interface TestSet {
  task: string;
  rows: Row[];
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
  const references = heldOutOf('test', examples, reporter).filter(isReference).slice(0, limit);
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
    sets.push({ task: basename(data), rows });
  }
  return scoreModel(await openBackend(request), model, sets, beams, reporter);
}

export function testSetsOf(
  tasks: readonly LearnedTask[],
  encoder: Encoder,
  reporter: Reporter,
  limit?: number,
): Promise<TestSet[]> {
  const sets = tasks.map(async ({ summary: { name }, rows }) => {
    const examples = (await rows('test')).filter(isReference).slice(0, limit);
    return { task: name, rows: encodeRows(examples, encoder, reporter, { label: `${name} test` }) };
  });
  return Promise.all(sets);
}

export function openLearner(backend: Backend, model: OpenModel): Promise<Learner> {
  const longest = Math.max(model.encoding.maxInputTokens, model.encoding.maxTargetTokens);
  return backend.learner(model.network, model.weights, { longest });
}

/** A model's loss on each test set, and how its questions compare with the references. */
export async function scoreModel(
  backend: Backend,
  model: OpenModel,
  sets: readonly TestSet[],
  beams: number,
  reporter: Reporter,
): Promise<TaskScores[]> {
  const scores = sets.map(({ task, rows }): TaskScores => ({
    task,
    rows: rows.length,
    samples: [],
  }));
  if (sets.every(({ rows }) => rows.length === 0)) return scores;

  const learner = await openLearner(backend, model);
  try {
    for (const [index, { task, rows }] of sets.entries()) {
      scores[index]!.loss = await meanLoss(
        learner,
        rows,
        reporter,
        `Measuring the loss on ${task}`,
      );
    }
  } finally {
    await learner.dispose();
  }

  const writer = await QuestionWriter.on(backend, model);
  try {
    for (const [index, set] of sets.entries()) {
      Object.assign(scores[index]!, await scoreQuestions(writer, set, beams, reporter));
    }
  } finally {
    await writer.close();
  }
  return scores;
}

async function scoreQuestions(
  writer: QuestionWriter,
  { task, rows }: TestSet,
  beams: number,
  reporter: Reporter,
): Promise<Omit<TaskScores, 'task' | 'rows'>> {
  const scored = rows.length >= FEWEST_SCORED_ROWS;
  const asked = scored ? rows : rows.slice(0, SAMPLES);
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
  return { ...(scored && scoreTexts(questions, references)), samples };
}
