import type { Pair, Predictor, Weights } from '../../backend';
import { largestTensor, microBatches } from '../../batching';
import type { Network } from '../../ops';
import { GuardedSession, tensorLimit } from '../graph/arena';
import { logPartition } from '../graph/graph-ops';
import { packedAttention } from '../graph/packed-attention';
import { pairFeeds } from '../graph/packing';
import { run, type Runtime } from '../graph/runtime';
import { withFixedWeights } from './fixed-weights';

/** Counted as for training. No activation is kept here, so a run takes a small part of this. */
const BATCH_BYTES = 1e9;

export class OnnxPredictor implements Predictor {
  private constructor(
    private readonly runtime: Runtime,
    private readonly network: Network,
    private readonly session: GuardedSession,
  ) {}

  static async create(runtime: Runtime, network: Network, weights: Weights): Promise<Predictor> {
    const session = await GuardedSession.open(runtime, (arena) =>
      withFixedWeights(runtime, network, weights, (opsOf) => {
        const graph = runtime.graph();
        const { name: logits } = network.logits(opsOf(graph, packedAttention));
        const partition = logPartition(graph, logits, graph.op('Softmax', [logits]));
        const outputs = [graph.subtract(logits, partition)];
        return runtime.session(graph, { outputs, arena });
      }),
    );
    return new OnnxPredictor(runtime, network, session);
  }

  async predict(pairs: readonly Pair[]): Promise<Float32Array[]> {
    const { runtime, network } = this;
    const results = new Array<Float32Array>(pairs.length);
    for (const indices of microBatches(network, pairs, BATCH_BYTES, tensorLimit(runtime))) {
      const batch = indices.map((index) => pairs[index]!);
      const session = await this.session.fitting(largestTensor(network, batch));
      const [output] = Object.values(await run(session, pairFeeds(runtime, network, batch)));
      let at = 0;
      for (const index of indices) {
        const length = pairs[index]!.targetIds.length * network.vocabulary;
        results[index] = (output!.data as Float32Array).subarray(at, (at += length));
      }
    }
    return results;
  }

  dispose(): Promise<void> {
    return this.session.release();
  }
}
