// What `auto` does on a machine whose GPU is worth using.
import type {
  Backend,
  Decoder,
  Learner,
  LearnerOptions,
  Predictor,
  Searcher,
  SearchSize,
  Weights,
} from './backend';
import { costOf } from './cost';
import type { EncoderDecoder, Network } from './ops';

/** A decoding step takes a GPU's host this long however small it is: 300 nodes at 47 µs. */
const GPU_STEP_SECONDS = 0.014;
/** Most questions end by then. */
const USUAL_STEPS = 16;

type Side = 'gpu' | 'cpu';

/** Each side's backend, and its floating-point operations a second. */
export type Rivals = Record<Side, { backend: Backend; speed: number }>;

/** The GPU does everything but the searches that are too small to repay its steps. */
export class AutoBackend implements Backend {
  private readonly gpu: Backend;

  constructor(private readonly rivals: Rivals) {
    this.gpu = rivals.gpu.backend;
  }

  get device(): string {
    return this.gpu.device;
  }

  get microBatchBytes(): number {
    return this.gpu.microBatchBytes;
  }

  learner(network: Network, weights: Weights, options: LearnerOptions): Promise<Learner> {
    return this.gpu.learner(network, weights, options);
  }

  decoder(network: EncoderDecoder, weights: Weights): Promise<Decoder> {
    return Promise.resolve(new AutoDecoder(this.rivals, network, weights));
  }

  predictor(network: Network, weights: Weights): Promise<Predictor> {
    return this.gpu.predictor(network, weights);
  }

  speed(): Promise<number> {
    return this.gpu.speed();
  }
}

/** Loads the model on a side when a search first goes there. */
class AutoDecoder implements Decoder {
  private readonly loaded = new Map<Side, Promise<Decoder>>();

  constructor(
    private readonly rivals: Rivals,
    readonly network: EncoderDecoder,
    private readonly weights: Weights,
  ) {}

  async searcher(search: SearchSize): Promise<Searcher> {
    // A small search saves less on the CPU than it takes to load the model a second time.
    const onlyGpu = this.loaded.has('gpu') && !this.loaded.has('cpu');
    return (await this.on(onlyGpu ? 'gpu' : this.sooner(search))).searcher(search);
  }

  async dispose(): Promise<void> {
    for (const decoder of this.loaded.values()) await (await decoder).dispose();
    this.loaded.clear();
  }

  private sooner({ lengths, beams, maxTokens }: SearchSize): Side {
    const { gpu, cpu } = this.rivals;
    const steps = Math.min(maxTokens, USUAL_STEPS);
    const source = lengths.reduce((sum, length) => sum + length, 0) / lengths.length;
    const work =
      lengths.length * costOf(this.network, { source, target: beams * steps }).operations;
    // The encoder's run is one more.
    return work / gpu.speed + (1 + steps) * GPU_STEP_SECONDS < work / cpu.speed ? 'gpu' : 'cpu';
  }

  private on(side: Side): Promise<Decoder> {
    if (!this.loaded.has(side)) {
      const loading = this.rivals[side].backend.decoder(this.network, this.weights);
      this.loaded.set(side, loading);
      loading.catch(() => this.loaded.delete(side));
    }
    return this.loaded.get(side)!;
  }
}
