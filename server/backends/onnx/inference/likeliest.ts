// The likeliest next tokens of each hypothesis: the step's last nodes, and how the host reads them.
import type { Continuations } from '../../backend';
import type { Graph } from '../graph/graph';
import { logPartition } from '../graph/graph-ops';
import { MASKED } from '../graph/position-bias';
import { ELEMENT_TYPES } from '../graph/protobuf';

/** WebGPU's TopK sorts a row of this length in one dispatch, and T5's vocabulary in 120. */
const GPU_BLOCK = 2048;

/** The best of each block of the vocabulary. Both outputs are floats of [hypotheses, blocks, count]. */
export interface Likeliest {
  blocks: number;
  blockSize: number;
  /** Each token's place in its block. */
  places: string;
  logProbabilities: string;
}

export function likeliest(graph: Graph, logits: string, vocabulary: number): Likeliest {
  const blockSize = graph.provider === 'cpu' ? vocabulary : Math.min(vocabulary, GPU_BLOCK);
  const blocks = Math.ceil(vocabulary / blockSize);
  const padding = blocks * blockSize - vocabulary;

  let scores = graph.add(logits, graph.input('forbidden'));
  if (padding > 0) {
    // Below even the forbidden tokens, which at least exist.
    scores = graph.op('Pad', [scores, graph.integers(0, 0, 0, padding), graph.scalar(2 * MASKED)]);
  }
  const inputs = [graph.reshape(scores, -1, blocks, blockSize), graph.input('count', 'int64')];
  const [best, places] = graph.opWithOutputs(2, 'TopK', inputs, {}) as [string, string];
  const partition = logPartition(graph, logits, graph.op('Softmax', [logits]));
  return {
    blocks,
    blockSize,
    places: graph.op('Cast', [places], { to: ELEMENT_TYPES.float32 }),
    logProbabilities: graph.subtract(best, graph.reshape(partition, -1, 1, 1)),
  };
}

/** The `count` best of all blocks, for the hypothesis in each of `rows`. */
export function continuationsOf(
  { blocks, blockSize }: Likeliest,
  found: Record<'places' | 'logProbabilities', Float32Array>,
  rows: readonly number[],
  count: number,
): Continuations {
  const { places, logProbabilities } = found;
  const best = rows.flatMap((row) =>
    Array.from({ length: blocks * count }, (_, at) => row * blocks * count + at)
      .sort((a, b) => logProbabilities[b]! - logProbabilities[a]!)
      .slice(0, count),
  );
  return {
    tokens: best.map((at) => (Math.floor(at / count) % blocks) * blockSize + places[at]!),
    logProbabilities: Float32Array.from(best, (at) => logProbabilities[at]!),
  };
}
