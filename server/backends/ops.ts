/** The two runs of tokens in a batch: the inputs, and one token for each that is predicted. */
export type Stream = 'source' | 'target';

/** What a source token has beside its id: its place in its row, and which text it belongs to. */
export type Place = 'position' | 'segment';

export type Activation = 'relu' | 'gelu' | 'gelu-tanh';

/** One training example as token ids. Both end with the model's end token. */
export interface Pair {
  inputIds: readonly number[];
  targetIds: readonly number[];
}

/** What a model looks up for one pair. */
export interface Lookups {
  source: readonly number[];
  /** Ids for `embed`, or for `select`, places in the source. */
  target: readonly number[];
  segment?: readonly number[];
}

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

/** An adapter's change to one linear layer. */
export interface LowRankLayer {
  /** The weight of [rank, inputs]. */
  a: string;
  /** The weight of [outputs, rank]. */
  b: string;
  scale: number;
}

/**
 * The layer-level operations that models are written against.
 *
 * A `T` is a matrix with one row for each token of a stream: a batch's rows lie end to end, with no
 * padding. Only `attention` needs to know where one ends and the next begins. Weights are named.
 */
export interface Ops<T> {
  embed(stream: Stream, table: string): T;
  embedPlace(place: Place, table: string): T;
  /** The source tokens that the target stream points at. */
  select(x: T): T;
  rmsNorm(x: T, weight: string, epsilon: number): T;
  layerNorm(x: T, weight: string, bias: string, epsilon: number): T;
  /** x · Wᵀ + b, for a weight of [outputs, inputs]. */
  linear(x: T, weight: string, bias?: string): T;
  /** y + scale · x · Aᵀ · Bᵀ */
  addLowRank(y: T, x: T, layer: LowRankLayer): T;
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

/** A model, as a backend sees it. */
export interface Network {
  /** Every weight that training changes, by name. */
  readonly shapes: Shapes;
  /** The weights that it only reads. Absent: there are none. */
  readonly frozen?: Shapes;
  readonly vocabulary: number;
  readonly heads: number;
  /** Whether the vocabulary head may be rounded to 8 bits with the other layers. */
  readonly roundsHead?: boolean;
  lookups(pair: Pair): Lookups;
  /** One row for each target token. */
  logits<T>(ops: Ops<T>): T;
}

/** A model that can write a token at a time. */
export interface EncoderDecoder extends Network {
  /** The token that the target stream begins with. */
  readonly startId: number;
  readonly endId: number;
  encode<T>(ops: Ops<T>): Memory<T>[];
  /** The logits of the token that follows each target token. */
  decode<T>(ops: Ops<T>, memory: Memory<T>[]): T;
}

export function targetLosses<T>(network: Network, ops: Ops<T>): T {
  return ops.crossEntropy(network.logits(ops));
}

export function sizeOf(shape: readonly number[]): number {
  return shape.reduce((size, length) => size * length, 1);
}

/** The frozen weights and the trainable ones. */
export function allShapes({ shapes, frozen }: Network): Shapes {
  return frozen ? new Map([...frozen, ...shapes]) : shapes;
}

export function numbersIn(shapes: Shapes): number {
  return [...shapes.values()].reduce((count, shape) => count + sizeOf(shape), 0);
}

/** Of the trainable weights. */
export function weightCount(network: Network): number {
  return numbersIn(network.shapes);
}

/** Of the trainable weights, in 32 bits. */
export function weightBytes(network: Network): number {
  return 4 * weightCount(network);
}
