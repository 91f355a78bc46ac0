import type { Continuations, Decoder, Decoding, DecodingStep, Weights } from '../backend';
import { collectGarbage } from '../garbage';
import type { EncoderDecoder } from '../ops';
import { buildDecoderGraphs, type DecoderGraphs, memoryInput } from './decoder-graphs';
import { groupsOf, keyMaskOf, rectangle, streamFeeds } from './packing';
import { MASKED } from './position-bias';
import { type Feeds, run, type Runtime, type Session, type Tensor } from './runtime';

export class OnnxDecoder implements Decoder {
  private constructor(
    readonly runtime: Runtime,
    readonly network: EncoderDecoder,
    readonly graphs: DecoderGraphs,
    private readonly encoder: Session,
    readonly stepper: Session,
  ) {}

  static async create(
    runtime: Runtime,
    network: EncoderDecoder,
    weights: Weights,
  ): Promise<OnnxDecoder> {
    const [encoderGraph, stepGraph] = [runtime.graph(), runtime.graph()];
    const graphs = buildDecoderGraphs(network, encoderGraph, stepGraph);
    const encoder = await runtime.session(encoderGraph, { resident: graphs.memory, weights });
    collectGarbage();
    const stepper = await runtime.session(stepGraph, {
      outputs: [graphs.tokens, graphs.logProbabilities],
      resident: graphs.cache.map(({ present }) => present),
      weights,
    });
    collectGarbage();
    return new OnnxDecoder(runtime, network, graphs, encoder, stepper);
  }

  async start(sources: readonly (readonly number[])[]): Promise<Decoding> {
    const { runtime, graphs } = this;
    const { heads } = this.network;
    const { places, real, count, length } = rectangle(sources, [...sources.keys()], heads);
    const results = await run(this.encoder, {
      ...streamFeeds(runtime, heads, 'source', sources, groupsOf(sources)),
      'memory.places': runtime.indices(places, [count, heads, length]),
    });
    const memory: Feeds = {
      'memory.keyMask': runtime.floats(keyMaskOf(real), [count, 1, 1, length]),
    };
    graphs.memory.forEach((output, index) => (memory[memoryInput(index)] = results[output]!));
    return new OnnxDecoding(this, count, memory);
  }

  async dispose(): Promise<void> {
    await this.runtime.release(this.encoder);
    await this.runtime.release(this.stepper);
  }
}

class OnnxDecoding implements Decoding {
  private readonly cache: Feeds = {};
  private position = 0;

  constructor(
    private readonly decoder: OnnxDecoder,
    private readonly sourceCount: number,
    private readonly memory: Feeds,
  ) {
    // A GPU buffer cannot be empty, so the cache begins with one blank entry that nothing sees.
    const { runtime, network, graphs } = decoder;
    const dims = [sourceCount, network.heads, 1, graphs.headSize];
    const blank = new Float32Array(sourceCount * network.heads * graphs.headSize);
    for (const { past } of graphs.cache) this.cache[past] = runtime.floats(blank, dims);
  }

  async step(step: DecodingStep): Promise<Continuations> {
    const { runtime, graphs, stepper } = this.decoder;
    const position = this.position++;
    // The blank entry is placed in the future, where the causal mask hides it.
    const distances = [1, ...Array.from({ length: position + 1 }, (_, key) => key - position)];
    const results = await run(stepper, {
      ...this.memory,
      ...this.cache,
      ...this.regrouping(step),
      'target.ids': runtime.indices(step.tokens),
      parents: runtime.indices(step.parents),
      distances: runtime.floats(distances, [1, distances.length]),
      forbidden: this.forbidden(step),
      count: runtime.longs([step.count]),
    });
    for (const { past, present } of graphs.cache) {
      this.cache[past]!.dispose();
      this.cache[past] = results[present]!;
    }
    return {
      tokens: [...(results[graphs.tokens]!.data as Int32Array)],
      logProbabilities: results[graphs.logProbabilities]!.data as Float32Array,
    };
  }

  dispose(): void {
    for (const tensor of Object.values({ ...this.memory, ...this.cache })) tensor.dispose();
  }

  /** Where each head of each hypothesis lies among its source's queries, and the way back. */
  private regrouping({ sources, tokens }: DecodingStep): Feeds {
    const { runtime, network } = this.decoder;
    const { heads } = network;
    const width = tokens.length / sources.length;
    const bySource = new Int32Array(this.sourceCount * heads * width);
    const byHypothesis = new Int32Array(tokens.length * heads).map((_, at) => {
      const [hypothesis, head] = [Math.floor(at / heads), at % heads];
      const source = sources[Math.floor(hypothesis / width)]!;
      const place = (source * heads + head) * width + (hypothesis % width);
      bySource[place] = at;
      return place;
    });
    return {
      bySource: runtime.indices(bySource, [this.sourceCount, heads, width]),
      byHypothesis: runtime.indices(byHypothesis),
    };
  }

  private forbidden({ allowed }: DecodingStep): Tensor {
    const { runtime, network } = this.decoder;
    if (!allowed?.some(Boolean)) return runtime.floats([0]);
    const { vocabulary } = network;
    const scores = new Float32Array(allowed.length * vocabulary);
    for (const [hypothesis, tokens] of allowed.entries()) {
      if (!tokens) continue;
      const row = scores.subarray(hypothesis * vocabulary, (hypothesis + 1) * vocabulary);
      row.fill(MASKED);
      for (const token of tokens) row[token] = 0;
    }
    return runtime.floats(scores, [allowed.length, vocabulary]);
  }
}
