import { openBackend } from '../../backends/devices';
import { downloadNeeded, findModel } from '../../project/model/current-model';
import { DEFAULT_MODEL, type ModelOptions, SMALL_MODEL } from '../../records/options';
import type {
  Expense,
  TrainingCost,
  TrainingEstimate,
  TrainRequest,
} from '../../records/training-requests';
import { machineBytes } from '../../system/capacity';
import type { Reporter } from '../../system/reporter';
import { sizeToBudget } from './budget';
import { CostModel, EFFICIENCY, operationsOf, type Workload } from './effort';
import { planTask, resized } from './task-plan';

/** The time and memory that a training run would take here. It fetches no weights. */
export async function estimateTraining(
  request: TrainRequest,
  reporter: Reporter,
): Promise<TrainingEstimate> {
  const { minutes, epochs } = request;
  const plan = await planTask(request, reporter);
  const speed = await speedOf(request);
  const on = async (options: ModelOptions): Promise<TrainingCost> => {
    const model = await findModel(options, reporter, { weights: false });
    const costs = await CostModel.of(model);
    const cost = {
      model: model.base.name,
      downloadBytes: (await downloadNeeded(options, { weights: true }))?.bytes,
      ...expenseOf(plan, costs, speed),
    };
    if (minutes === undefined || cost.seconds.most <= 60 * minutes) return cost;
    const sized = sizeToBudget(plan, costs, 60 * minutes * speed, { fixed: epochs !== undefined });
    const size = { minutes, rows: sized.rows.train.length, epochs: sized.settings.epochs };
    return { ...cost, budgeted: { ...size, ...expenseOf(resized(plan, sized), costs, speed) } };
  };
  // Both models have the one tokenizer, so the plan's rows hold for either.
  const mayChoose = plan.earlier.length === 0 && plan.model.base.name === DEFAULT_MODEL;
  return {
    rows: plan.rows.train.length,
    machineBytes: machineBytes(),
    cost: await on(request),
    // Offline, the small model may be out of reach; that must not block the one that is here.
    smaller: mayChoose
      ? await on({ ...request, model: SMALL_MODEL }).catch(() => undefined)
      : undefined,
  };
}

/** The operations a second that a model reaches on the device that these options name. */
export async function speedOf(options: ModelOptions): Promise<number> {
  return EFFICIENCY * (await (await openBackend(options)).speed());
}

export function expenseOf(workload: Workload, costs: CostModel, speed: number): Expense {
  const effort = costs.effort(workload);
  const { epochs, patience = Infinity } = workload.settings;
  return {
    memoryBytes: effort.memoryBytes,
    seconds: {
      least: operationsOf(effort, Math.min(epochs, 1 + patience)) / speed,
      most: operationsOf(effort, epochs) / speed,
    },
  };
}
