import { Random } from '../../../system/random';
import { maskPool, POOL_ROWS } from '../../mask-pool';
import type { Graph } from './graph';

/** The most places in a model that read one pool at different rows. */
const OFFSETS = 250;

/**
 * Dropout masks at the price of a copy. WebGPU has no random numbers and the CPU's are slow, so a
 * graph holds a pool of ready mask rows, and a batch brings one random draw for each token. Each
 * place in the model reads the pool at its own offset from the draw, which keeps their masks
 * independent.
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
    const rows = this.graph.add(draws, this.nextOffset());
    return () => this.graph.gather(this.pool(rate, width), rows);
  }

  /** Masks of [...draws, keys] for one place, where `keyMask` is as long as the keys are many. */
  siteOverKeys(rate: number): (draws: string, keyMask: string) => string {
    const { graph } = this;
    const offset = this.nextOffset();
    return (draws, keyMask) => {
      const pool = graph.once(`pool ${rate} ${keyMask}`, () => {
        const keys = graph.op('Shape', [keyMask], { start: -1 });
        const whole = this.pool(rate, this.longest);
        return graph.op('Slice', [whole, graph.integers(0), keys, graph.integers(1)]);
      });
      return graph.gather(pool, graph.add(draws, offset));
    };
  }

  private nextOffset(): string {
    return this.graph.index(this.sites++ % OFFSETS);
  }

  private pool(rate: number, width: number): string {
    return this.graph.once(`pool ${rate} ${width}`, () => {
      const masks = maskPool(rate, width, this.random);
      const pool = new Float32Array((POOL_ROWS + OFFSETS) * width);
      pool.set(masks);
      // The first rows come again, so that a draw plus an offset wraps around.
      pool.set(masks.subarray(0, OFFSETS * width), masks.length);
      return this.graph.constant(pool, [POOL_ROWS + OFFSETS, width]);
    });
  }
}
