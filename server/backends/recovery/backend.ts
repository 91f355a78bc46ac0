import type { Reporter } from '../../system/reporter';
import type {
  Backend,
  Decoder,
  Decoding,
  DecodingStep,
  Learner,
  LearnerOptions,
  Predictor,
  Weights,
} from '../backend';
import type { EncoderDecoder, Network } from '../ops';
import { RecoveringLearner } from './learner';
import { Supervised, Supervisor } from './supervisor';

/** A GPU backend whose work survives a lack of memory, and with a `fallback`, any failure. */
export class RecoveringBackend implements Backend {
  private readonly supervisor: Supervisor;

  constructor(gpu: Backend, fallback: Backend | undefined, reporter: Reporter) {
    this.supervisor = new Supervisor(gpu, fallback, reporter);
  }

  get device(): string {
    return this.supervisor.current.device;
  }

  learner(network: Network, weights: Weights, options: LearnerOptions): Promise<Learner> {
    return Promise.resolve(new RecoveringLearner(this.supervisor, network, weights, options));
  }

  async decoder(network: EncoderDecoder, weights: Weights): Promise<Decoder> {
    const open = (backend: Backend): Promise<Decoder> => backend.decoder(network, weights);
    const decoder = new Supervised(this.supervisor, { open });
    await decoder.use(() => Promise.resolve());
    return {
      network,
      start: (sources) => Promise.resolve(recoveringDecoding(decoder, sources)),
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
}

/** On a new decoder, the steps so far are taken again to rebuild the cache. */
function recoveringDecoding(
  supervised: Supervised<Decoder>,
  sources: readonly (readonly number[])[],
): Decoding {
  const taken: DecodingStep[] = [];
  let current: { decoder: Decoder; decoding: Decoding } | undefined;
  return {
    step: (step) =>
      supervised.use(async (decoder) => {
        if (current?.decoder !== decoder) {
          current = { decoder, decoding: await decoder.start(sources) };
          for (const earlier of taken) await current.decoding.step(earlier);
        }
        const next = await current.decoding.step(step);
        taken.push(step);
        return next;
      }),
    dispose: () => current?.decoding.dispose(),
  };
}
