import { totalmem } from 'node:os';
import { join } from 'node:path';
import type { Pair } from '../backends/backend';
import { MICRO_BATCH_BYTES } from '../backends/batching';
import { costOf } from '../backends/cost';
import { openBackend } from '../backends/devices';
import { weightCount } from '../backends/ops';
import { CONFIG_FILE } from '../models/checkpoint';
import { T5 } from '../models/t5';
import { readT5Config } from '../models/t5-config';
import { DEFAULT_MODEL, type ModelOptions, SMALL_MODEL } from '../options';
import { downloadNeeded, findModel } from '../project/current-model';
import type { Reporter } from '../reporter';
import { type Plan, planTask } from './plan';
import type { TrainingCost, TrainingEstimate, TrainRequest } from './task';

/** The share of the device's speed on a plain matrix product that a whole model reaches. */
const EFFICIENCY = 0.6;
/** The optimiser's pass over one weight takes as long as this many operations in a product. */
const OPERATIONS_PER_UPDATE = 500;
/** Node, the runtime, the tokenizer and the rows. */
const OVERHEAD_BYTES = 0.7e9;

/** The time and memory that a training run would take here. It fetches no weights. */
export async function estimateTraining(
  request: TrainRequest,
  reporter: Reporter,
): Promise<TrainingEstimate> {
  const plan = await planTask(request, reporter);
  const speed = EFFICIENCY * (await (await openBackend(request)).speed());
  const on = (options: ModelOptions): Promise<TrainingCost> =>
    costOn(options, plan, speed, reporter);
  // Both models have the one tokenizer, so the plan's rows hold for either.
  const mayChoose = plan.earlier.length === 0 && plan.model.base.name === DEFAULT_MODEL;
  return {
    rows: plan.rows.train.length,
    machineBytes: Math.min(totalmem(), process.constrainedMemory() || Infinity),
    cost: await on(request),
    // Offline, the small model may be out of reach; that must not block the one that is here.
    smaller: mayChoose
      ? await on({ ...request, model: SMALL_MODEL }).catch(() => undefined)
      : undefined,
  };
}

async function costOn(
  options: ModelOptions,
  { rows, kept, earlier, settings, lambda }: Plan,
  speed: number,
  reporter: Reporter,
): Promise<TrainingCost> {
  const { base, folder } = await findModel(options, reporter, { weights: false });
  const network = new T5(await readT5Config(join(folder, CONFIG_FILE)));
  const weights = weightCount(network);
  const total = (pairs: readonly Pair[], of: 'operations' | 'bytes'): number =>
    pairs.reduce((sum, { inputIds, targetIds }) => {
      return sum + costOf(network, { source: inputIds.length, target: targetIds.length })[of];
    }, 0);
  const forward = (pairs: readonly Pair[]): number => total(pairs, 'operations');
  const update = OPERATIONS_PER_UPDATE * weights;

  const lesson = [...rows.train, ...(settings.strategy.replay ? kept : [])];
  const steps = Math.ceil(lesson.length / settings.batchSize);
  const epoch = 3 * forward(lesson) + steps * update + forward(rows.dev);
  const fisher = lambda > 0 ? 3 * forward(kept) + kept.length * update : 0;
  // A test row is read for its loss and again for its question, which takes about as long again.
  const testRows = earlier.reduce(
    (count, { summary }) => count + summary.rows.test,
    rows.test.length,
  );
  const scoring = (3 * testRows * forward(rows.train)) / rows.train.length + forward(rows.test);
  const seconds = (epochs: number): number =>
    (epochs * epoch + fisher + forward(rows.train) + scoring) / speed;

  const slots = lambda > 0 ? 6 : 4;
  const batchBytes = (total(lesson, 'bytes') / steps) * 1.25;
  return {
    model: base.name,
    downloadBytes: (await downloadNeeded(options, { weights: true }))?.bytes,
    memoryBytes: 4 * slots * weights + Math.min(batchBytes, MICRO_BATCH_BYTES) + OVERHEAD_BYTES,
    seconds: {
      least: seconds(Math.min(settings.epochs, 1 + (settings.patience ?? Infinity))),
      most: seconds(settings.epochs),
    },
  };
}
