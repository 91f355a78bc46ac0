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
/** A reader's rows are few and of like length, so more groups would mostly run empty. */
const GROUP_COUNT = 1;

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
        const ops = opsOf(graph, (workspace) => packedAttention(workspace, GROUP_COUNT));
        const { name: logits } = network.logits(ops);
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
      const feeds = pairFeeds(runtime, network, batch, undefined, GROUP_COUNT);
      const [output] = Object.values(await run(session, feeds));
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
