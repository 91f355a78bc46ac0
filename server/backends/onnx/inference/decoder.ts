import type {
  Continuations,
  Decoder,
  Decoding,
  DecodingStep,
  Searcher,
  SearchSize,
  Weights,
} from '../../backend';
import { byLength, largestTensor, mostLogits, scoresFit } from '../../batching';
import type { EncoderDecoder } from '../../ops';
import { GuardedSession, tensorLimit } from '../graph/arena';
import { groupsOf, keyMaskOf, rectangle, streamFeeds } from '../graph/packing';
import { MASKED } from '../graph/position-bias';
import type { Feeds, Runtime, Tensor } from '../graph/runtime';
import { buildDecoderGraphs, type DecoderGraphs, memoryInput } from './decoder-graphs';
import { withFixedWeights } from './fixed-weights';
import { openResidence, type Residence } from './residence';

/** A step's time is mostly spent reading the weights, until it has about this many hypotheses. */
const BATCH_HYPOTHESES = 64;
const BATCH_SOURCES = 32;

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
    const residence = await openResidence(runtime);
    // Every build gives its tensors the same names.
    let graphs!: DecoderGraphs;
    const open = (part: 'encoder' | 'stepper'): Promise<GuardedSession> =>
      GuardedSession.open(runtime, (arena) =>
        withFixedWeights(runtime, network, weights, (opsOf) => {
          const [encoderGraph, stepGraph] = [runtime.graph(), runtime.graph()];
          graphs = buildDecoderGraphs(network, opsOf, encoderGraph, stepGraph);
          const { memory, cache, tokens, logProbabilities } = graphs;
          const presents = cache.map(({ present }) => present);
          return part === 'encoder'
            ? residence.session(encoderGraph, [], memory, arena)
            : residence.session(stepGraph, [tokens, logProbabilities], presents, arena);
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
    const { network } = this;
    return (
      lengths.length * beams <= Math.min(BATCH_HYPOTHESES, mostLogits(network)) &&
      lengths.length <= BATCH_SOURCES &&
      scoresFit(network, lengths.length, Math.max(...lengths))
    );
  }

  async start(sources: readonly (readonly number[])[]): Promise<Decoding> {
    const { runtime, network, graphs } = this;
    const { heads } = network;
    const { real, count, length } = rectangle(sources, [...sources.keys()], heads);
    const feedsOf = (start: number, end: number): Feeds => {
      const part = sources.slice(start, end);
      const { places } = rectangle(part, [...part.keys()], heads, length);
      return {
        ...streamFeeds(runtime, heads, 'source', part, groupsOf(part, runtime.options.provider)),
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
    const feeds = {
      ...this.held,
      ...this.placing(step),
      'target.ids': runtime.indices(step.tokens),
      forbidden: this.forbidden(step),
      count: runtime.longs([step.count]),
    };
    const read = [graphs.tokens, graphs.logProbabilities];
    const session = await stepper.fitting(4 * step.tokens.length * network.vocabulary);
    const results = await residence.run(session, feeds, (output) =>
      read.includes(output)
        ? [step.tokens.length, step.count]
        : [this.sources.length, network.heads, this.positions.length, graphs.headSize],
    );
    for (const { past, present } of graphs.cache) {
      residence.free(this.held[past]!);
      this.held[past] = results[present]!;
    }
    const [tokens, logProbabilities] = read.map((output) => {
      const numbers = (results[output]!.data as Float32Array).slice();
      residence.free(results[output]!);
      return numbers;
    });
    return { tokens: [...tokens!], logProbabilities: logProbabilities! };
  }

  dispose(): void {
    for (const tensor of Object.values(this.held)) this.decoder.residence.free(tensor);
    this.held = {};
  }

  /** The last rows move into the places of finished ones, so that few rows move. */
  private async dropFinished(open: readonly number[]): Promise<void> {
    const { sources, held } = this;
    if (open.length === sources.length) return;
    const isOpen = (row: number): boolean => open.includes(sources[row]!);
    const beyond = [...sources.keys()].slice(open.length).filter(isOpen);
    const rows = open.map((_, row) => (isOpen(row) ? row : beyond.pop()!));
    for (const [name, tensor] of Object.entries(held)) {
      held[name] = await this.decoder.residence.keepRows(tensor, rows);
    }
    this.sources = rows.map((row) => sources[row]!);
  }

  /** Gives each hypothesis its place among its source's queries, and the next slot of that rank. */
  private placing({ sources, tokens, parents }: DecodingStep): Feeds {
    const { runtime, network } = this.decoder;
    const { heads } = network;
    const width = tokens.length / sources.length;
    const [firstSlot, position] = [this.positions.length, this.positions.at(-1)! + 1];
    const slots = this.positions.push(...new Array<number>(width).fill(position));
    this.ancestors = parents.map((parent, hypothesis) => [
      ...(this.ancestors[parent] ?? []),
      firstSlot + (hypothesis % width),
    ]);

    const mask = new Float32Array(tokens.length * slots).fill(MASKED);
    const bySource = new Int32Array(tokens.length * heads);
    const byHypothesis = new Int32Array(tokens.length * heads);
    for (const [hypothesis, seen] of this.ancestors.entries()) {
      const row = this.sources.indexOf(sources[Math.floor(hypothesis / width)]!);
      const rank = hypothesis % width;
      for (const slot of seen) mask[(row * width + rank) * slots + slot] = 0;
      for (let head = 0; head < heads; head++) {
        const [at, place] = [hypothesis * heads + head, (row * heads + head) * width + rank];
        bySource[place] = at;
        byHypothesis[at] = place;
      }
    }
    const distances = this.positions.map((key) => key - position);
    return {
      bySource: runtime.indices(bySource, [sources.length, heads, width]),
      byHypothesis: runtime.indices(byHypothesis),
      ancestors: runtime.floats(mask, [sources.length, 1, width, slots]),
      distances: runtime.floats(distances, [1, slots]),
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
