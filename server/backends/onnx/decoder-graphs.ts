import type { Memory, EncoderDecoder } from '../ops';
import type { Graph } from './graph';
import { type Attend, fixedWeights, GraphOps, logPartition, type Workspace } from './graph-ops';
import { packedAttention } from './packed-attention';
import { positionScores } from './position-bias';
import { ELEMENT_TYPES } from './protobuf';
import type { Value } from './tape';

/** The two graphs of generation: one reads the sources, and one writes a token at a time. */
export interface DecoderGraphs {
  headSize: number;
  /** Outputs of the encoder, each [sources, heads, tokens, head size], that every step takes. */
  memory: string[];
  /** For each cached tensor of [hypotheses, heads, tokens, head size], its input and its output. */
  cache: { past: string; present: string }[];
  /** The likeliest next tokens, and their log-probabilities: [hypotheses, count]. */
  tokens: string;
  logProbabilities: string;
}

export function buildDecoderGraphs(
  network: EncoderDecoder,
  encoder: Graph,
  step: Graph,
): DecoderGraphs {
  const reading = fixedWeights(network, encoder);
  const packed = network.encode(new GraphOps(reading, packedAttention(reading)));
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
  const writing = fixedWeights(network, step);
  const logits = network.decode(new GraphOps(writing, cachedAttention(writing, cache)), remembered);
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
    tokens: step.op('Cast', [tokens], { to: ELEMENT_TYPES.int32 }),
    logProbabilities: step.subtract(best, partition),
  };
}

export const memoryInput = (index: number): string => `memory.${index}`;

/** Attention for one new token of each hypothesis. */
function cachedAttention(workspace: Workspace, cache: DecoderGraphs['cache']): Attend {
  const { graph } = workspace;
  const attend = (queries: string, keys: string, values: string, bias: string): string => {
    const scores = graph.add(graph.product('abt', queries, keys), bias);
    return graph.product('ab', graph.op('Softmax', [scores]), values);
  };

  return (queries, keys, values, attention) => {
    const { heads } = attention;
    const headSize = queries.width / heads;
    const regroup = (x: string, places: string): string =>
      graph.gather(graph.reshape(x, -1, headSize), graph.input(places, 'int32'));
    const byHead = (x: Value): string => graph.reshape(x.name, -1, heads, 1, headSize);
    const extend = (x: Value): string => {
      const past = graph.input(`past.${cache.length}`);
      const inherited = graph.gather(past, graph.input('parents', 'int32'));
      const present = graph.op('Concat', [inherited, byHead(x)], { axis: 2 });
      cache.push({ past, present });
      return present;
    };

    let output: string;
    if (keys.stream === 'source') {
      // A source's hypotheses become its queries, so that they share one copy of its keys.
      const bySource = regroup(queries.name, 'bySource'); // [sources, heads, width, head size]
      const attended = attend(bySource, keys.name, values.name, graph.input('memory.keyMask'));
      output = regroup(attended, 'byHypothesis');
    } else {
      const bias = graph.once('positions', () =>
        positionScores(workspace, attention, graph.input('distances'))!,
      );
      output = attend(byHead(queries), extend(keys), extend(values), bias);
    }
    return { ...queries, name: graph.reshape(output, -1, queries.width) };
  };
}
