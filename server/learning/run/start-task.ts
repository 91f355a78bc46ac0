// The two ways into a run: plan a new task and write that down, or read back what was written.
import { resolve } from 'node:path';
import type { Backend } from '../../backends/backend';
import { openBackend } from '../../backends/devices';
import { passageKey } from '../../datasets/splits';
import { encodeQuietly, type Row } from '../../encoding/rows';
import { type OpenModel, openModel, openOrigin } from '../../project/model/current-model';
import { Reviews } from '../../project/reviews/reviews';
import { openTasks } from '../../project/tasks/learned';
import { TaskFolder } from '../../project/tasks/task-folder';
import { readUnfinished, type Unfinished, writeUnfinished } from '../../project/tasks/unfinished';
import { type Example, SPLITS } from '../../records/example';
import type { ModelChoice, ModelOptions } from '../../records/options';
import type { Dislike } from '../../records/taste';
import type { TrainRequest } from '../../records/training-requests';
import { requireDisk, requireMemory } from '../../system/capacity';
import { InputError } from '../../system/errors';
import { portablePath } from '../../system/paths';
import type { Reporter } from '../../system/reporter';
import { settingsOf } from '../../training/settings';
import { sizeToBudget } from '../planning/budget';
import { dislikesIn } from '../planning/dislikes';
import { CostModel, EFFICIENCY, type Effort, operationsOf } from '../planning/effort';
import { syllabusOf } from '../planning/syllabus';
import { checkTaskName, planTask, resized, type TaskPlan, testRowsOf } from '../planning/task-plan';
import { rehearse } from './rehearsal';

export interface Started extends Pick<Unfinished, 'folder' | 'facts'> {
  plan: TaskPlan;
  effort: Effort;
  /** The model that the task starts from. */
  model: OpenModel;
  backend: Backend;
}

export async function startTask(request: TrainRequest, reporter: Reporter): Promise<Started> {
  const { project, name, data, minutes } = request;
  checkTaskName(name, await openTasks(project));
  const whole = await planTask(request, reporter);
  const backend = await openBackend(request, reporter);
  const costs = await CostModel.of(whole.model);
  const plan = await withinBudget(whole, request, costs, backend, reporter);
  const effort = costs.effort(plan);
  requireMemory(effort, backend.device, reporter);
  await requireDisk(project, effort.diskBytes, 'Training');

  const { earlier, settings, similarity, lambda } = plan;
  const model = await startingModel(request, plan, reporter);
  const folder = await TaskFolder.create(project, earlier.length + 1, model.folder);
  const { epochs, replaySize, learningRate, batchSize, beams, seed } = settings;
  const dislikes = request.dislikes ?? (await dislikesOf(project, plan));
  const facts = {
    name,
    dataset: typeof data === 'string' ? portablePath(resolve(data), project) : request.dataset,
    strategy: settings.strategyName,
    similarity,
    lambda,
    ...(minutes !== undefined && { budget: { minutes, available: whole.rows.train.length } }),
    ...(dislikes.length > 0 && { dislikes }),
    recipe: { epochs, replaySize, lambda: request.lambda, learningRate, batchSize, beams, seed },
  };
  await store(folder, plan, request);
  const rehearsed = await rehearse(plan, dislikes, backend, reporter);
  if (rehearsed.length > 0) await folder.writeRows('progress/rehearsed', rehearsed);
  await writeUnfinished(project, { ...model, folder, facts });
  return { plan, effort, model, backend, folder, facts };
}

export async function requireUnfinished(project: string): Promise<Unfinished> {
  const unfinished = await readUnfinished(project);
  if (unfinished) return unfinished;
  throw new InputError(`${project} has no unfinished task, so there is nothing to resume.`);
}

/** The rows and settings are the stored ones, whatever has become of their dataset or reviews. */
export async function reopenTask(
  options: ModelOptions,
  { folder, facts, ...lineage }: Unfinished,
  reporter: Reporter,
): Promise<Started> {
  const earlier = await openTasks(options.project);
  const { strategy, recipe, similarity, lambda } = facts;
  const dev = await folder.readRows('dev');
  const settings = settingsOf({ strategy, ...recipe }, lineage, dev.length);
  // A first task goes on from the very files that it began with.
  const model =
    earlier.length === 0
      ? await openOrigin(lineage, reporter)
      : await startingModel({ project: options.project }, { settings }, reporter);

  const encode = (examples: Example[]): Row[] => encodeQuietly(examples, model);
  const rows = {
    train: encode(await folder.readRows('progress/train')),
    dev: encode(dev),
    test: encode(await folder.readRows('test')),
  };
  const kept = encode(await folder.readRows('progress/kept'));
  const past = { earlier, earlierTestRows: testRowsOf(earlier), kept };
  const syllabus = syllabusOf(rows.train, settings.strategy.replay ? kept : [], model);
  const plan = { ...past, model, rows, syllabus, settings, similarity, lambda };
  const backend = await openBackend(options, reporter);
  const effort = (await CostModel.of(model)).effort(plan);
  requireMemory(effort, backend.device, reporter);
  await requireDisk(options.project, effort.weightBytes, 'Training');
  return { plan, effort, model, backend, folder, facts };
}

async function withinBudget(
  whole: TaskPlan,
  { minutes, epochs }: TrainRequest,
  costs: CostModel,
  backend: Backend,
  reporter: Reporter,
): Promise<TaskPlan> {
  if (minutes === undefined) return whole;
  const operations = 60 * minutes * EFFICIENCY * (await backend.speed());
  const plan = resized(
    whole,
    sizeToBudget(whole, costs, operations, { fixed: epochs !== undefined }),
  );
  if (operationsOf(costs.effort(plan), plan.settings.epochs) > operations) {
    reporter.warn(
      `Even ${plan.rows.train.length} training rows will take longer than ${minutes} min here, ` +
        'with all the replaying and scoring. Allow more time, or use a faster device or model.',
    );
  }
  return plan;
}

/** A project with no reviews, as after an import, stays with what its model was told. */
async function dislikesOf(project: string, { model }: TaskPlan): Promise<Dislike[]> {
  const { reviews } = await new Reviews(project).list();
  return reviews.length > 0 ? dislikesIn(reviews) : (model.dislikes ?? []);
}

/** Leaves the task's rows in its folder, and where they came from. */
async function store(folder: TaskFolder, plan: TaskPlan, { data }: TrainRequest): Promise<void> {
  const examples = (rows: Row[]): Example[] => rows.map(({ example }) => example);
  await folder.writeRows('progress/train', examples(plan.rows.train));
  await folder.writeRows('progress/kept', examples(plan.kept));
  await folder.writeRows('dev', examples(plan.rows.dev));
  await folder.writeRows('test', examples(plan.rows.test));
  // A question that a limit, a budget or the carving left out is not learned.
  const used =
    typeof data === 'string' ? [] : SPLITS.flatMap((split) => examples(plan.rows[split]));
  const train = [...new Set(examples(plan.rows.train).map(passageKey))];
  await folder.writeProvenance({
    questions: used.map(({ id }) => id),
    passages: { train, ...plan.reserved! },
  });
}

async function startingModel(
  options: ModelChoice,
  { settings }: Pick<TaskPlan, 'settings'>,
  reporter: Reporter,
): Promise<OpenModel> {
  const model = await openModel(options, reporter);
  if (settings.strategy.start === 'previous' || model.learned === undefined) return model;
  return openOrigin(model, reporter);
}
