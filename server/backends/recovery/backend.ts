import { hostname } from 'node:os';
import { join } from 'node:path';
import type { Reporter } from '../../system/reporter';
import type { Backend, Decoder, Learner, LearnerOptions, Predictor, Weights } from '../backend';
import { allShapes, type EncoderDecoder, type Network, numbersIn, weightCount } from '../ops';
import { RecoveringLearner } from './learner';
import { Limit } from './limit';
import { recoveringSearcher } from './searcher';
import { Supervised, Supervisor } from './supervisor';

/** A GPU backend whose work survives a lack of memory, and with a `fallback`, any failure. */
export class RecoveringBackend implements Backend {
  private readonly supervisor: Supervisor;

  constructor(
    gpu: Backend,
    fallback: Backend | undefined,
    reporter: Reporter,
    /** Where the batch sizes that fitted are kept. Absent: nowhere. */
    private readonly limitsFolder?: string,
  ) {
    this.supervisor = new Supervisor(gpu, fallback, reporter);
  }

  get device(): string {
    return this.supervisor.current.device;
  }

  get microBatchBytes(): number {
    return this.supervisor.current.microBatchBytes;
  }

  async learner(network: Network, weights: Weights, options: LearnerOptions): Promise<Learner> {
    const most = options.microBatchBytes ?? this.microBatchBytes;
    const limit = await this.limit('training', network, most);
    return new RecoveringLearner(this.supervisor, network, weights, options, limit);
  }

  async decoder(network: EncoderDecoder, weights: Weights): Promise<Decoder> {
    const limit = await this.limit('decoding', network, Infinity);
    const open = (backend: Backend): Promise<Decoder> => backend.decoder(network, weights);
    const decoder = new Supervised(this.supervisor, { open, limit });
    await decoder.use(() => Promise.resolve());
    return {
      network,
      searcher: (search) => recoveringSearcher(decoder, limit, search),
      dispose: () => decoder.dispose(),
    };
  }

  async predictor(network: Network, weights: Weights): Promise<Predictor> {
    const open = (backend: Backend): Promise<Predictor> => backend.predictor(network, weights);
    const predictor = new Supervised(this.supervisor, { open });
    await predictor.use(() => Promise.resolve());
    return {
      predict: (pairs) => predictor.use((held) => held.predict(pairs)),
      dispose: () => predictor.dispose(),
    };
  }

  speed(): Promise<number> {
    return this.supervisor.current.speed();
  }

  /** The room for a batch is what the model leaves, and machines may share a home folder. */
  private limit(use: string, network: Network, most: number): Promise<Limit> {
    const model = [numbersIn(allShapes(network)), weightCount(network)];
    const name = [encodeURIComponent(hostname()), this.device, use, ...model].join('-');
    return Limit.open(most, this.limitsFolder && join(this.limitsFolder, name));
  }
}
