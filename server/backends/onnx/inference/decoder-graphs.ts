import type { EncoderDecoder, Memory } from '../../ops';
import { ABSENT, type Graph } from '../graph/graph';
import type { Attend, Workspace } from '../graph/graph-ops';
import { packedAttention } from '../graph/packed-attention';
import { positionScores } from '../graph/position-bias';
import type { Value } from '../graph/tape';
import type { FixedOps } from './fixed-weights';
import { type Likeliest, likeliest } from './likeliest';

/** The two graphs of generation: one reads the sources, and one writes a token at a time. */
export interface DecoderGraphs {
  headSize: number;
  /** Outputs of the encoder, each [sources, heads, tokens, head size], that every step takes. */
  memory: string[];
  /** For each cached tensor of [sources, heads, slots, head size], its input and its output. */
  cache: { past: string; present: string }[];
  next: Likeliest;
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
  const writing = opsOf(step, (workspace) => cachedAttention(workspace, cache), { thin: true });
  const logits = network.decode(writing, remembered);
  return { headSize, memory, cache, next: likeliest(step, logits.name, network.vocabulary) };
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
    // [sources, width, heads × head size]
    const bySource = (x: Value): string =>
      graph.op('Reshape', [x.name, graph.input('bySource', 'int64')]);
    /** Gives the result, and with a `past`, the keys and values that extend it. */
    const attend = (k: string, v: string, bias: string, past: string[] = []): string[] => {
      const inputs = [bySource(queries), k, v, ABSENT, ABSENT, bias, ...past];
      // Asking for the scores keeps WebGPU from its flash kernels, which are wrong from 32 queries.
      const wantsScores = graph.provider === 'webgpu';
      const outputs = graph.opWithOutputs(
        [true, past.length > 0, past.length > 0, wantsScores],
        'com.microsoft.MultiHeadAttention',
        inputs,
        { num_heads: attention.heads, scale: { real: 1 } },
      );
      if (wantsScores) graph.declareType(outputs[3]!, 'float32');
      return outputs;
    };

    const toSource = (): string => {
      // The operator wants a row of the mask for each query.
      const mask = graph.once('source mask', () =>
        graph.add(graph.input('memory.keyMask'), graph.input('eachQuery')),
      );
      return attend(keys.name, values.name, mask)[0]!;
    };
    const toAncestors = (): string => {
      const bias = graph.once('own bias', () => {
        const positions = positionScores(workspace, attention, graph.input('distances'))!;
        return graph.add(positions, graph.input('ancestors'));
      });
      const past = [0, 1].map((at) => graph.input(`past.${cache.length + at}`));
      const [attended, ...present] = attend(bySource(keys), bySource(values), bias, past);
      cache.push(...past.map((input, at) => ({ past: input, present: present[at]! })));
      return attended!;
    };

    const attended = keys.stream === 'source' ? toSource() : toAncestors();
    return { ...queries, name: graph.reshape(attended, -1, queries.width) };
  };
}
