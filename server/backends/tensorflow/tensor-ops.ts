import * as tf from '@tensorflow/tfjs-core';
// tfjs-core leaves its gradients out unless they are asked for.
import '@tensorflow/tfjs-core/dist/register_all_gradients.js';
import type { Pair, Weights } from '../backend';
import {
  type Activation,
  type Attention,
  type Network,
  type Ops,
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
  private readonly rows: Record<Stream, (readonly number[])[]>;

  constructor(
    private readonly network: Network,
    private readonly weights: ReadonlyMap<string, tf.Tensor>,
    private readonly pairs: readonly Pair[],
  ) {
    this.rows = {
      source: pairs.map((pair) => pair.inputIds),
      target: pairs.map((pair) => [network.startId, ...pair.targetIds.slice(0, -1)]),
    };
  }

  embed(stream: Stream, table: string): Value {
    const ids = tf.tensor1d(this.rows[stream].flat(), 'int32');
    return { stream, tensor: tf.gather(this.weights.get(table) as tf.Tensor2D, ids) };
  }

  rmsNorm(x: Value, weight: string, epsilon: number): Value {
    const inverseRms = tf.rsqrt(tf.add(tf.mean(tf.square(x.tensor), 1, true), epsilon));
    return { ...x, tensor: tf.mul(tf.mul(x.tensor, inverseRms), this.weights.get(weight)!) };
  }

  linear(x: Value, weight: string): Value {
    return { ...x, tensor: tf.matMul(x.tensor, this.weights.get(weight)!, false, true) };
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
    const gate = tf.add(tf.tanh(tf.mul(cubic, Math.sqrt(2 / Math.PI))), 1);
    return { ...x, tensor: tf.mul(tf.mul(x.tensor, 0.5), gate) };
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
