/** The two runs of tokens in a batch: the inputs, and the questions so far. */
export type Stream = 'source' | 'target';

export type Activation = 'relu' | 'gelu-tanh';

/** A learned bias on attention scores, looked up by how far the key lies from the query. */
export interface PositionBias {
  /** The weight that holds it: [buckets, heads]. */
  table: string;
  buckets: number;
  /** Keys this far away, or further, all share one bucket. */
  maxDistance: number;
  /** `distance` is the key's position less the query's. */
  bucketOf(distance: number): number;
}

export interface Attention {
  heads: number;
  /** Whether a query is blind to later keys. */
  causal: boolean;
  bias?: PositionBias;
  /** The dropout rate of the attention weights. */
  dropout: number;
}

/**
 * The layer-level operations that models are written against.
 *
 * A `T` is a matrix with one row for each token of a stream: a batch's rows lie end to end, with no
 * padding. Only `attention` needs to know where one ends and the next begins. Weights are named.
 */
export interface Ops<T> {
  embed(stream: Stream, table: string): T;
  rmsNorm(x: T, weight: string, epsilon: number): T;
  /** x · Wᵀ, for a weight of [outputs, inputs]. */
  linear(x: T, weight: string): T;
  /** softmax(q · kᵀ + bias) · v for each head, unscaled. Tokens see only their own batch row. */
  attention(queries: T, keys: T, values: T, attention: Attention): T;
  activate(x: T, activation: Activation): T;
  /** Does nothing outside training. */
  dropout(x: T, rate: number): T;
  add(a: T, b: T): T;
  multiply(a: T, b: T): T;
  scale(x: T, factor: number): T;
  /** Each target token's loss, as one column. */
  crossEntropy(logits: T): T;
}

export type Shapes = ReadonlyMap<string, readonly number[]>;

/** What one decoder layer reads of the source. */
export interface Memory<T> {
  keys: T;
  values: T;
}

/** An encoder-decoder model, as a backend sees it. */
export interface Network {
  /** Every weight, by name. */
  readonly shapes: Shapes;
  readonly vocabulary: number;
  readonly heads: number;
  /** The token that the target stream begins with. */
  readonly startId: number;
  readonly endId: number;
  encode<T>(ops: Ops<T>): Memory<T>[];
  /** The logits of the token that follows each target token. */
  decode<T>(ops: Ops<T>, memory: Memory<T>[]): T;
}

export function targetLosses<T>(network: Network, ops: Ops<T>): T {
  return ops.crossEntropy(network.decode(ops, network.encode(ops)));
}

export function sizeOf(shape: readonly number[]): number {
  return shape.reduce((size, length) => size * length, 1);
}

export function weightCount(network: Network): number {
  return [...network.shapes.values()].reduce((count, shape) => count + sizeOf(shape), 0);
}
