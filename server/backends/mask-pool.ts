import type { Random } from '../system/random';

/** A draw is a whole number below this. */
export const POOL_ROWS = 1000;

/**
 * Ready dropout masks, [POOL_ROWS, width], so that one random draw serves a whole token. Every
 * column drops exactly its share of rows, so no unit is favoured.
 */
export function maskPool(rate: number, width: number, random: Random): Float32Array {
  const dropped = Math.min(Math.round(rate * POOL_ROWS), POOL_ROWS - 1);
  const pool = new Float32Array(POOL_ROWS * width).fill(POOL_ROWS / (POOL_ROWS - dropped));
  for (let column = 0; column < width; column++) {
    for (let left = dropped; left > 0;) {
      const at = random.below(POOL_ROWS) * width + column;
      if (pool[at] !== 0) left--;
      pool[at] = 0;
    }
  }
  return pool;
}

export function poolDraws(count: number, random: Random): Int32Array {
  return new Int32Array(count).map(() => random.below(POOL_ROWS));
}
