import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { requireOutsideProjectState } from '../files/outputs';
import { downloadNeeded, findModel } from '../project/model/current-model';
import type { Split } from '../records/example';
import type { ModelOptions } from '../records/options';
import type { StrategyName } from '../records/strategies';
import type { Resumable, TrainRequest } from '../records/training-requests';
import { InputError } from '../system/errors';
import type { Reporter } from '../system/reporter';
import { writeReport } from './pages';
import { type ExperimentPlan, readPlan } from './plan';
import { type Report, strategyReports } from './report';
import { Results, type Run, type RunId } from './results';
import { type RunEvent, Runner } from './runner';
import { fingerprintOf, type SampledTask, sampleTasks } from './sampling';

export interface ExperimentRequest
  extends Pick<ModelOptions, 'device' | 'threads' | 'precision'>, Pick<Resumable, 'stop'> {
  /** The plan's file. */
  plan: string;
  /** The folder that the plan's datasets are in. Absent: the plan's own. */
  data?: string;
  /** The folder of results. Absent: `NAME.results`, beside the plan. */
  output?: string;
  /** Run only this one of the plan's strategies, or of its seeds. */
  strategy?: StrategyName;
  seed?: number;
}

/** Does the runs that have no result yet, and reports on all that have. */
export async function runExperiment(
  request: ExperimentRequest,
  reporter: Reporter,
  onEvent: (event: RunEvent) => void,
): Promise<{ report: Report; markdown: string }> {
  const { plan: path, device, threads, precision, stop } = request;
  const plan = await readPlan(path, request.data);
  const ids = plan.seeds.flatMap((seed) => plan.strategies.map((strategy) => ({ strategy, seed })));
  const wanted = chosen(ids, request);
  const folder = resolve(request.output ?? resultsBeside(path));
  await requireOutsideProjectState(folder);
  const settings = { ...trainingOf(plan, path), device, threads, precision, stop };
  const model = await findModel({ ...settings, project: join(folder, 'work') }, reporter, {
    weights: false,
  });
  const tasks = await sampleTasks(path, plan, model, reporter);
  const results = new Results(folder, fingerprintOf(plan, tasks, model.starter));

  const finished = async (): Promise<Run[]> => {
    const found = await Promise.all(ids.map((id) => results.read(results.fileOf(id))));
    return found.flatMap((progress, at) => (progress ? { ...ids[at]!, ...progress } : []));
  };
  // Results of another plan are refused before anything is trained.
  await finished();
  await mkdir(results.work, { recursive: true });
  await writeFile(join(results.work, '.gitignore'), '*\n');
  const runner = new Runner(results, tasks, settings, reporter, onEvent);
  for (const id of wanted) if (!existsSync(results.fileOf(id))) await runner.run(id);

  const runs = await finished();
  const report: Report = {
    model: `${plan.model ?? model.base.name}${model.starter ? ` with starter ${model.starter}` : ''}`,
    devices: [...new Set(runs.map((run) => run.device))],
    tasks: tasks.map(sizeOf),
    strategies: strategyReports(runs),
    missing: ids.filter((id) => !existsSync(results.fileOf(id))),
  };
  if (report.missing.length === 0) await rm(results.work, { recursive: true, force: true });
  return { report, markdown: await writeReport(folder, report) };
}

export async function downloadFor(path: string): ReturnType<typeof downloadNeeded> {
  const options = { ...trainingOf(await readPlan(path), path), project: resultsBeside(path) };
  return downloadNeeded(options, { weights: true });
}

const resultsBeside = (plan: string): string => `${plan.replace(/(\.plan)?\.json$/i, '')}.results`;

function chosen(ids: RunId[], { plan, strategy, seed }: ExperimentRequest): RunId[] {
  const some = ids.filter(
    (id) => id.strategy === (strategy ?? id.strategy) && id.seed === (seed ?? id.seed),
  );
  if (some.length > 0) return some;
  throw new InputError(`${plan} has no run with that strategy and seed. Add them to it.`);
}

function trainingOf(
  plan: ExperimentPlan,
  path: string,
): Omit<TrainRequest, 'project' | 'name' | 'data'> {
  const { preset, maxInputTokens, epochs, replaySize, lambda, learningRate, batchSize, beams } =
    plan;
  const model = plan.model?.startsWith('.') ? resolve(dirname(path), plan.model) : plan.model;
  return {
    model,
    preset,
    // The starter has seen public datasets, and changes between releases.
    starter: plan.starter ?? false,
    full: !plan.adapter,
    maxInputTokens,
    epochs,
    replaySize,
    lambda,
    learningRate,
    batchSize,
    beams,
  };
}

function sizeOf({ name, rows }: SampledTask): Report['tasks'][number] {
  const count = (split: Split): number => rows.filter((row) => row.split === split).length;
  return { name, rows: { train: count('train'), dev: count('dev'), test: count('test') } };
}
