import type { Tensor } from '@tensorflow/tfjs-core';
import type { Random } from '../../system/random';
import type { Backend, Decoder, Learner, LearnerOptions, Predictor, Weights } from '../backend';
import { MICRO_BATCH_BYTES } from '../batching';
import { type EncoderDecoder, type Network, type Pair, targetLosses } from '../ops';
import { type Passes, SlotLearner } from '../slot-learner';
import { PROBE_PRODUCTS, probeSpeed } from '../speed';
import type { TensorFlow } from './library';
import { Masks } from './masks';
import { TensorSlots } from './slots';
import { type Dropout, TensorOps } from './tensor-ops';

/** Autodiff keeps every tensor of both passes: about this many times what our own rules keep. */
const TAPE_FACTOR = 4;

/** Trains on TensorFlow, which can use CUDA. Generating and answering go to another backend. */
export class TensorFlowBackend implements Backend {
  readonly device = 'tensorflow';
  readonly microBatchBytes = MICRO_BATCH_BYTES;

  constructor(
    private readonly tf: TensorFlow,
    private readonly inference: Backend,
  ) {}

  learner(network: Network, weights: Weights, options: LearnerOptions): Promise<Learner> {
    const slots = new TensorSlots(this.tf, network);
    const passes = new AutodiffPasses(this.tf, network, slots);
    const microBatchBytes = (options.microBatchBytes ?? this.microBatchBytes) / TAPE_FACTOR;
    return new SlotLearner(network, slots, passes, { ...options, microBatchBytes }).filled(weights);
  }

  decoder(network: EncoderDecoder, weights: Weights): Promise<Decoder> {
    return this.inference.decoder(network, weights);
  }

  predictor(network: Network, weights: Weights): Promise<Predictor> {
    return this.inference.predictor(network, weights);
  }

  speed(): Promise<number> {
    const { tf } = this;
    const chain = (size: number): number => {
      const x = tf.fill([size, size], 1 / size);
      let product = x;
      for (let done = 0; done < PROBE_PRODUCTS; done++)
        product = tf.matMul(product, x, false, true);
      return tf.sum(product).dataSync()[0]!;
    };
    return probeSpeed((size) => () => Promise.resolve(tf.tidy(() => chain(size))));
  }
}

class AutodiffPasses implements Passes {
  private readonly masks: Masks;

  constructor(
    private readonly tf: TensorFlow,
    private readonly network: Network,
    private readonly slots: TensorSlots,
  ) {
    this.masks = new Masks(tf);
  }

  forward(batch: readonly Pair[]): Promise<Float32Array> {
    const weights = this.slots.weights();
    return Promise.resolve(this.tf.tidy(() => this.losses(weights, batch).dataSync<'float32'>()));
  }

  backward(batch: readonly Pair[], random?: Random): Promise<Float32Array> {
    const { tf, slots, masks } = this;
    const weights = slots.weights();
    const dropout: Dropout | undefined =
      random && ((shape, rate) => masks.draw(shape, rate, random));
    const losses = tf.tidy(() => {
      const differentiate = tf.valueAndGrads(() => this.losses(weights, batch, dropout));
      const { value, grads } = differentiate([...weights.values()]);
      slots.addToGradient(new Map([...weights.keys()].map((name, at) => [name, grads[at]!])));
      return value.dataSync<'float32'>();
    });
    return Promise.resolve(losses);
  }

  dispose(): Promise<void> {
    this.masks.dispose();
    return Promise.resolve();
  }

  private losses(weights: Map<string, Tensor>, batch: readonly Pair[], dropout?: Dropout): Tensor {
    const { tf, network } = this;
    const all = new Map([...this.slots.frozen, ...weights]);
    return targetLosses(network, new TensorOps(tf, network, all, batch, dropout)).tensor;
  }
}
