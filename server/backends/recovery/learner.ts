import { Random } from '../../system/random';
import type {
  Learner,
  LearnerOptions,
  Pair,
  Slot,
  Update,
  UpdateResult,
  Weights,
} from '../backend';
import { activationBytes } from '../batching';
import { freeDeadTensors } from '../garbage';
import type { Network } from '../ops';
import { type Copy, copyOf } from './copy';
import type { Limit } from './limit';
import { Supervised, type Supervisor } from './supervisor';

/** Copying a base model's weights and moments moves 3 GB, so it is done this seldom. */
export const SNAPSHOT_MS = 120_000;

type Change<Result> = (learner: Learner) => Promise<Result>;

/**
 * A learner that outlives its device. The host keeps a snapshot of the slots and a journal of every
 * change since, and the two rebuild the learner anywhere. Frozen weights are in neither: they are
 * read again from where they first came.
 */
export class RecoveringLearner implements Learner {
  private readonly learner: Supervised<Learner>;
  private snapshot: { slots: Map<Slot, Weights>; updates: number; at: number };
  private journal: Change<unknown>[] = [];
  /** The slots that differ from the snapshot's, each with its copy if one is still true. */
  private readonly changed = new Map<Slot, Weights | undefined>();
  private readonly copies = new Set<Copy>();
  private updates: number;

  constructor(
    supervisor: Supervisor,
    private readonly network: Network,
    weights: Weights,
    options: LearnerOptions,
    /** In bytes of a micro-batch. */
    limit: Limit,
  ) {
    this.updates = options.updates ?? 0;
    this.snapshot = {
      slots: new Map([['weight', weights]]),
      updates: this.updates,
      at: Date.now(),
    };
    const origin = network.frozen && weights;
    const read = (name: string): Promise<Float32Array> =>
      (network.frozen?.has(name) ? origin! : this.snapshot.slots.get('weight')!).read(name);
    this.learner = new Supervised(supervisor, {
      open: (backend) =>
        backend.learner(
          network,
          { read },
          {
            ...options,
            updates: this.snapshot.updates,
            microBatchBytes: backend === supervisor.fallback ? options.microBatchBytes : limit.size,
          },
        ),
      restore: async (learner) => {
        for (const [slot, tensors] of this.snapshot.slots) {
          if (slot !== 'weight') await learner.write(slot, tensors);
        }
        for (const change of this.journal) await change(learner);
      },
      limit,
    });
  }

  losses(pairs: readonly Pair[]): Promise<Float32Array[]> {
    return this.learner.use((learner) => learner.losses(pairs));
  }

  async accumulate(pairs: readonly Pair[], dropout?: Random): Promise<number> {
    const start = dropout?.state;
    let drawn: Random | undefined;
    const accumulate: Change<number> = (learner) =>
      learner.accumulate(pairs, (drawn = start === undefined ? undefined : Random.at(start)));
    const bytes = pairs.reduce((sum, pair) => sum + activationBytes(this.network, pair), 0);
    const loss = await this.change([], accumulate, bytes);
    if (dropout && drawn) dropout.state = drawn.state;
    return loss;
  }

  async update(update: Update): Promise<UpdateResult> {
    const result = await this.change(['weight', 'moment', 'variance'], (learner) =>
      learner.update(update),
    );
    if (Number.isFinite(result.norm)) {
      this.updates++;
      await this.snapshotIfDue();
    }
    return result;
  }

  async addToFisher(factor: number): Promise<void> {
    await this.change(['fisher'], (learner) => learner.addToFisher(factor));
    await this.snapshotIfDue();
  }

  read(slot: Slot): Weights {
    return { read: (name) => this.learner.use((learner) => learner.read(slot).read(name)) };
  }

  async write(slot: Slot, weights: Weights): Promise<void> {
    const kept = this.learner.isSafe ? weights : await this.copyOf(weights);
    await this.change([slot], (learner) => learner.write(slot, kept));
    if (this.changed.has(slot)) this.changed.set(slot, kept);
  }

  async dispose(): Promise<void> {
    await this.forget();
    await this.learner.dispose();
  }

  private async change<Result>(
    slots: Slot[],
    change: Change<Result>,
    bytes?: number,
  ): Promise<Result> {
    const result = await this.learner.use(change, bytes);
    if (this.learner.isSafe) await this.forget();
    else {
      this.journal.push(change);
      for (const slot of slots) this.changed.set(slot, undefined);
    }
    return result;
  }

  /** Called when the gradient is clear. The old snapshot stands until the new one is whole. */
  private async snapshotIfDue(): Promise<void> {
    if (this.learner.isSafe || Date.now() - this.snapshot.at < SNAPSHOT_MS) return;
    const slots = new Map(this.snapshot.slots);
    for (const [slot, copy] of this.changed) {
      slots.set(slot, copy ?? (await this.copyOf(this.read(slot))));
    }
    await this.forget([...slots.values()]);
    this.snapshot = { slots, updates: this.updates, at: Date.now() };
    freeDeadTensors(this.network.shapes);
  }

  private async forget(except: Weights[] = []): Promise<void> {
    this.snapshot.slots.clear();
    this.journal = [];
    this.changed.clear();
    for (const copy of this.copies) {
      if (except.includes(copy)) continue;
      this.copies.delete(copy);
      await copy.release();
    }
  }

  private async copyOf(weights: Weights): Promise<Weights> {
    const copy = await copyOf(this.network.shapes, weights);
    this.copies.add(copy);
    return copy;
  }
}
