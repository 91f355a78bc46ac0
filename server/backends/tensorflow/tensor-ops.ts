import type { Rank, Tensor, Tensor2D } from '@tensorflow/tfjs-core';
import type {
  Activation,
  Attention,
  LowRankLayer,
  Network,
  Ops,
  Pair,
  Place,
  Stream,
} from '../ops';
import type { TensorFlow } from './library';

interface Value {
  tensor: Tensor2D;
  stream: Stream;
}

/** Gives a fresh mask of this shape. */
export type Dropout = (shape: number[], rate: number) => Tensor;

/**
 * `Ops` on TensorFlow.js. It shares no rule with the onnx backend, and so checks it: attention goes
 * row by row with no padding, and gradients come from the library's autodiff.
 */
export class TensorOps implements Ops<Value> {
  private readonly rows: Record<Stream | Place, (readonly number[])[]>;
  /** The layers of a stack add the same position scores. */
  private readonly positions = new Map<string, Tensor>();

  constructor(
    private readonly tf: TensorFlow,
    private readonly network: Network,
    private readonly weights: ReadonlyMap<string, Tensor>,
    private readonly pairs: readonly Pair[],
    private readonly mask?: Dropout,
  ) {
    const lookups = pairs.map((pair) => network.lookups(pair));
    this.rows = {
      source: lookups.map(({ source }) => source),
      target: lookups.map(({ target }) => target),
      position: lookups.map(({ source }) => [...source.keys()]),
      segment: lookups.map(({ segment = [] }) => segment),
    };
  }

  embed(stream: Stream, table: string): Value {
    return { stream, tensor: this.rowsOf(this.weights.get(table)!, this.rows[stream].flat()) };
  }

  embedPlace(place: Place, table: string): Value {
    return {
      stream: 'source',
      tensor: this.rowsOf(this.weights.get(table)!, this.rows[place].flat()),
    };
  }

  select(x: Value): Value {
    const { source, target } = this.rows;
    const places = target.flatMap((row, index) =>
      row.map((place) => source.slice(0, index).flat().length + place),
    );
    return { stream: 'target', tensor: this.rowsOf(x.tensor, places) };
  }

  rmsNorm(x: Value, weight: string, epsilon: number): Value {
    const { tf } = this;
    const inverseRms = tf.rsqrt(tf.add(tf.mean(tf.square(x.tensor), 1, true), epsilon));
    return { ...x, tensor: tf.mul(tf.mul(x.tensor, inverseRms), this.weights.get(weight)!) };
  }

  layerNorm(x: Value, weight: string, bias: string, epsilon: number): Value {
    const { tf } = this;
    const { mean, variance } = tf.moments(x.tensor, 1, true);
    const normed = tf.mul(tf.sub(x.tensor, mean), tf.rsqrt(tf.add(variance, epsilon)));
    const gained = tf.mul(normed, this.weights.get(weight)!);
    return { ...x, tensor: tf.add(gained, this.weights.get(bias)!) };
  }

  linear(x: Value, weight: string, bias?: string): Value {
    const { tf } = this;
    const product = tf.matMul<Tensor2D>(x.tensor, this.weights.get(weight)!, false, true);
    return { ...x, tensor: bias ? tf.add(product, this.weights.get(bias)!) : product };
  }

  addLowRank(y: Value, x: Value, { a, b, scale }: LowRankLayer): Value {
    return this.add(y, this.linear(this.scale(this.linear(x, a), scale), b));
  }

  attention(queries: Value, keys: Value, values: Value, attention: Attention): Value {
    const { tf } = this;
    const byRow = ({ tensor, stream }: Value): Tensor[] => {
      let end = 0;
      return this.rows[stream].map(({ length }) => {
        const row = tf.slice(tensor, (end += length) - length, length);
        return tf.transpose(tf.reshape(row, [length, attention.heads, -1]), [1, 0, 2]);
      });
    };
    const [k, v] = [byRow(keys), byRow(values)]; // each row: [heads, tokens, head size]
    const rows = byRow(queries).map((q, row) => {
      const scores = this.withPositions(tf.matMul(q, k[row]!, false, true), attention);
      const output = tf.matMul(this.dropped(tf.softmax(scores), attention.dropout), v[row]!);
      return tf.reshape<Rank.R2>(tf.transpose(output, [1, 0, 2]), [q.shape[1]!, -1]);
    });
    return { ...queries, tensor: tf.concat(rows) };
  }

  private withPositions(scores: Tensor, { bias, causal }: Attention): Tensor {
    if (!bias && !causal) return scores;
    const { tf, positions } = this;
    const [, queries, keys] = scores.shape as [number, number, number];
    const key = `${bias?.table ?? ''} ${queries}`;
    if (!positions.has(key)) {
      const distances = Array.from(
        { length: queries * keys },
        (_, at) => (at % keys) - Math.floor(at / keys),
      );
      const mask = distances.map((distance) => (causal && distance > 0 ? -1e9 : 0));
      let added: Tensor = tf.tensor2d(mask, [queries, keys]);
      if (bias) {
        const buckets = distances.map((distance) => bias.bucketOf(distance));
        const learned = this.rowsOf(this.weights.get(bias.table)!, buckets);
        added = tf.add(added, tf.reshape(tf.transpose(learned), scores.shape));
      }
      positions.set(key, added);
    }
    return tf.add(scores, positions.get(key)!);
  }

  activate(x: Value, activation: Activation): Value {
    const { tf } = this;
    if (activation === 'relu') return { ...x, tensor: tf.relu(x.tensor) };
    const cubic = tf.add(x.tensor, tf.mul(tf.mul(tf.square(x.tensor), x.tensor), 0.044715));
    const gate =
      activation === 'gelu'
        ? tf.erf(tf.mul(x.tensor, Math.SQRT1_2))
        : tf.tanh(tf.mul(cubic, Math.sqrt(2 / Math.PI)));
    return { ...x, tensor: tf.mul(tf.mul(x.tensor, 0.5), tf.add(gate, 1)) };
  }

  dropout(x: Value, rate: number): Value {
    return { ...x, tensor: this.dropped(x.tensor, rate) };
  }

  add(a: Value, b: Value): Value {
    return { ...a, tensor: this.tf.add(a.tensor, b.tensor) };
  }

  multiply(a: Value, b: Value): Value {
    return { ...a, tensor: this.tf.mul(a.tensor, b.tensor) };
  }

  scale(x: Value, factor: number): Value {
    return { ...x, tensor: this.tf.mul(x.tensor, factor) };
  }

  crossEntropy(logits: Value): Value {
    const { tf } = this;
    const labels = this.pairs.flatMap((pair) => pair.targetIds);
    const oneHot = tf.oneHot(tf.tensor1d(labels, 'int32'), this.network.vocabulary);
    const picked = tf.sum(tf.mul(tf.logSoftmax(logits.tensor), oneHot), 1, true);
    return { ...logits, tensor: tf.neg(picked) as Tensor2D };
  }

  private dropped<T extends Tensor>(x: T, rate: number): T {
    return this.mask && rate > 0 ? this.tf.mul(x, this.mask(x.shape, rate)) : x;
  }

  private rowsOf(matrix: Tensor, indices: number[]): Tensor2D {
    return this.tf.gather(matrix as Tensor2D, this.tf.tensor1d(indices, 'int32'));
  }
}
