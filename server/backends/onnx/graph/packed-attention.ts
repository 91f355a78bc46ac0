import type { Attention, Stream } from '../../ops';
import type { Attend, Workspace } from './graph-ops';
import { groupInput, GROUPS } from './packing';
import { positionScores } from './position-bias';
import type { Value } from './tape';

/** One group's tensors, each [rows, heads, tokens, head size] or [rows, heads, queries, keys]. */
interface Group {
  queries: string;
  keys: string;
  values: string;
  positions: string | undefined;
  weights: string;
  /** The weights after dropout. */
  kept: string;
  output: string;
}

/**
 * Attention over packed tokens, forward and backward. It alone needs rectangles, so it gathers the
 * rows into a few groups of like length (see packing.ts), and packs its result again.
 */
export function packedAttention(
  workspace: Workspace,
  groupCount = GROUPS[workspace.graph.provider],
): Attend {
  const { graph, tape, masks } = workspace;
  const indices = Array.from({ length: groupCount }, (_, group) => group);

  return (queries, keys, values, attention) => {
    const headSize = queries.width / attention.heads;
    const spread = (x: Value, group: number): string =>
      graph.gather(
        graph.reshape(x.name, -1, headSize),
        graph.input(groupInput(x.stream, group, 'places'), 'int32'),
      );
    const pack = (like: Value, parts: string[]): string => {
      const flat = parts.map((part) => graph.reshape(part, -1, headSize));
      const places = graph.input(`${like.stream}.places`, 'int32');
      const packed = graph.gather(graph.concat(flat), places);
      return graph.reshape(packed, -1, like.width);
    };

    const maskOf = attention.dropout > 0 ? masks?.siteOverKeys(attention.dropout) : undefined;
    const groups = indices.map((group): Group => {
      const [q, k, v] = [spread(queries, group), spread(keys, group), spread(values, group)];
      const keyMask = graph.input(groupInput(keys.stream, group, 'keyMask'));
      const positions = sharedPositions(workspace, attention, queries.stream, group);
      const bias =
        positions === undefined
          ? keyMask
          : graph.once(`${positions} masked`, () => graph.add(positions, keyMask));
      const weights = graph.op('Softmax', [graph.add(graph.product('abt', q, k), bias)]);
      const draws = graph.input(groupInput(queries.stream, group, 'draws'), 'int32');
      const kept = maskOf ? graph.multiply(weights, maskOf(draws, keyMask)) : weights;
      const output = graph.product('ab', kept, v);
      const [byQuery, byKey] = [queries, keys].map((x) => groupInput(x.stream, group, 'places'));
      for (const x of [q, output]) tape.declare(x, (dimsOf) => [...dimsOf(byQuery!), headSize]);
      for (const x of [k, v]) tape.declare(x, (dimsOf) => [...dimsOf(byKey!), headSize]);
      for (const x of [weights, kept]) {
        tape.declare(x, (dimsOf) => [...dimsOf(byQuery!), dimsOf(byKey!).at(-1)!]);
      }
      return { queries: q, keys: k, values: v, positions, weights, kept, output };
    });
    const outputs = groups.map((group) => group.output);
    const name = pack(queries, outputs);

    tape.record(name, (dy) => {
      const parts = groups.map((group, index) => {
        // Padding borrows real tokens' places, so what reaches it must be zeroed.
        const real = graph.input(groupInput(queries.stream, index, 'real'));
        const dOutput = graph.multiply(spread({ ...queries, name: dy }, index), real);
        return backward(workspace, group, dOutput);
      });
      for (const [index, x] of [queries, keys, values].entries()) {
        const gradients = parts.map((part) => part[index]!);
        tape.pass(x.name, pack(x, gradients));
      }
    });
    return tape.declared({ ...queries, name });
  };
}

/** The gradients of a group's queries, keys and values. */
function backward({ graph, tape }: Workspace, group: Group, dOutput: string): string[] {
  // dScores = kept · dKept − weights · Σ(kept · dKept), and that sum equals Σ(dOutput · output).
  const dKept = graph.product('abt', dOutput, group.values);
  const sum = graph.reduce('Sum', graph.multiply(dOutput, group.output), -1);
  const dScores =
    group.kept === group.weights
      ? graph.multiply(group.weights, graph.subtract(dKept, sum))
      : graph.subtract(graph.multiply(group.kept, dKept), graph.multiply(group.weights, sum));
  if (group.positions !== undefined) tape.pass(group.positions, graph.reduce('Sum', dScores, 0));
  return [
    graph.product('ab', dScores, group.keys),
    graph.product('atb', dScores, group.queries),
    graph.product('atb', group.kept, dOutput),
  ];
}

/** The layers of a stack add the same position scores, so a group's are built once. */
function sharedPositions(
  workspace: Workspace,
  attention: Attention,
  stream: Stream,
  group: number,
): string | undefined {
  const { graph } = workspace;
  if (!attention.bias && !attention.causal) return undefined;
  return graph.once(`positions ${stream} ${group} ${attention.bias?.table ?? ''}`, () => {
    const positions = graph.input(groupInput(stream, group, 'positions'));
    const distances = graph.subtract(positions, graph.reshape(positions, -1, 1));
    return positionScores(workspace, attention, distances)!;
  });
}
