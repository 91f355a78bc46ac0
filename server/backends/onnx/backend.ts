import type { Backend, Decoder, Learner, LearnerOptions, Predictor, Weights } from '../backend';
import type { EncoderDecoder, Network } from '../ops';
import { requireAdapter } from './adapter';
import { OnnxDecoder } from './decoder';
import { DeviceState } from './device-state';
import { HostState } from './host-state';
import { OnnxLearner } from './learner';
import { OnnxPredictor } from './predictor';
import { run, Runtime, type RuntimeOptions } from './runtime';

/** The speed test: a chain of products of square matrices, long enough to hide a GPU's latency. */
const PROBE = { size: 768, products: 6, runs: 3, patienceSeconds: 0.5 };

export class OnnxBackend implements Backend {
  readonly device: string;

  private constructor(private readonly runtime: Runtime) {
    this.device = runtime.options.provider;
  }

  /** Fails, with the cause alone as its message, where the device is not there. */
  static async open(options: RuntimeOptions): Promise<OnnxBackend> {
    if (options.provider === 'webgpu') await requireAdapter();
    return new OnnxBackend(await Runtime.load(options));
  }

  async learner(network: Network, weights: Weights, options: LearnerOptions): Promise<Learner> {
    const State = this.device === 'cpu' ? HostState : DeviceState;
    const state = await State.create(this.runtime, network.shapes);
    const learner = new OnnxLearner(this.runtime, network, state, options);
    await learner.write('weight', weights);
    return learner;
  }

  decoder(network: EncoderDecoder, weights: Weights): Promise<Decoder> {
    return OnnxDecoder.create(this.runtime, network, weights);
  }

  predictor(network: Network, weights: Weights): Promise<Predictor> {
    return OnnxPredictor.create(this.runtime, network, weights);
  }

  async speed(): Promise<number> {
    const { size, products, runs, patienceSeconds } = PROBE;
    const graph = this.runtime.graph();
    let product = graph.input('x');
    for (let done = 0; done < products; done++) product = graph.gemm('abt', product, 'x');
    const outputs = [graph.reduce('Sum', product, 1)];
    const session = await this.runtime.session(graph, { outputs });
    const x = this.runtime.floats(new Float32Array(size ** 2).fill(1 / size), [size, size]);

    // The first run also compiles, so it cannot show that a device is too slow to try again.
    const seconds: number[] = [];
    while (seconds.length < runs && (seconds[1] ?? 0) < patienceSeconds) {
      const start = performance.now();
      await run(session, { x });
      seconds.push((performance.now() - start) / 1000);
    }
    await this.runtime.release(session);
    return (2 * products * size ** 3) / Math.min(...seconds);
  }
}
