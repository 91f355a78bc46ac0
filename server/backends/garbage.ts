import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { numbersIn, type Shapes } from './ops';

/** A collection takes some 50 ms, which a model of fewer weights does not repay. */
const FEWEST_WEIGHTS = 2 ** 22;

/**
 * Frees the dead tensors of a model with these weights now. They are gigabytes behind a few small
 * objects, so V8 sees no hurry, and the next model would be loaded on top of the last.
 */
export function freeDeadTensors(shapes: Shapes): void {
  if (numbersIn(shapes) >= FEWEST_WEIGHTS) collectGarbage();
}

export function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  (runInNewContext('globalThis.gc') as (() => void) | undefined)?.();
}
