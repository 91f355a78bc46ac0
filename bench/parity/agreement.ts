import { relativeError } from '../../harness/numbers';
import type { Observation } from '../../harness/parity/observation';
import { atMost } from '../checks';

/** Holds the worst relative error of each kind of tensor to 1e-3. */
export function checkTensors(
  kinds: string[],
  ours: Observation['tensors'],
  theirs: Observation['tensors'],
): void {
  for (const kind of kinds) {
    const errors = [...theirs]
      .filter(([tensor]) => tensor.startsWith(kind))
      .map(([tensor, values]) => relativeError(ours.get(tensor) ?? [], values));
    atMost(1e-3, `${kind}, worst relative error of ${errors.length}`, Math.max(...errors));
  }
}

/** The largest relative gap between two curves, point by point. */
export function worstGap(ours: readonly number[], theirs: readonly number[]): number {
  return Math.max(...theirs.map((value, at) => Math.abs(ours[at]! / value - 1)));
}
