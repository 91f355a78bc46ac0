import type { Random } from '../../random';
import { adamStep } from '../adamw';
import type {
  Learner,
  LearnerOptions,
  Pair,
  Slot,
  Update,
  UpdateResult,
  Weights,
} from '../backend';
import { MICRO_BATCH_BYTES, microBatches } from '../batching';
import { collectGarbage } from '../garbage';
import { type Network, targetLosses } from '../ops';
import { DropoutMasks } from './dropout';
import type { Graph } from './graph';
import { GraphOps, type Workspace } from './graph-ops';
import { packedAttention } from './packed-attention';
import { pairFeeds } from './packing';
import { run, type Runtime, type Session } from './runtime';
import type { GradientPass, TrainingState } from './state';
import { Tape } from './tape';

export class OnnxLearner implements Learner {
  private steps = 0;
  /** A session keeps the memory of its largest run, so only one at a time is alive. */
  private current?:
    { kind: 'losses'; session: Session } | ({ kind: 'dropout on' | 'dropout off' } & GradientPass);

  constructor(
    private readonly runtime: Runtime,
    private readonly network: Network,
    private readonly state: TrainingState,
    private readonly options: LearnerOptions,
  ) {}

  async losses(pairs: readonly Pair[]): Promise<Float32Array[]> {
    if (this.current?.kind !== 'losses') {
      await this.release();
      const { graph, losses } = this.forward(false);
      const session = await this.runtime.session(graph, { outputs: [losses] });
      this.current = { kind: 'losses', session };
    }
    const results = new Array<Float32Array>(pairs.length);
    for (const indices of this.microBatches(pairs)) {
      const batch = indices.map((index) => pairs[index]!);
      const feeds = { ...pairFeeds(this.runtime, this.network, batch), ...this.state.weights() };
      const losses = Object.values(await run(this.current.session, feeds))[0]!.data as Float32Array;
      let at = 0;
      for (const index of indices) {
        results[index] = losses.subarray(at, (at += pairs[index]!.targetIds.length));
      }
    }
    return results;
  }

  async accumulate(pairs: readonly Pair[], dropout?: Random): Promise<number> {
    const kind = dropout ? 'dropout on' : 'dropout off';
    if (this.current?.kind !== kind) {
      await this.release();
      const { graph, tape, losses } = this.forward(dropout !== undefined);
      const gradients = tape.backward(losses);
      this.current = { kind, ...(await this.state.gradientPass({ graph, losses, gradients })) };
    }
    let total = 0;
    for (const indices of this.microBatches(pairs)) {
      const batch = indices.map((index) => pairs[index]!);
      const feeds = pairFeeds(this.runtime, this.network, batch, dropout);
      const losses = await this.current.run(feeds, feeds.labels!.size);
      total += losses.reduce((sum, loss) => sum + loss, 0);
    }
    return total;
  }

  async update(update: Update): Promise<UpdateResult> {
    // The stored gradient is still unscaled, so the penalty's 2λF(θ − θ*) joins it in those units.
    const { gradientScale, penaltyWeight } = update;
    const { squares, drift } = await this.state.penalise((2 * penaltyWeight) / gradientScale);
    const norm = gradientScale * Math.sqrt(squares);
    if (Number.isFinite(norm)) await this.state.adamw(adamStep(update, ++this.steps, norm));
    return { norm, penalty: penaltyWeight * drift };
  }

  addToFisher(factor: number): Promise<void> {
    return this.state.addToFisher(factor);
  }

  read(slot: Slot): Weights {
    return { read: (name) => this.state.read(slot, name) };
  }

  async write(slot: Slot, weights: Weights): Promise<void> {
    for (const name of this.network.shapes.keys()) {
      await this.state.write(slot, name, await weights.read(name));
    }
    collectGarbage();
  }

  async dispose(): Promise<void> {
    await this.release();
    await this.state.dispose();
    collectGarbage();
  }

  private forward(dropout: boolean): { graph: Graph; tape: Tape; losses: string } {
    const graph = this.runtime.graph();
    const workspace: Workspace = {
      graph,
      tape: new Tape(graph),
      shapes: this.network.shapes,
      weight: (name) => graph.input(name),
      masks: dropout ? new DropoutMasks(graph, this.options.longest) : undefined,
    };
    const losses = targetLosses(this.network, new GraphOps(workspace, packedAttention(workspace)));
    return { graph, tape: workspace.tape, losses: losses.name };
  }

  private microBatches(pairs: readonly Pair[]): number[][] {
    return microBatches(this.network, pairs, this.options.microBatchBytes ?? MICRO_BATCH_BYTES);
  }

  private async release(): Promise<void> {
    await this.runtime.release(this.current?.session);
    this.current = undefined;
  }
}
