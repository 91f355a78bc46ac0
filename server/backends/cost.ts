import { type Network, type Ops, type Stream, targetLosses } from './ops';

export interface Cost {
  /** The floating-point operations of the forward pass. */
  operations: number;
  /** Those of the backward pass: twice as many, less the gradients of frozen weights. */
  backward: number;
  /** The activations that wait for the backward pass. */
  bytes: number;
}

interface Extent {
  tokens: number;
  width: number;
}

/** What one row costs, found by running the model on `Ops` that only count. */
export function costOf(network: Network, tokens: Record<Stream, number>): Cost {
  const cost: Cost = { operations: 0, backward: 0, bytes: 0 };
  const shapeOf = (name: string): readonly number[] =>
    network.shapes.get(name) ?? network.frozen!.get(name)!;
  const count = (operations: number, gradients: number): void => {
    cost.operations += operations;
    cost.backward += gradients * operations;
  };
  // A tensor that several backward rules read is held once.
  const kept = new Set<Extent>();
  /** The result of an operation whose backward rule reads these tensors. */
  const result = (like: Extent, ...read: Extent[]): Extent => {
    for (const x of read) kept.add(x);
    return { ...like };
  };
  const counting: Ops<Extent> = {
    embed: (stream, table) => ({ tokens: tokens[stream], width: shapeOf(table)[1]! }),
    embedPlace: (_place, table) => counting.embed('source', table),
    select: (x) => result({ tokens: tokens.target, width: x.width }, x),
    rmsNorm: (x) => result(x, x),
    layerNorm: (x) => result(x, x),
    linear: (x, weight) => {
      const y = { tokens: x.tokens, width: shapeOf(weight)[0]! };
      const isTrained = network.shapes.has(weight);
      count(2 * x.tokens * x.width * y.width, isTrained ? 2 : 1);
      return isTrained ? result(y, x) : y;
    },
    addLowRank: (_y, x, { a, b }) => counting.linear(counting.linear(x, a), b),
    attention: (queries, keys, values, { heads, dropout }) => {
      count(4 * queries.tokens * keys.tokens * queries.width, 2);
      const weights = { tokens: queries.tokens, width: heads * keys.tokens };
      // It keeps copies of its own, by head: of its inputs and output, and of the weights.
      const copies = [queries, keys, values, queries, weights, ...(dropout > 0 ? [weights] : [])];
      return result(queries, ...copies.map((x) => ({ ...x })));
    },
    activate: (x, activation) => {
      const y = activation === 'relu' ? result(x) : result(x, x);
      if (activation !== 'gelu') kept.add(y);
      return y;
    },
    dropout: (x, rate) => (rate > 0 ? result(x) : x),
    add: (a) => result(a),
    multiply: (a, b) => result(a, a, b),
    scale: (x) => result(x),
    crossEntropy: (logits) => result({ ...logits, width: 1 }, logits),
  };
  targetLosses(network, counting);
  for (const x of kept) cost.bytes += 4 * x.tokens * x.width;
  return cost;
}
