import type { Attention, PositionBias } from '../../ops';
import type { Workspace } from './graph-ops';
import { ELEMENT_TYPES } from './protobuf';

/** Added to a score, this leaves its key no weight at all. */
export const MASKED = -1e9;

/**
 * What positions add to attention scores, as [heads, queries, keys]: the learned bias, and the
 * causal mask. `distances` is [queries, keys], each key's position less its query's.
 */
export function positionScores(
  workspace: Workspace,
  { bias, causal, heads }: Attention,
  distances: string,
): string | undefined {
  const { graph, tape } = workspace;
  const learned = bias && learnedScores(workspace, bias, heads, distances);
  if (!causal) return learned;

  const later = graph.op('Clip', [distances, graph.scalar(0), graph.scalar(1)]);
  const mask = graph.multiply(later, graph.scalar(MASKED));
  if (learned === undefined) return mask;
  const scores = graph.add(learned, mask);
  tape.record(scores, (gradient) => tape.pass(learned, gradient));
  return scores;
}

function learnedScores(
  { graph, tape, weight }: Workspace,
  bias: PositionBias,
  heads: number,
  distances: string,
): string {
  const { table, buckets, maxDistance } = bias;
  const reach = graph.scalar(maxDistance);
  const clipped = graph.op('Clip', [distances, graph.scalar(-maxDistance), reach]);
  const places = graph.op('Cast', [graph.add(clipped, reach)], { to: ELEMENT_TYPES.int32 });

  // One row for each distance, with a 1 in its bucket's column.
  const span = 2 * maxDistance + 1;
  const oneHot = graph.once(`buckets ${table}`, () => {
    const rows = new Float32Array(span * buckets);
    for (let at = 0; at < span; at++) rows[at * buckets + bias.bucketOf(at - maxDistance)] = 1;
    return graph.constant(rows, [span, buckets]);
  });
  const byDistance = graph.gemm('ab', oneHot, weight(table)); // [span, heads]
  const scores = graph.op('Transpose', [graph.gather(byDistance, places)], { perm: [2, 0, 1] });

  tape.record(scores, (gradient) => {
    const inBucket = graph.reshape(graph.gather(oneHot, places), -1, buckets); // [pairs, buckets]
    const byPair = graph.reshape(gradient, heads, -1); // [heads, pairs]
    tape.passToWeight(table, (sum) => graph.gemm('atbt', inBucket, byPair, sum));
  });
  return scores;
}
