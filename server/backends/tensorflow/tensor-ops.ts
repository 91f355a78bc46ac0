import * as tf from '@tensorflow/tfjs-core';
// tfjs-core leaves its gradients out unless they are asked for.
import '@tensorflow/tfjs-core/dist/register_all_gradients.js';
import type { Pair, Weights } from '../backend';
import {
  type Activation,
  type Attention,
  type Network,
  type Ops,
  type Place,
  type Stream,
  targetLosses,
} from '../ops';

interface Value {
  tensor: tf.Tensor2D;
  stream: Stream;
}

/**
 * `Ops` on TensorFlow.js, with dropout off. It shares no rule with the onnx backend: attention goes
 * row by row with no padding, and gradients come from the library's autodiff.
 */
class TensorOps implements Ops<Value> {
  private readonly rows: Record<Stream | Place, (readonly number[])[]>;

  constructor(
    private readonly network: Network,
    private readonly weights: ReadonlyMap<string, tf.Tensor>,
    private readonly pairs: readonly Pair[],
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
    return { stream, tensor: rowsOf(this.weights.get(table)!, this.rows[stream].flat()) };
  }

  embedPlace(place: Place, table: string): Value {
    return { stream: 'source', tensor: rowsOf(this.weights.get(table)!, this.rows[place].flat()) };
  }

  select(x: Value): Value {
    const { source, target } = this.rows;
    const places = target.flatMap((row, index) =>
      row.map((place) => source.slice(0, index).flat().length + place),
    );
    return { stream: 'target', tensor: rowsOf(x.tensor, places) };
  }

  rmsNorm(x: Value, weight: string, epsilon: number): Value {
    const inverseRms = tf.rsqrt(tf.add(tf.mean(tf.square(x.tensor), 1, true), epsilon));
    return { ...x, tensor: tf.mul(tf.mul(x.tensor, inverseRms), this.weights.get(weight)!) };
  }

  layerNorm(x: Value, weight: string, bias: string, epsilon: number): Value {
    const { mean, variance } = tf.moments(x.tensor, 1, true);
    const normed = tf.mul(tf.sub(x.tensor, mean), tf.rsqrt(tf.add(variance, epsilon)));
    const gained = tf.mul(normed, this.weights.get(weight)!);
    return { ...x, tensor: tf.add(gained, this.weights.get(bias)!) };
  }

  linear(x: Value, weight: string, bias?: string): Value {
    const product = tf.matMul<tf.Tensor2D>(x.tensor, this.weights.get(weight)!, false, true);
    return { ...x, tensor: bias ? tf.add(product, this.weights.get(bias)!) : product };
  }

  attention(queries: Value, keys: Value, values: Value, attention: Attention): Value {
    const byRow = ({ tensor, stream }: Value): tf.Tensor[] => {
      let end = 0;
      return this.rows[stream].map(({ length }) => {
        const row = tf.slice(tensor, (end += length) - length, length);
        return tf.transpose(tf.reshape(row, [length, attention.heads, -1]), [1, 0, 2]);
      });
    };
    const [k, v] = [byRow(keys), byRow(values)]; // each row: [heads, tokens, head size]
    const rows = byRow(queries).map((q, row) => {
      const scores = this.withPositions(tf.matMul(q, k[row]!, false, true), attention);
      const output = tf.matMul(tf.softmax(scores), v[row]!);
      return tf.reshape<tf.Rank.R2>(tf.transpose(output, [1, 0, 2]), [q.shape[1]!, -1]);
    });
    return { ...queries, tensor: tf.concat(rows) };
  }

  private withPositions(scores: tf.Tensor, { bias, causal }: Attention): tf.Tensor {
    const [, queries, keys] = scores.shape as [number, number, number];
    const distances = Array.from(
      { length: queries * keys },
      (_, at) => (at % keys) - Math.floor(at / keys),
    );
    if (bias) {
      const buckets = distances.map((distance) => bias.bucketOf(distance));
      const learned = tf.gather(this.weights.get(bias.table)!, tf.tensor1d(buckets, 'int32'));
      scores = tf.add(scores, tf.reshape(tf.transpose(learned), scores.shape));
    }
    const mask = distances.map((distance) => (causal && distance > 0 ? -1e9 : 0));
    return tf.add(scores, tf.tensor2d(mask, [queries, keys]));
  }

  activate(x: Value, activation: Activation): Value {
    if (activation === 'relu') return { ...x, tensor: tf.relu(x.tensor) };
    const cubic = tf.add(x.tensor, tf.mul(tf.mul(tf.square(x.tensor), x.tensor), 0.044715));
    const gate =
      activation === 'gelu'
        ? tf.erf(tf.mul(x.tensor, Math.SQRT1_2))
        : tf.tanh(tf.mul(cubic, Math.sqrt(2 / Math.PI)));
    return { ...x, tensor: tf.mul(tf.mul(x.tensor, 0.5), tf.add(gate, 1)) };
  }

  dropout(x: Value): Value {
    return x;
  }

  add(a: Value, b: Value): Value {
    return { ...a, tensor: tf.add(a.tensor, b.tensor) };
  }

  multiply(a: Value, b: Value): Value {
    return { ...a, tensor: tf.mul(a.tensor, b.tensor) };
  }

  scale(x: Value, factor: number): Value {
    return { ...x, tensor: tf.mul(x.tensor, factor) };
  }

  crossEntropy(logits: Value): Value {
    const labels = this.pairs.flatMap((pair) => pair.targetIds);
    const oneHot = tf.oneHot(tf.tensor1d(labels, 'int32'), this.network.vocabulary);
    const picked = tf.sum(tf.mul(tf.logSoftmax(logits.tensor), oneHot), 1, true);
    return { ...logits, tensor: tf.neg(picked) as tf.Tensor2D };
  }
}

function rowsOf(matrix: tf.Tensor, indices: number[]): tf.Tensor2D {
  return tf.gather(matrix as tf.Tensor2D, tf.tensor1d(indices, 'int32'));
}

/** The pairs' summed loss and its gradient, on whichever TensorFlow.js backend is registered. */
export async function autodiff(
  network: Network,
  weights: Weights,
  pairs: readonly Pair[],
): Promise<{ loss: number; gradients: Map<string, Float32Array> }> {
  const names = [...network.shapes.keys()];
  const values = await Promise.all(names.map((name) => weights.read(name)));
  const byName = <T>(items: T[]): Map<string, T> =>
    new Map(items.map((item, index) => [names[index]!, item]));
  const differentiate = tf.valueAndGrads((...tensors) =>
    tf.sum(targetLosses(network, new TensorOps(network, byName(tensors), pairs)).tensor),
  );

  const [loss, ...gradients] = tf.tidy(() => {
    const shapes = [...network.shapes.values()];
    const { value, grads } = differentiate(
      values.map((data, index) => tf.tensor(data, [...shapes[index]!])),
    );
    return [value, ...grads].map((tensor) => tensor.dataSync<'float32'>());
  });
  return { loss: loss![0]!, gradients: byName(gradients) };
}
