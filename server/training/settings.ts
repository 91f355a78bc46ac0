import type { Lineage } from '../models/manifest';
import { PRESET_SETTINGS } from '../models/presets';
import { STRATEGIES, type Strategy, type StrategyName } from '../records/strategies';
import type { Recipe, TrainRequest } from '../records/training-requests';

/** With fewer dev rows than this, their loss is too noisy to stop on. */
export const FEWEST_DEV_ROWS = 20;
/** With fewer test rows than this, BLEU is mostly chance. */
export const FEWEST_SCORED_ROWS = 30;
const EPOCHS = { most: 20, patience: 3, withoutDev: 3 };

export const DEFAULTS = {
  strategy: 'strider',
  replaySize: 250,
  learningRate: 3e-4,
  /** For an adapter that starts from zero, which the usual rate hardly moves in a small task. */
  newAdapterRate: 3e-3,
  batchSize: 16,
  beams: 4,
  seed: 0,
  checkpointSeconds: 120,
} as const;

export interface Settings {
  strategyName: StrategyName;
  strategy: Strategy;
  epochs: number;
  /** How many epochs without a better dev loss end the run. Absent: the last epoch is kept. */
  patience?: number;
  batchSize: number;
  learningRate: number;
  weightDecay: number;
  maxNorm: number;
  replaySize: number;
  lambda: number;
  beams: number;
  seed: number;
}

export function usualRate({ tuning, starter }: Pick<Lineage, 'tuning' | 'starter'>): number {
  return tuning === 'adapter' && !starter ? DEFAULTS.newAdapterRate : DEFAULTS.learningRate;
}

/** A request with its gaps filled. */
export function settingsOf(
  request: Recipe & Pick<TrainRequest, 'strategy'>,
  model: Pick<Lineage, 'preset' | 'tuning' | 'starter'>,
  devRows: number,
): Settings {
  const strategyName = request.strategy ?? DEFAULTS.strategy;
  const stopsEarly = devRows >= FEWEST_DEV_ROWS;
  return {
    strategyName,
    strategy: STRATEGIES[strategyName],
    epochs: request.epochs ?? (stopsEarly ? EPOCHS.most : EPOCHS.withoutDev),
    patience: stopsEarly ? EPOCHS.patience : undefined,
    batchSize: request.batchSize ?? DEFAULTS.batchSize,
    learningRate: request.learningRate ?? usualRate(model),
    weightDecay: 0.01,
    maxNorm: 1,
    replaySize: request.replaySize ?? DEFAULTS.replaySize,
    lambda: request.lambda ?? PRESET_SETTINGS[model.preset].lambda,
    beams: request.beams ?? DEFAULTS.beams,
    seed: request.seed ?? DEFAULTS.seed,
  };
}
