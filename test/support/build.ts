// Runs before any test. Every test that starts a process of the product takes it from dist/.
import { buildProduct } from '../../scripts/bundles';

/** Each project loads this file anew, and they share one build. */
const run = globalThis as { productBuilt?: Promise<void> };

export function setup() {
  return (run.productBuilt ??= buildProduct());
}
