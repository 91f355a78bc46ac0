import type { Weights } from '../server/backends/backend';
import type { Network } from '../server/backends/ops';

/** ‖actual − expected‖ / ‖expected‖ */
export function relativeError(actual: ArrayLike<number>, expected: ArrayLike<number>): number {
  if (actual.length !== expected.length) return Infinity;
  let [difference, size] = [0, 0];
  for (let at = 0; at < expected.length; at++) {
    difference += (actual[at]! - expected[at]!) ** 2;
    size += expected[at]! ** 2;
  }
  return difference === 0 ? 0 : Math.sqrt(difference / size);
}

/** The largest relative error of any one weight. A NaN anywhere gives NaN, which fails any bound. */
export async function worstError(
  network: Network,
  actual: Weights,
  expected: Weights,
): Promise<number> {
  let worst = 0;
  for (const name of network.shapes.keys()) {
    worst = Math.max(worst, relativeError(await actual.read(name), await expected.read(name)));
  }
  return worst;
}

/** A copy that outlives the learner's next change. */
export async function snapshot(network: Network, weights: Weights): Promise<Weights> {
  const copies = new Map<string, Float32Array>();
  for (const name of network.shapes.keys()) copies.set(name, (await weights.read(name)).slice());
  return { read: (name) => Promise.resolve(copies.get(name)!) };
}
