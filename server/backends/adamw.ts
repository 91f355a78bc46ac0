import type { Update } from './backend';

export const BETA1 = 0.9;
export const BETA2 = 0.999;
const EPSILON = 1e-8;

/**
 * One AdamW step with its constants folded, so that every device does the same little sum:
 *
 *     g = gradient · gradientFactor
 *     moment = β₁ · moment + (1 − β₁) · g        variance = β₂ · variance + (1 − β₂) · g²
 *     weight = weight · shrink − stepSize · moment / (√variance + epsilon)
 */
export interface AdamStep {
  gradientFactor: number;
  shrink: number;
  stepSize: number;
  epsilon: number;
}

/** `step` counts from 1. `norm` is that of the scaled gradient. */
export function adamStep(update: Update, step: number, norm: number): AdamStep {
  const varianceCorrection = Math.sqrt(1 - BETA2 ** step);
  return {
    gradientFactor: update.gradientScale * Math.min(1, update.maxNorm / (norm + 1e-6)),
    shrink: 1 - update.learningRate * update.weightDecay,
    stepSize: (update.learningRate * varianceCorrection) / (1 - BETA1 ** step),
    epsilon: EPSILON * varianceCorrection,
  };
}
