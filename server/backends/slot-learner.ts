import type { Random } from '../system/random';
import { type AdamStep, adamStep } from './adamw';
import type { Learner, LearnerOptions, Pair, Slot, Update, UpdateResult, Weights } from './backend';
import { microBatches } from './batching';
import { freeDeadTensors } from './garbage';
import { allShapes, type Network } from './ops';

export interface Sums {
  /** Σ gradient², after the pull was added. */
  squares: number;
  /** Σ fisher · (weight − anchor)² */
  drift: number;
}

/** Where a learner's slots live, and the arithmetic that runs over all of them. */
export interface Slots {
  /** gradient += pull · fisher · (weight − anchor). With no pull it only measures the gradient. */
  penalise(pull: number): Promise<Sums>;
  /** Clears the gradient. */
  adamw(step: AdamStep): Promise<void>;
  /** Clears the gradient. */
  addToFisher(factor: number): Promise<void>;
  read(slot: Slot, name: string): Promise<Float32Array>;
  /** Takes every trainable weight's tensor. */
  write(slot: Slot, weights: Weights): Promise<void>;
  /** Holds a frozen weight. It is read as `weight`, and no arithmetic above reaches it. */
  freeze(name: string, data: Float32Array): Promise<void>;
  dispose(): Promise<void>;
}

/** The model, run on one micro-batch. Both give the loss of each target token, end to end. */
export interface Passes {
  /** The largest tensor that a micro-batch should make. Absent: the most that any device takes. */
  readonly tensorBytes?: number;
  forward(batch: readonly Pair[]): Promise<Float32Array>;
  /** Also adds the gradient of their sum to the `gradient` slot. */
  backward(batch: readonly Pair[], dropout?: Random): Promise<Float32Array>;
  dispose(): Promise<void>;
}

/** What every backend's learner does alike: it cuts batches, and puts an update together. */
export class SlotLearner implements Learner {
  private updates: number;

  constructor(
    private readonly network: Network,
    private readonly slots: Slots,
    private readonly passes: Passes,
    private readonly options: LearnerOptions & { microBatchBytes: number },
  ) {
    this.updates = options.updates ?? 0;
  }

  /** Gives the learner its weights. If they do not fit its device, nothing stays behind there. */
  async filled(weights: Weights): Promise<Learner> {
    try {
      for (const name of this.network.frozen?.keys() ?? []) {
        await this.slots.freeze(name, await weights.read(name));
      }
      await this.write('weight', weights);
      return this;
    } catch (error) {
      await this.dispose();
      throw error;
    }
  }

  async losses(pairs: readonly Pair[]): Promise<Float32Array[]> {
    const results = new Array<Float32Array>(pairs.length);
    for (const indices of this.microBatches(pairs)) {
      const losses = await this.passes.forward(indices.map((index) => pairs[index]!));
      let at = 0;
      for (const index of indices) {
        results[index] = losses.subarray(at, (at += pairs[index]!.targetIds.length));
      }
    }
    return results;
  }

  async accumulate(pairs: readonly Pair[], dropout?: Random): Promise<number> {
    let total = 0;
    for (const indices of this.microBatches(pairs)) {
      const batch = indices.map((index) => pairs[index]!);
      total += (await this.passes.backward(batch, dropout)).reduce((sum, loss) => sum + loss, 0);
    }
    return total;
  }

  async update(update: Update): Promise<UpdateResult> {
    // The stored gradient is still unscaled, so the penalty's 2λF(θ − θ*) joins it in those units.
    const { gradientScale, penaltyWeight } = update;
    const { squares, drift } = await this.slots.penalise((2 * penaltyWeight) / gradientScale);
    const norm = gradientScale * Math.sqrt(squares);
    if (Number.isFinite(norm)) await this.slots.adamw(adamStep(update, ++this.updates, norm));
    return { norm, penalty: penaltyWeight * drift };
  }

  addToFisher(factor: number): Promise<void> {
    return this.slots.addToFisher(factor);
  }

  read(slot: Slot): Weights {
    return {
      read: (name) =>
        slot !== 'weight' && this.network.frozen?.has(name)
          ? Promise.reject(new Error(`${name} is frozen, so it has no ${slot}.`))
          : this.slots.read(slot, name),
    };
  }

  async write(slot: Slot, weights: Weights): Promise<void> {
    await this.slots.write(slot, weights);
    freeDeadTensors(this.network.shapes);
  }

  async dispose(): Promise<void> {
    await this.passes.dispose();
    await this.slots.dispose();
    freeDeadTensors(allShapes(this.network));
  }

  private microBatches(pairs: readonly Pair[]): number[][] {
    return microBatches(this.network, pairs, this.options.microBatchBytes, this.passes.tensorBytes);
  }
}
