import type { Tensor, Tensor2D } from '@tensorflow/tfjs-core';
import { Random } from '../../system/random';
import { maskPool, POOL_ROWS, poolDraws } from '../mask-pool';
import { sizeOf } from '../ops';
import type { TensorFlow } from './library';

/** Widths are rounded up to this, so that rows of every length share a few pools. */
const WIDTH_STEP = 128;

/** Dropout masks from pools on the device. TensorFlow.js would draw each number in JavaScript. */
export class Masks {
  private readonly random = new Random(0);
  private readonly pools = new Map<string, Tensor2D>();

  constructor(private readonly tf: TensorFlow) {}

  draw(shape: number[], rate: number, random: Random): Tensor {
    const { tf } = this;
    const width = shape.at(-1)!;
    const pool = this.pool(rate, WIDTH_STEP * Math.ceil(width / WIDTH_STEP));
    const rows = tf.gather(pool, tf.tensor1d(poolDraws(sizeOf(shape) / width, random), 'int32'));
    return tf.reshape(tf.slice(rows, [0, 0], [-1, width]), shape);
  }

  dispose(): void {
    this.tf.dispose([...this.pools.values()]);
    this.pools.clear();
  }

  private pool(rate: number, width: number): Tensor2D {
    const { tf, pools } = this;
    const key = `${rate} ${width}`;
    if (!pools.has(key)) {
      pools.set(key, tf.keep(tf.tensor2d(maskPool(rate, width, this.random), [POOL_ROWS, width])));
    }
    return pools.get(key)!;
  }
}
