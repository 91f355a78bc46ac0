import type { Backend, Decoder, Learner, LearnerOptions, Predictor, Weights } from '../backend';
import { gpuMicroBatchBytes, MICRO_BATCH_BYTES } from '../batching';
import type { EncoderDecoder, Network } from '../ops';
import { SlotLearner } from '../slot-learner';
import { PROBE_PRODUCTS, probeSpeed } from '../speed';
import { requireGpu } from './gpu-probe';
import { run, Runtime, type RuntimeOptions } from './graph/runtime';
import { OnnxDecoder } from './inference/decoder';
import { OnnxPredictor } from './inference/predictor';
import { DeviceState } from './training/device-state';
import { HostState } from './training/host-state';
import { OnnxPasses } from './training/passes';

export class OnnxBackend implements Backend {
  readonly device: string;
  readonly microBatchBytes: number;

  private constructor(private readonly runtime: Runtime) {
    this.device = runtime.options.provider;
    this.microBatchBytes = this.device === 'cpu' ? MICRO_BATCH_BYTES : gpuMicroBatchBytes();
  }

  /** Fails, with the cause alone as its message, where WebGPU is not there. */
  static async open(options: RuntimeOptions): Promise<OnnxBackend> {
    // A runtime that cannot load must say so first, or the graphics driver would get the blame.
    const runtime = await Runtime.load(options);
    if (options.provider === 'webgpu') await requireGpu();
    return new OnnxBackend(runtime);
  }

  async learner(network: Network, weights: Weights, options: LearnerOptions): Promise<Learner> {
    const State = this.device === 'cpu' ? HostState : DeviceState;
    const state = await State.create(this.runtime, network);
    const passes = new OnnxPasses(this.runtime, network, state, options.longest);
    const { microBatchBytes = this.microBatchBytes } = options;
    return new SlotLearner(network, state, passes, { ...options, microBatchBytes }).filled(weights);
  }

  decoder(network: EncoderDecoder, weights: Weights): Promise<Decoder> {
    return OnnxDecoder.create(this.runtime, network, weights);
  }

  predictor(network: Network, weights: Weights): Promise<Predictor> {
    return OnnxPredictor.create(this.runtime, network, weights);
  }

  async speed(): Promise<number> {
    const graph = this.runtime.graph();
    let product = graph.input('x');
    for (let done = 0; done < PROBE_PRODUCTS; done++) product = graph.gemm('abt', product, 'x');
    const outputs = [graph.reduce('Sum', product, 1)];
    const session = await this.runtime.session(graph, { outputs, arena: true });
    const speed = await probeSpeed((size) => {
      const x = this.runtime.floats(new Float32Array(size ** 2).fill(1 / size), [size, size]);
      return () => run(session, { x });
    });
    await this.runtime.release(session);
    return speed;
  }
}
