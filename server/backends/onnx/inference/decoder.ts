import type {
  Continuations,
  Decoder,
  Decoding,
  DecodingStep,
  Searcher,
  SearchSize,
  Weights,
} from '../../backend';
import { byLength, largestTensor, MAX_TENSOR_BYTES, mostLogits, scoresFit } from '../../batching';
import type { EncoderDecoder } from '../../ops';
import { GuardedSession, tensorLimit } from '../graph/arena';
import type { Provider } from '../graph/graph';
import { GROUPS, groupsOf, keyMaskOf, rectangle, streamFeeds } from '../graph/packing';
import { MASKED } from '../graph/position-bias';
import type { Feeds, Runtime, Tensor } from '../graph/runtime';
import { buildDecoderGraphs, type DecoderGraphs, memoryInput } from './decoder-graphs';
import { withFixedWeights } from './fixed-weights';
import { continuationsOf } from './likeliest';
import { type Residence, residenceOf } from './residence';

const MOST_HYPOTHESES: Record<Provider, number> = {
  // A step's time is mostly spent reading the weights, until it has about this many.
  cpu: 64,
  // It pays for each step whatever its size. This many keep a cache of 128 tokens in one tensor.
  webgpu: 256,
};
const MOST_CPU_SOURCES = 32;

export class OnnxDecoder implements Decoder, Searcher {
  private constructor(
    readonly runtime: Runtime,
    readonly residence: Residence,
    readonly network: EncoderDecoder,
    readonly graphs: DecoderGraphs,
    private readonly encoder: GuardedSession,
    readonly stepper: GuardedSession,
  ) {}

  static async create(
    runtime: Runtime,
    network: EncoderDecoder,
    weights: Weights,
  ): Promise<OnnxDecoder> {
    const residence = residenceOf(runtime);
    // Every build gives its tensors the same names.
    let graphs!: DecoderGraphs;
    const open = (part: 'encoder' | 'stepper'): Promise<GuardedSession> =>
      GuardedSession.open(runtime, (arena) =>
        withFixedWeights(runtime, network, weights, (opsOf) => {
          const [encoderGraph, stepGraph] = [runtime.graph(), runtime.graph()];
          graphs = buildDecoderGraphs(network, opsOf, encoderGraph, stepGraph);
          const { memory, cache, next } = graphs;
          const presents = cache.map(({ present }) => present);
          return part === 'encoder'
            ? residence.session(encoderGraph, [], memory, arena)
            : residence.session(stepGraph, [next.places, next.logProbabilities], presents, arena);
        }),
      );
    let encoder: GuardedSession | undefined;
    try {
      encoder = await open('encoder');
      const stepper = await open('stepper');
      return new OnnxDecoder(runtime, residence, network, graphs, encoder, stepper);
    } catch (error) {
      await encoder?.release();
      await residence.dispose();
      throw error;
    }
  }

  searcher(): Promise<Searcher> {
    return Promise.resolve(this);
  }

  fits({ lengths, beams }: SearchSize): boolean {
    const { network, graphs } = this;
    const { provider } = this.runtime.options;
    const [sources, longest] = [lengths.length, Math.max(...lengths)];
    if (sources * beams > Math.min(MOST_HYPOTHESES[provider], mostLogits(network))) return false;
    return provider === 'cpu'
      ? sources <= MOST_CPU_SOURCES && scoresFit(network, sources, longest)
      : 4 * sources * longest * network.heads * graphs.headSize <= MAX_TENSOR_BYTES;
  }

  async start(sources: readonly (readonly number[])[]): Promise<Decoding> {
    const { runtime, network, graphs } = this;
    const { heads } = network;
    const { real, count, length } = rectangle(sources, [...sources.keys()], heads);
    const feedsOf = (start: number, end: number): Feeds => {
      const part = sources.slice(start, end);
      const { places } = rectangle(part, [...part.keys()], heads, length);
      return {
        ...streamFeeds(
          runtime,
          heads,
          'source',
          part,
          groupsOf(part, GROUPS[runtime.options.provider]),
        ),
        'memory.places': runtime.indices(places, [part.length, heads, length]),
      };
    };
    const longest = sources[byLength(sources).at(-1)!]!;
    const rowBytes = largestTensor(network, [{ inputIds: longest, targetIds: [] }]);
    const most = Math.max(1, Math.floor(tensorLimit(runtime) / rowBytes));
    const dims = [count, heads, length, graphs.headSize];
    const encoder = await this.encoder.fitting(rowBytes);
    const results = await this.residence.runByRows(encoder, feedsOf, dims, most);

    const held: Feeds = {
      'memory.keyMask': runtime.floats(keyMaskOf(real), [count, 1, 1, length]),
    };
    graphs.memory.forEach((output, index) => (held[memoryInput(index)] = results[output]!));
    // A GPU buffer cannot be empty, so the cache begins with one blank slot that nothing sees.
    const blank = new Float32Array(count * heads * graphs.headSize);
    for (const { past } of graphs.cache) held[past] = runtime.floats(blank, dims.with(2, 1));
    return new OnnxDecoding(this, held, [...sources.keys()]);
  }

  async dispose(): Promise<void> {
    await this.encoder.release();
    await this.stepper.release();
    await this.residence.dispose();
  }
}

class OnnxDecoding implements Decoding {
  /** The place in its text of each slot's token. */
  private readonly positions = [-1];
  /** The slots that each hypothesis of the last step sees. */
  private ancestors: number[][] = [];

  constructor(
    private readonly decoder: OnnxDecoder,
    /** The memory and the cache, each with a row for every one of `sources`. */
    private held: Feeds,
    private sources: number[],
  ) {}

  async step(step: DecodingStep): Promise<Continuations> {
    const { runtime, residence, network, graphs, stepper } = this.decoder;
    await this.dropFinished(step.sources);
    const width = step.tokens.length / step.sources.length;
    const height = this.sources.length * width;
    // Where each hypothesis lies in the step's tensors. A finished source's rows are left idle.
    const rows = step.tokens.map(
      (_, at) => this.sources.indexOf(step.sources[Math.floor(at / width)]!) * width + (at % width),
    );
    const ids = new Int32Array(height);
    rows.forEach((row, hypothesis) => (ids[row] = step.tokens[hypothesis]!));
    const feeds = {
      ...this.held,
      ...this.placing(step.parents, rows, width),
      'target.ids': runtime.indices(ids),
      forbidden: this.forbidden(step, rows, height),
      count: runtime.longs([step.count]),
    };

    const { next } = graphs;
    const read = [next.places, next.logProbabilities];
    const session = await stepper.fitting(4 * height * network.vocabulary);
    const results = await residence.run(session, feeds, (output) =>
      read.includes(output)
        ? [height, next.blocks, step.count]
        : [this.sources.length, network.heads, this.positions.length, graphs.headSize],
    );
    for (const { past, present } of graphs.cache) {
      residence.free(this.held[past]!);
      this.held[past] = results[present]!;
    }
    const found = {
      places: results[next.places]!.data as Float32Array,
      logProbabilities: results[next.logProbabilities]!.data as Float32Array,
    };
    const continuations = continuationsOf(next, found, rows, step.count);
    for (const output of read) residence.free(results[output]!);
    return continuations;
  }

  dispose(): void {
    for (const tensor of Object.values(this.held)) this.decoder.residence.free(tensor);
    this.held = {};
  }

  /** The last rows move into the places of finished ones, so that few rows move. */
  private async dropFinished(open: readonly number[]): Promise<void> {
    const { sources } = this;
    const { residence } = this.decoder;
    if (sources.length - open.length <= residence.idleShare * sources.length) return;
    const isOpen = (row: number): boolean => open.includes(sources[row]!);
    const beyond = [...sources.keys()].slice(open.length).filter(isOpen);
    const rows = open.map((_, row) => (isOpen(row) ? row : beyond.pop()!));
    this.held = await residence.keepRows(this.held, rows);
    this.sources = rows.map((row) => sources[row]!);
  }

  /** Gives each hypothesis the next slot of its rank among its source's. */
  private placing(parents: readonly number[], rows: readonly number[], width: number): Feeds {
    const { runtime } = this.decoder;
    const sources = this.sources.length;
    const [firstSlot, position] = [this.positions.length, this.positions.at(-1)! + 1];
    const slots = this.positions.push(...new Array<number>(width).fill(position));
    this.ancestors = parents.map((parent, hypothesis) => [
      ...(this.ancestors[parent] ?? []),
      firstSlot + (hypothesis % width),
    ]);

    const mask = new Float32Array(sources * width * slots).fill(MASKED);
    for (const [hypothesis, seen] of this.ancestors.entries()) {
      for (const slot of seen) mask[rows[hypothesis]! * slots + slot] = 0;
    }
    const distances = this.positions.map((key) => key - position);
    return {
      bySource: runtime.longs([sources, width, -1]),
      eachQuery: runtime.floats(new Float32Array(width), [width, 1]),
      ancestors: runtime.floats(mask, [sources, 1, width, slots]),
      distances: runtime.floats(distances, [1, slots]),
    };
  }

  private forbidden({ allowed }: DecodingStep, rows: readonly number[], height: number): Tensor {
    const { runtime, network } = this.decoder;
    if (!allowed?.some(Boolean)) return runtime.floats([0]);
    const { vocabulary } = network;
    const scores = new Float32Array(height * vocabulary);
    for (const [hypothesis, tokens] of allowed.entries()) {
      if (!tokens) continue;
      const start = rows[hypothesis]! * vocabulary;
      scores.fill(MASKED, start, start + vocabulary);
      for (const token of tokens) scores[start + token] = 0;
    }
    return runtime.floats(scores, [height, vocabulary]);
  }
}
