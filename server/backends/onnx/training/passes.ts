import type { Random } from '../../../system/random';
import { largestTensor } from '../../batching';
import { allShapes, type Network, type Pair, targetLosses } from '../../ops';
import type { Passes } from '../../slot-learner';
import { suitsArena, tensorLimit } from '../graph/arena';
import { DropoutMasks } from '../graph/dropout';
import type { Graph } from '../graph/graph';
import { GraphOps, type Workspace } from '../graph/graph-ops';
import { packedAttention } from '../graph/packed-attention';
import { pairFeeds } from '../graph/packing';
import { run, type Runtime, type Session } from '../graph/runtime';
import { Tape } from '../graph/tape';
import type { GradientPass, TrainingState } from './state';

export class OnnxPasses implements Passes {
  /** A session keeps the memory of its largest run, so only one at a time is alive. */
  private current?: { arena: boolean } & (
    { kind: 'losses'; session: Session } | ({ kind: 'dropout on' | 'dropout off' } & GradientPass)
  );

  constructor(
    private readonly runtime: Runtime,
    private readonly network: Network,
    private readonly state: TrainingState,
    private readonly longest: number,
  ) {}

  get tensorBytes(): number {
    return tensorLimit(this.runtime);
  }

  async forward(batch: readonly Pair[]): Promise<Float32Array> {
    const arena = suitsArena(this.runtime, largestTensor(this.network, batch));
    if (this.current?.kind !== 'losses' || (this.current.arena && !arena)) {
      await this.dispose();
      const { graph, losses } = this.build(false);
      const session = await this.runtime.session(graph, { outputs: [losses], arena });
      this.current = { kind: 'losses', arena, session };
    }
    const feeds = { ...pairFeeds(this.runtime, this.network, batch), ...this.state.weights() };
    return Object.values(await run(this.current.session, feeds))[0]!.data as Float32Array;
  }

  async backward(batch: readonly Pair[], dropout?: Random): Promise<Float32Array> {
    const kind = dropout ? 'dropout on' : 'dropout off';
    const arena = suitsArena(this.runtime, largestTensor(this.network, batch));
    if (this.current?.kind !== kind || (this.current.arena && !arena)) {
      await this.dispose();
      const { graph, tape, losses } = this.build(dropout !== undefined);
      const built = { graph, losses, ...tape.backward(losses) };
      this.current = { kind, arena, ...(await this.state.gradientPass(built, arena)) };
    }
    const feeds = pairFeeds(this.runtime, this.network, batch, dropout);
    return this.current.run(feeds, feeds.labels!.size);
  }

  async dispose(): Promise<void> {
    await this.runtime.release(this.current?.session);
    this.current = undefined;
  }

  private build(dropout: boolean): { graph: Graph; tape: Tape; losses: string } {
    const graph = this.runtime.graph();
    const { weight, gradient } = this.state.ports(graph);
    const workspace: Workspace = {
      graph,
      tape: new Tape(graph, this.network.frozen, gradient),
      shapes: allShapes(this.network),
      weight,
      masks: dropout ? new DropoutMasks(graph, this.longest) : undefined,
    };
    const losses = targetLosses(this.network, new GraphOps(workspace, packedAttention(workspace)));
    return { graph, tape: workspace.tape, losses: losses.name };
  }
}
