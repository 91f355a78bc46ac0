import type { Tensor } from '@tensorflow/tfjs-core';
import { type AdamStep, BETA1, BETA2 } from '../adamw';
import type { Slot, Weights } from '../backend';
import type { Network } from '../ops';
import type { Slots, Sums } from '../slot-learner';
import type { TensorFlow } from './library';

type Changes = Partial<Record<Slot, Tensor>>;

/** Training state as TensorFlow's tensors. A slot takes memory from when it is first written. */
export class TensorSlots implements Slots {
  private readonly tensors = new Map<string, Changes>();
  readonly frozen = new Map<string, Tensor>();

  constructor(
    private readonly tf: TensorFlow,
    private readonly network: Network,
  ) {
    for (const name of network.shapes.keys()) this.tensors.set(name, {});
  }

  /** The trainable ones. */
  weights(): Map<string, Tensor> {
    return new Map([...this.tensors].map(([name, { weight }]) => [name, weight!]));
  }

  addToGradient(terms: ReadonlyMap<string, Tensor>): void {
    this.sweep((slot, name) => ({ gradient: this.tf.add(slot('gradient'), terms.get(name)!) }));
  }

  penalise(pull: number): Promise<Sums> {
    const { tf } = this;
    const terms: Record<keyof Sums, Tensor[]> = { squares: [], drift: [] };
    this.sweep((slot) => {
      let gradient = slot('gradient');
      if (pull !== 0) {
        const moved = tf.sub(slot('weight'), slot('anchor'));
        const pulled = tf.mul(slot('fisher'), moved);
        gradient = tf.add(gradient, tf.mul(pulled, pull));
        terms.drift.push(tf.keep(tf.sum(tf.mul(pulled, moved))));
      }
      terms.squares.push(tf.keep(tf.sum(tf.square(gradient))));
      return { gradient };
    });
    const total = (scalars: Tensor[]): number =>
      scalars.length === 0 ? 0 : tf.tidy(() => tf.sum(tf.stack(scalars)).dataSync()[0]!);
    const sums = { squares: total(terms.squares), drift: total(terms.drift) };
    tf.dispose(terms);
    return Promise.resolve(sums);
  }

  adamw({ gradientFactor, shrink, stepSize, epsilon }: AdamStep): Promise<void> {
    const { tf } = this;
    const blend = (beta: number, old: Tensor, fresh: Tensor): Tensor =>
      tf.add(tf.mul(old, beta), tf.mul(fresh, 1 - beta));
    this.sweep((slot) => {
      const g = tf.mul(slot('gradient'), gradientFactor);
      const moment = blend(BETA1, slot('moment'), g);
      const variance = blend(BETA2, slot('variance'), tf.square(g));
      const step = tf.mul(tf.div(moment, tf.add(tf.sqrt(variance), epsilon)), stepSize);
      const weight = tf.sub(tf.mul(slot('weight'), shrink), step);
      return { weight, moment, variance, gradient: undefined };
    });
    return Promise.resolve();
  }

  addToFisher(factor: number): Promise<void> {
    const { tf } = this;
    this.sweep((slot) => ({
      fisher: tf.add(slot('fisher'), tf.mul(tf.square(slot('gradient')), factor)),
      gradient: undefined,
    }));
    return Promise.resolve();
  }

  read(slot: Slot, name: string): Promise<Float32Array> {
    const { tf } = this;
    // The addon keeps the numbers of a tensor that was read, so a copy is read and dropped.
    const zeros = (): Tensor => tf.zeros([...this.network.shapes.get(name)!]);
    const tensor = this.frozen.get(name) ?? this.tensors.get(name)![slot];
    const copy = tf.tidy(() => tf.mul(tensor ?? zeros(), 1));
    // Not inside `tidy`, which would search every number of its result for tensors.
    const numbers = copy.dataSync<'float32'>();
    copy.dispose();
    return Promise.resolve(numbers);
  }

  async write(slot: Slot, weights: Weights): Promise<void> {
    for (const [name, shape] of this.network.shapes) {
      this.change(name, { [slot]: this.uploaded(await weights.read(name), shape) });
    }
  }

  freeze(name: string, data: Float32Array): Promise<void> {
    this.frozen.set(name, this.uploaded(data, this.network.frozen!.get(name)!));
    return Promise.resolve();
  }

  dispose(): Promise<void> {
    for (const slots of this.tensors.values()) this.tf.dispose(Object.values(slots));
    this.tf.dispose([...this.frozen.values()]);
    this.tensors.clear();
    this.frozen.clear();
    return Promise.resolve();
  }

  /** A product lives on the device, and holds no reference to the caller's numbers. */
  private uploaded(data: Float32Array, shape: readonly number[]): Tensor {
    const { tf } = this;
    return tf.tidy(() => tf.mul(tf.tensor(data, [...shape]), 1));
  }

  /** Changes one weight's slots at a time. A slot that is not there reads as a scalar zero. */
  private sweep(rule: (slot: (slot: Slot) => Tensor, name: string) => Changes): void {
    const { tf } = this;
    for (const [name, slots] of this.tensors) {
      const changes = tf.tidy(() => rule((slot) => slots[slot] ?? tf.scalar(0), name));
      this.change(name, changes);
    }
  }

  private change(name: string, changes: Changes): void {
    const slots = this.tensors.get(name)!;
    for (const [slot, tensor] of Object.entries(changes) as [Slot, Tensor | undefined][]) {
      if (slots[slot] !== tensor) slots[slot]?.dispose();
      slots[slot] = tensor && this.tf.keep(tensor);
    }
  }
}
