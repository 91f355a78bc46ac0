import { Random } from '../../random';
import type { Graph } from './graph';

/** A draw is a whole number below this. */
export const POOL_ROWS = 1000;

/** The most places in a model that read one pool at different rows. */
const OFFSETS = 250;

/**
 * Dropout masks at the price of a copy. WebGPU has no random numbers and the CPU's are slow, so a
 * graph holds a pool of ready mask rows, and a batch brings one random draw for each token. Each
 * place in the model reads the pool at its own offset from the draw, which keeps their masks
 * independent. Every column of a pool drops exactly its share of rows, so no unit is favoured.
 */
export class DropoutMasks {
  private readonly random = new Random(0);
  private sites = 0;

  constructor(
    private readonly graph: Graph,
    /** The most keys that a query can have. */
    private readonly longest: number,
  ) {}

  /** Masks of [...draws, width] for one place. Each call builds the same mask anew, to save memory. */
  site(rate: number, draws: string, width: number): () => string {
    const rows = this.offset(draws);
    return () => this.graph.gather(this.pool(rate, width), rows);
  }

  /** A mask of [...draws, keys], where the number of keys is the last length of `keyMask`. */
  overKeys(rate: number, draws: string, keyMask: string): string {
    const { graph } = this;
    const pool = graph.once(`pool ${rate} ${keyMask}`, () => {
      const keys = graph.op('Shape', [keyMask], { start: -1 });
      const whole = this.pool(rate, this.longest);
      return graph.op('Slice', [whole, graph.integers(0), keys, graph.integers(1)]);
    });
    return graph.gather(pool, this.offset(draws));
  }

  private offset(draws: string): string {
    return this.graph.add(draws, this.graph.constant(Int32Array.of(this.sites++ % OFFSETS), []));
  }

  private pool(rate: number, width: number): string {
    return this.graph.once(`pool ${rate} ${width}`, () => {
      const dropped = Math.min(Math.round(rate * POOL_ROWS), POOL_ROWS - 1);
      const pool = new Float32Array((POOL_ROWS + OFFSETS) * width);
      pool.fill(POOL_ROWS / (POOL_ROWS - dropped));
      for (let column = 0; column < width; column++) {
        for (let left = dropped; left > 0;) {
          const at = this.random.below(POOL_ROWS) * width + column;
          if (pool[at] !== 0) left--;
          pool[at] = 0;
        }
      }
      // The first rows come again, so that a draw plus an offset wraps around.
      pool.copyWithin(POOL_ROWS * width, 0, OFFSETS * width);
      return this.graph.constant(pool, [POOL_ROWS + OFFSETS, width]);
    });
  }
}
