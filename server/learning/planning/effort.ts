// What a training run asks of a machine, in floating-point operations and in bytes.
import { join } from 'node:path';
import type { Pair } from '../../backends/backend';
import { MICRO_BATCH_BYTES } from '../../backends/batching';
import { type Cost, costOf } from '../../backends/cost';
import { allShapes, type Network, numbersIn, weightBytes, weightCount } from '../../backends/ops';
import { newAdapter, trainable } from '../../models/adapter-training';
import { T5 } from '../../models/t5';
import { readT5Config } from '../../models/t5-config';
import { CONFIG_FILE } from '../../models/weights';
import type { Split } from '../../records/example';
import type { Tuning } from '../../records/options';
import type { Settings } from '../../training/settings';

/** The share of the device's speed on a plain matrix product that a whole model reaches. */
export const EFFICIENCY = 0.6;
/** The optimiser's pass over one weight takes as long as this many operations in a product. */
const OPERATIONS_PER_UPDATE = 500;
/** Node, the runtime, the tokenizer and the rows. */
const OVERHEAD_BYTES = 0.7e9;

/** A rehearsed question is as long as this to train on, and takes as long as five to write. */
const REHEARSED = { source: 180, target: 32, writing: 5 };

/** The parts of a plan that decide its cost. */
export interface Workload {
  rows: Record<Split, readonly Pair[]>;
  kept: readonly Pair[];
  syllabus: { own: readonly Pair[]; replayed: readonly Pair[]; rehearsal: readonly unknown[] };
  earlierTestRows: number;
  settings: Settings;
  lambda: number;
}

export interface Effort {
  /** The operations before the first step, in each epoch, and after the last step. */
  opening: number;
  epoch: number;
  closing: number;
  stepsPerEpoch: number;
  /** The numbers kept for the weights, and those with all else. */
  stateBytes: number;
  memoryBytes: number;
  /** Those that are trained. */
  weightBytes: number;
  /** The best weights, their successor as it is written, and the Fisher. */
  diskBytes: number;
}

export function operationsOf({ opening, epoch, closing }: Effort, epochs: number): number {
  return opening + epochs * epoch + closing;
}

/** Prices workloads on one model. It needs the model's config, and no weights. */
export class CostModel {
  private readonly known = new Map<number, Cost>();

  private constructor(private readonly network: Network) {}

  static async of({ folder, tuning }: { folder: string; tuning: Tuning }): Promise<CostModel> {
    const network = new T5(await readT5Config(join(folder, CONFIG_FILE)));
    if (tuning === 'full') return new CostModel(network);
    const adapter = newAdapter(network, 0);
    return new CostModel(trainable({ network, weights: adapter.weights }, adapter).network);
  }

  effort({ rows, kept, syllabus, earlierTestRows, settings, lambda }: Workload): Effort {
    const update = OPERATIONS_PER_UPDATE * weightCount(this.network);
    const forward = (pairs: readonly Pair[]): number => this.total(pairs, 'operations');
    const both = (pairs: readonly Pair[]): number => forward(pairs) + this.total(pairs, 'backward');
    const rehearsed = syllabus.rehearsal.map(() => ({
      inputIds: Array<number>(REHEARSED.source),
      targetIds: Array<number>(REHEARSED.target),
    }));
    const replayed = settings.strategy.replay ? [...kept, ...syllabus.replayed] : [];
    const lesson = [...rows.train, ...syllabus.own, ...rehearsed, ...replayed];
    const stepsPerEpoch = Math.ceil(lesson.length / settings.batchSize);
    const fisher = lambda > 0 ? both(kept) + kept.length * update : 0;
    // A test row is read for its loss and again for its question, which takes about as long again.
    const scoredRows = 3 * (earlierTestRows + rows.test.length);
    const batchBytes = (this.total(lesson, 'bytes') / stepsPerEpoch) * 1.25;
    const slots = (lambda > 0 ? 5 : 3) * weightBytes(this.network);
    const stateBytes = 4 * numbersIn(allShapes(this.network)) + slots;
    return {
      opening: forward(rows.test) + fisher + REHEARSED.writing * forward(rehearsed),
      epoch: both(lesson) + stepsPerEpoch * update + forward(rows.dev),
      closing: forward(rows.train) * (1 + scoredRows / rows.train.length),
      stepsPerEpoch,
      stateBytes,
      memoryBytes: stateBytes + Math.min(batchBytes, MICRO_BATCH_BYTES) + OVERHEAD_BYTES,
      weightBytes: weightBytes(this.network),
      diskBytes: (lambda > 0 ? 3 : 2) * weightBytes(this.network),
    };
  }

  private total(pairs: readonly Pair[], of: keyof Cost): number {
    let sum = 0;
    for (const { inputIds, targetIds } of pairs) {
      const [source, target] = [inputIds.length, targetIds.length];
      const key = source * 2 ** 16 + target;
      if (!this.known.has(key)) this.known.set(key, costOf(this.network, { source, target }));
      sum += this.known.get(key)![of];
    }
    return sum;
  }
}

/** Returns, for each step as it ends, the most seconds that the run still needs at its pace so far. */
export function countdown(effort: Effort, epochs: number): (step: number) => number | undefined {
  const closingSteps = (effort.stepsPerEpoch * effort.closing) / effort.epoch;
  // The first step pays for building the graphs, so the clock starts at its end.
  let first: { step: number; at: number } | undefined;
  return (step) => {
    first ??= { step, at: performance.now() };
    if (step === first.step) return undefined;
    const secondsEach = (performance.now() - first.at) / 1000 / (step - first.step);
    return Math.round(secondsEach * (epochs * effort.stepsPerEpoch - step + closingSteps));
  };
}
