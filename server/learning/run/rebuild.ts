// Learning a project's tasks again on another model, from the rows that each one stored.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { encodeQuietly, type Row } from '../../encoding/rows';
import { downloadNeeded, findModel, ownHistory } from '../../project/model/current-model';
import { type History, readHistory } from '../../project/tasks/history';
import { type LearnedTask, learnedTasks, openTasks } from '../../project/tasks/learned';
import { whileTraining } from '../../project/tasks/next-task';
import { logged, type Voice } from '../../project/tasks/run-log';
import { adoptStaged, otherStaging, stagingProject } from '../../project/tasks/staging';
import { readUnfinished, requireNothingUnfinished } from '../../project/tasks/unfinished';
import { type Example, type Split, SPLITS } from '../../records/example';
import type { KeptRow, TaskSummary } from '../../records/task';
import type {
  RebuildRequest,
  TrainingEstimate,
  TrainRequest,
} from '../../records/training-requests';
import { machineBytes } from '../../system/capacity';
import { InputError } from '../../system/errors';
import { fingerprintOf } from '../../system/fingerprint';
import type { Reporter } from '../../system/reporter';
import { settingsOf, usualRate } from '../../training/settings';
import { CostModel } from '../planning/effort';
import { expenseOf, speedOf } from '../planning/estimate';
import { syllabusOf } from '../planning/syllabus';
import { learnTask, resumeTask } from './learn-task';

/**
 * If it fails or is stopped, the project keeps its tasks and its model, and the same request goes on
 * from there. Reviews are only read.
 */
export async function rebuild(request: RebuildRequest, voice: Voice): Promise<TaskSummary[]> {
  const { project } = request;
  const { base } = await requireHistory(project);
  const { model = base.name } = request;
  return whileTraining(project, `the rebuild on ${model}`, async () => {
    await requireNothingUnfinished(project, request.givingUp);
    const tasks = await openTasks(project);
    const history = await requireHistory(project);
    const options = await stagingOptions(request, history, tasks);
    const about = { name: model, tasks: tasks.map(({ summary }) => summary.name) };
    return logged(project, about, voice, async (voice) => {
      for (const other of await otherStaging(options.project)) {
        voice.reporter.warn(
          'A stopped rebuild had another model or other rows, so this one cannot take it up. It ' +
            `stays in ${other} until the project's tasks change.`,
        );
      }
      const summaries: TaskSummary[] = [];
      for (const task of tasks) {
        const rows = await rowsOf(task, voice.reporter);
        if (!rows) continue;
        const data = SPLITS.flatMap((split) => rows[split].map((row) => ({ ...row, split })));
        summaries.push(await relearn(requestOf(task, history, options, data), voice));
        await carryOver(task, (await openTasks(options.project))[summaries.length - 1]!, data);
      }
      if (summaries.length === 0) throw nothingLeft(project);
      await adoptStaged(project, options.project);
      return summaries;
    });
  });
}

/** Does what is left of one task: nothing, the rest, or all of it. */
async function relearn(request: TrainRequest, { reporter, onEvent }: Voice): Promise<TaskSummary> {
  const { project, name } = request;
  const learned = (await learnedTasks(project)).find((summary) => summary.name === name);
  if (learned) {
    onEvent({ event: 'summary', ...learned });
    return learned;
  }
  return ((await readUnfinished(project)) ? resumeTask : learnTask)(request, reporter, onEvent);
}

/** The time and memory that `rebuild` would take here. It fetches no weights. */
export async function estimateRebuild(
  request: RebuildRequest,
  reporter: Reporter,
): Promise<TrainingEstimate> {
  const tasks = await openTasks(request.project);
  const history = await requireHistory(request.project);
  const options = await stagingOptions(request, history, tasks);
  const done = (await learnedTasks(options.project)).map(({ name }) => name);
  const model = await findModel(options, reporter, { weights: false });
  const [costs, speed] = [await CostModel.of(model), await speedOf(options)];
  const encode = (examples: Example[]): Row[] => encodeQuietly(examples, model);

  const kept: Row[] = [];
  const seconds = { least: 0, most: 0 };
  let [trainRows, earlierTestRows, memoryBytes] = [0, 0, 0];
  for (const task of tasks) {
    const stored = await rowsOf(task, reporter);
    if (!stored) continue;
    const rows = {
      train: encode(stored.train),
      dev: encode(stored.dev),
      test: encode(stored.test),
    };
    const settings = settingsOf(requestOf(task, history, options, []), model, rows.dev.length);
    const { lambda } = task.summary;
    const syllabus = syllabusOf(rows.train, settings.strategy.replay ? kept : [], model);
    const workload = { rows, kept, syllabus, earlierTestRows, settings, lambda };
    const expense = expenseOf(workload, costs, speed);
    if (!done.includes(task.summary.name)) {
      seconds.least += expense.seconds.least;
      seconds.most += expense.seconds.most;
    }
    memoryBytes = Math.max(memoryBytes, expense.memoryBytes);
    trainRows += rows.train.length;
    earlierTestRows += rows.test.length;
    for (const row of encode(await task.rows('replay'))) kept.push(row);
  }
  if (trainRows === 0) throw nothingLeft(request.project);
  const downloadBytes = (await downloadNeeded(options, { weights: true }))?.bytes;
  const cost = { model: model.base.name, downloadBytes, memoryBytes, seconds };
  return { rows: trainRows, machineBytes: machineBytes(), cost };
}

async function requireHistory(project: string): Promise<History> {
  const history = await readHistory(project);
  if (history) return history;
  throw new InputError(`${project} has learned no task, so there is nothing to rebuild.`);
}

/** The options of the staging project, which is the same for the same model, settings and rows. */
async function stagingOptions(
  request: RebuildRequest,
  history: History,
  tasks: LearnedTask[],
): Promise<RebuildRequest> {
  const { project, model = history.base.name, seed, full } = request;
  const preset = request.preset ?? history.preset;
  const own = await ownHistory({ project, model, preset });
  const maxInputTokens = request.maxInputTokens ?? own?.encoding.maxInputTokens;
  async function* parts(): AsyncIterable<unknown> {
    yield [existsSync(model) ? resolve(model) : model, preset, full, seed, maxInputTokens];
    for (const task of tasks) {
      for (const kind of [...SPLITS, 'marks'] as const) yield* await task.rows(kind);
    }
  }
  const staging = stagingProject(tasks.at(-1)!.folder, await fingerprintOf(parts()));
  // The project begins as a new one does, with this release's starter.
  return {
    ...request,
    project: staging,
    model,
    preset,
    maxInputTokens,
  };
}

function requestOf(
  { summary }: LearnedTask,
  history: History,
  options: RebuildRequest,
  data: Example[],
): TrainRequest {
  const { name, dataset, strategy, recipe, dislikes = [] } = summary;
  const seed = options.seed ?? recipe.seed;
  // The rebuilt model may have another default, so only a rate that the author chose is kept.
  const wasUsual = recipe.learningRate === usualRate(history);
  const learningRate = wasUsual ? undefined : recipe.learningRate;
  return { ...recipe, learningRate, ...options, seed, name, dataset, strategy, dislikes, data };
}

/** A task's rows as the reviews have them now, less the excluded ones. Nothing, if none is left. */
async function rowsOf(
  task: LearnedTask,
  reporter: Reporter,
): Promise<Record<Split, Example[]> | undefined> {
  const { name } = task.summary;
  const excluded = new Set((await excludedOf(task)).map(({ id }) => id));
  const train = (await task.rows('train')).filter(({ id }) => !excluded.has(id));
  if (train.length > 0)
    return { train, dev: await task.rows('dev'), test: await task.rows('test') };
  reporter.warn(`Every training row of "${name}" is rejected or excluded, so it is left out.`);
  return undefined;
}

/** Hands on the author's marks, and which of the rows are reviewed questions. It may be repeated. */
async function carryOver(
  from: LearnedTask,
  { folder }: LearnedTask,
  data: Example[],
): Promise<void> {
  const excluded = await excludedOf(from);
  const excludedIds = new Set(excluded.map(({ id }) => id));
  const learned = (await folder.readRows('train')).filter(({ id }) => !excludedIds.has(id));
  const difficulty = new Map(learned.map((row) => [row.id, row.difficulty]));
  const marks = (await from.rows('marks')).map((row) => ({
    ...row,
    difficulty: difficulty.get(row.id) ?? row.difficulty,
  }));
  await folder.writeRows('marks', marks);
  // Excluded rows stay listed, so that the author can still take one back.
  const listed = [...learned, ...excluded].sort((a, b) => b.difficulty - a.difficulty);
  await folder.writeRows('train', listed);

  const ids = new Set([...data, ...excluded].map(({ id }) => id));
  const [before, now] = [await from.folder.readProvenance(), await folder.readProvenance()];
  // A passage stays held out though no row on it is left to score.
  const passages = { ...now.passages, dev: before.passages.dev, test: before.passages.test };
  await folder.writeProvenance({
    questions: before.questions.filter((id) => ids.has(id)),
    passages,
  });
}

async function excludedOf(task: LearnedTask): Promise<KeptRow[]> {
  const marks = await task.rows('marks');
  return marks.flatMap(({ mark, ...row }) => (mark === 'excluded' ? [row] : []));
}

function nothingLeft(project: string): InputError {
  return new InputError(`No task of ${project} has a row left to learn. Roll them back instead.`);
}
