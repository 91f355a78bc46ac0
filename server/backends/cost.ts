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
  const keep = (x: Extent, copies = 1): Extent => {
    cost.bytes += 4 * copies * x.tokens * x.width;
    return x;
  };
  const counting: Ops<Extent> = {
    embed: (stream, table) => ({ tokens: tokens[stream], width: shapeOf(table)[1]! }),
    embedPlace: (_place, table) => counting.embed('source', table),
    select: (x) => keep({ tokens: tokens.target, width: x.width }),
    rmsNorm: (x) => keep(x, 2),
    layerNorm: (x) => keep(x, 2),
    linear: (x, weight) => {
      const width = shapeOf(weight)[0]!;
      count(2 * x.tokens * x.width * width, network.shapes.has(weight) ? 2 : 1);
      return keep({ tokens: x.tokens, width });
    },
    attention: (queries, keys, _values, { heads }) => {
      count(4 * queries.tokens * keys.tokens * queries.width, 2);
      keep({ tokens: queries.tokens, width: heads * keys.tokens }, 2);
      return keep(queries, 2);
    },
    activate: (x) => keep(x),
    dropout: (x) => keep(x),
    add: (a) => a,
    multiply: (a) => keep(a),
    scale: (x) => x,
    crossEntropy: (logits) => keep(logits, 2),
  };
  targetLosses(network, counting);
  return cost;
}
