import { ExpectedError } from '../system/errors';
import type { Random } from '../system/random';
import type { EncoderDecoder, Network, Pair } from './ops';

export type { Pair };

/** Named tensors, read one at a time so that no second copy of a model is ever held. */
export interface Weights {
  read(name: string): Promise<Float32Array>;
  /** Whether every read gives a new array, which the caller may change. */
  readonly fresh?: boolean;
}

/** The numbers that a learner keeps for every trainable weight. All but `weight` start at zero. */
export const SLOTS = ['weight', 'gradient', 'moment', 'variance', 'fisher', 'anchor'] as const;
export type Slot = (typeof SLOTS)[number];

export interface Update {
  /** Turns the accumulated gradient into that of the loss: one over the batch's target tokens. */
  gradientScale: number;
  /** The penalty is this times Σ fisher · (weight − anchor)². At 0, neither slot is touched. */
  penaltyWeight: number;
  maxNorm: number;
  learningRate: number;
  weightDecay: number;
}

export interface UpdateResult {
  /** The norm of the whole gradient, penalty included, before clipping. */
  norm: number;
  /** The penalty at the weights before the update. */
  penalty: number;
}

/** A model's weights on a device, with all that it takes to train them. */
export interface Learner {
  /** The loss of each target token of each pair, dropout off. */
  losses(pairs: readonly Pair[]): Promise<Float32Array[]>;
  /** Adds the gradient of the pairs' summed loss to the `gradient` slot, and returns that loss. */
  accumulate(pairs: readonly Pair[], dropout?: Random): Promise<number>;
  /** Penalty, clipping and AdamW; clears the gradient. A norm that is not finite moves nothing. */
  update(update: Update): Promise<UpdateResult>;
  /** fisher += factor · gradient²; clears the gradient. */
  addToFisher(factor: number): Promise<void>;
  /**
   * A slot's tensors. They may be views, good until the learner next changes. A frozen weight has
   * no slot but `weight`.
   */
  read(slot: Slot): Weights;
  /** Takes the trainable weights' tensors alone. */
  write(slot: Slot, weights: Weights): Promise<void>;
  dispose(): Promise<void>;
}

export interface LearnerOptions {
  /** The most tokens in any input or target. */
  longest: number;
  /** About how much memory one micro-batch's activations may take. Absent: the backend's. */
  microBatchBytes?: number;
  /** The updates that led to the moments which will be written. Absent: 0. */
  updates?: number;
}

/** One token more for each live hypothesis. Hypotheses come source by source, `width` for each. */
export interface DecodingStep {
  /** The sources that are still being decoded. */
  sources: number[];
  /** Which hypothesis of the previous step each one continues. On the first step, its source. */
  parents: number[];
  tokens: number[];
  /** The tokens that may come next, for each hypothesis that is held to some. */
  allowed?: (readonly number[] | undefined)[];
  /** How many of the likeliest next tokens to return for each hypothesis. */
  count: number;
}

/** `count` entries for each hypothesis, likeliest first. */
export interface Continuations {
  tokens: number[];
  logProbabilities: Float32Array;
}

/** The key/value cache of one batch of sources. */
export interface Decoding {
  step(step: DecodingStep): Promise<Continuations>;
  dispose(): void;
}

/** A decoding's cache was lost with its device. Its searcher is ready to start the batch again. */
export class DecodingLost extends ExpectedError {}

/** The size of a search, or of one batch of it. */
export interface SearchSize {
  /** The tokens of each source. */
  lengths: readonly number[];
  beams: number;
  maxTokens: number;
}

/** A decoder on the device that one search runs on. */
export interface Searcher {
  /** Whether one decoding should take all of this batch. */
  fits(batch: SearchSize): boolean;
  start(sources: readonly (readonly number[])[]): Promise<Decoding>;
}

/** A model's weights, fixed, for generation. */
export interface Decoder {
  readonly network: EncoderDecoder;
  /** Under `auto`, the search's size chooses its device. */
  searcher(search: SearchSize): Promise<Searcher>;
  dispose(): Promise<void>;
}

/** A model's weights on a device, fixed, for a model that needs one pass. */
export interface Predictor {
  /** Log-probabilities of [target tokens, vocabulary] for each pair. Only a target's length counts. */
  predict(pairs: readonly Pair[]): Promise<Float32Array[]>;
  dispose(): Promise<void>;
}

export interface Backend {
  readonly device: string;
  readonly microBatchBytes: number;
  /** `weights` holds the frozen ones too. */
  learner(network: Network, weights: Weights, options: LearnerOptions): Promise<Learner>;
  decoder(network: EncoderDecoder, weights: Weights): Promise<Decoder>;
  predictor(network: Network, weights: Weights): Promise<Predictor>;
  /** Times a large matrix product, in floating-point operations a second. */
  speed(): Promise<number>;
}
