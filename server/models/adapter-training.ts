// Training an adapter: its model is frozen, and A and B run beside each layer that they change.
import type { Weights } from '../backends/backend';
import {
  type Lookups,
  type Network,
  type Ops,
  type Pair,
  type Shapes,
  sizeOf,
} from '../backends/ops';
import { InputError } from '../system/errors';
import { Random } from '../system/random';
import type { Adapter } from './adapter';
import {
  adaptedLayers,
  type AdapterConfig,
  adapterConfig,
  adapterShapes,
  PROJECTIONS,
} from './adapter-config';
import type { ModelWeights } from './weights';

/** The starter's shape. */
const DEFAULTS: Partial<AdapterConfig> = { r: 16, lora_alpha: 16, target_modules: PROJECTIONS };

/** An adapter that changes nothing yet. As in PEFT, B is zero and A is uniform in ±1/√inputs. */
export function newAdapter(
  model: Network,
  seed: number,
  settings: Partial<AdapterConfig> = {},
): Adapter {
  const config = adapterConfig({ ...DEFAULTS, ...settings });
  const layers = adaptedLayers(config, model.shapes);
  if (layers.size === 0) {
    throw new InputError(`The adapter targets no layer. Name some of ${PROJECTIONS.join(', ')}.`);
  }
  const shapes = adapterShapes(layers, model.shapes);
  // Each A has a seed of its own, so that it is the same whenever it is read.
  const seeds = new Random(seed);
  const seedOf = new Map([...layers.values()].map(({ a }) => [a, seeds.below(2 ** 32)]));
  const read = (name: string): Promise<Float32Array> => {
    const shape = shapes.get(name)!;
    const zeros = new Float32Array(sizeOf(shape));
    if (!seedOf.has(name)) return Promise.resolve(zeros);
    const random = new Random(seedOf.get(name)!);
    return Promise.resolve(zeros.map(() => (2 * random.fraction() - 1) / Math.sqrt(shape[1]!)));
  };
  return { config, layers, shapes, weights: { read } };
}

/**
 * What a backend's `learner` takes to train `adapter` on. The adapter that it has reached is
 * `{ ...adapter, weights: learner.read('weight') }`.
 */
export function trainable(
  { network, weights }: ModelWeights,
  adapter: Adapter,
): { network: Network; weights: Weights } {
  return {
    network: new AdaptedNetwork(network, adapter),
    weights: { read: (name) => (adapter.shapes.has(name) ? adapter.weights : weights).read(name) },
  };
}

class AdaptedNetwork implements Network {
  readonly shapes: Shapes;
  readonly frozen: Shapes;
  readonly vocabulary: number;
  readonly heads: number;

  constructor(
    private readonly model: Network,
    private readonly adapter: Adapter,
  ) {
    this.shapes = adapter.shapes;
    this.frozen = model.shapes;
    this.vocabulary = model.vocabulary;
    this.heads = model.heads;
  }

  lookups(pair: Pair): Lookups {
    return this.model.lookups(pair);
  }

  logits<T>(ops: Ops<T>): T {
    const { layers, config } = this.adapter;
    const rate = config.lora_dropout;
    return this.model.logits<T>({
      linear: (x, weight, bias) => {
        const y = ops.linear(x, weight, bias);
        const layer = layers.get(weight);
        return layer ? ops.addLowRank(y, ops.dropout(x, rate), layer) : y;
      },
      addLowRank: ops.addLowRank.bind(ops),
      embed: ops.embed.bind(ops),
      embedPlace: ops.embedPlace.bind(ops),
      select: ops.select.bind(ops),
      rmsNorm: ops.rmsNorm.bind(ops),
      layerNorm: ops.layerNorm.bind(ops),
      attention: ops.attention.bind(ops),
      activate: ops.activate.bind(ops),
      dropout: ops.dropout.bind(ops),
      add: ops.add.bind(ops),
      multiply: ops.multiply.bind(ops),
      scale: ops.scale.bind(ops),
      crossEntropy: ops.crossEntropy.bind(ops),
    });
  }
}
