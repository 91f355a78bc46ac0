import type { EncoderDecoder, Memory } from '../../ops';
import type { Graph } from '../graph/graph';
import { type Attend, logPartition, type Workspace } from '../graph/graph-ops';
import { packedAttention } from '../graph/packed-attention';
import { positionScores } from '../graph/position-bias';
import { ELEMENT_TYPES } from '../graph/protobuf';
import type { Value } from '../graph/tape';
import type { FixedOps } from './fixed-weights';

/** The two graphs of generation: one reads the sources, and one writes a token at a time. */
export interface DecoderGraphs {
  headSize: number;
  /** Outputs of the encoder, each [sources, heads, tokens, head size], that every step takes. */
  memory: string[];
  /** For each cached tensor of [sources, heads, slots, head size], its input and its output. */
  cache: { past: string; present: string }[];
  /** The likeliest next tokens, and their log-probabilities: floats of [hypotheses, count]. */
  tokens: string;
  logProbabilities: string;
}

export function buildDecoderGraphs(
  network: EncoderDecoder,
  opsOf: FixedOps,
  encoder: Graph,
  step: Graph,
): DecoderGraphs {
  const packed = network.encode(opsOf(encoder, packedAttention));
  const headSize = packed[0]!.keys.width / network.heads;

  const memory: string[] = [];
  const handOver = (x: Value): Value => {
    const places = encoder.input('memory.places', 'int32');
    memory.push(encoder.gather(encoder.reshape(x.name, -1, headSize), places));
    return { ...x, name: step.input(memoryInput(memory.length - 1)) };
  };
  const remembered = packed.map(({ keys, values }): Memory<Value> => ({
    keys: handOver(keys),
    values: handOver(values),
  }));

  const cache: DecoderGraphs['cache'] = [];
  const writing = opsOf(step, (workspace) => cachedAttention(workspace, cache));
  const logits = network.decode(writing, remembered);
  const partition = logPartition(step, logits.name, step.op('Softmax', [logits.name]));
  const [best, tokens] = step.opWithOutputs(
    2,
    'TopK',
    [step.add(logits.name, step.input('forbidden')), step.input('count', 'int64')],
    {},
  ) as [string, string];
  return {
    headSize,
    memory,
    cache,
    tokens: step.op('Cast', [tokens], { to: ELEMENT_TYPES.float32 }),
    logProbabilities: step.subtract(best, partition),
  };
}

export const memoryInput = (index: number): string => `memory.${index}`;

/**
 * Attention for one new token of each hypothesis. A source's hypotheses are its queries, so they
 * share one copy of its keys. They share one cache too: every token that any of them wrote has a
 * slot there, and a mask shows each its own ancestors. So no step has to reorder the cache.
 */
function cachedAttention(workspace: Workspace, cache: DecoderGraphs['cache']): Attend {
  const { graph } = workspace;

  return (queries, keys, values, attention) => {
    const regroup = (x: string, places: string): string =>
      graph.gather(
        graph.reshape(x, -1, queries.width / attention.heads),
        graph.input(places, 'int32'),
      );
    const bySource = (x: Value): string => regroup(x.name, 'bySource'); // [sources, heads, width, head size]
    const extend = (x: Value): string => {
      const past = graph.input(`past.${cache.length}`);
      const present = graph.op('Concat', [past, bySource(x)], { axis: 2 });
      cache.push({ past, present });
      return present;
    };
    const ownBias = (): string => {
      const positions = positionScores(workspace, attention, graph.input('distances'))!;
      return graph.add(positions, graph.input('ancestors'));
    };

    const [k, v, bias] =
      keys.stream === 'source'
        ? [keys.name, values.name, graph.input('memory.keyMask')]
        : [extend(keys), extend(values), graph.once('own bias', ownBias)];
    const scores = graph.add(graph.product('abt', bySource(queries), k), bias);
    const attended = graph.product('ab', graph.op('Softmax', [scores]), v);
    return {
      ...queries,
      name: graph.reshape(regroup(attended, 'byHypothesis'), -1, queries.width),
    };
  };
}
