import { requireMemoryToRun } from '../../../system/capacity';
import type { Weights } from '../../backend';
import { freeDeadTensors } from '../../garbage';
import { allShapes, type Network, numbersIn, type Ops } from '../../ops';
import type { Graph } from '../graph/graph';
import { type Attend, GraphOps, type Workspace } from '../graph/graph-ops';
import type { Runtime } from '../graph/runtime';
import { Tape, type Value } from '../graph/tape';
import { FusedOps } from './fused';
import { Int8Ops, Quantiser } from './int8';

/**
 * Gives the operations of a graph that only runs forward, with the weights as its constants. A
 * `thin` graph has few tokens at a time.
 */
export type FixedOps = (
  graph: Graph,
  attention: (workspace: Workspace) => Attend,
  shape?: { thin: boolean },
) => Ops<Value>;

/** Lends `build` a model's weights, quantised if the runtime says so, until its sessions are open. */
export async function withFixedWeights<T>(
  runtime: Runtime,
  network: Network,
  weights: Weights,
  build: (opsOf: FixedOps) => Promise<T>,
): Promise<T> {
  const shapes = allShapes(network);
  const { provider, quantised } = runtime.options;
  if (provider === 'cpu') requireMemoryToRun(numbersIn(shapes) * (quantised ? 1 : 4));
  const quantiser = quantised ? await Quantiser.open(runtime, network, weights) : undefined;
  try {
    return await build((graph, attention, shape) => {
      const weight = (name: string): string =>
        graph.external(name, 'float32', shapes.get(name)!, () => weights.read(name));
      const workspace = { graph, tape: new Tape(graph), shapes, weight };
      const attend = attention(workspace);
      if (quantiser) return new Int8Ops(workspace, attend, quantiser, network);
      return shape?.thin && provider === 'webgpu'
        ? new FusedOps(workspace, attend, weights)
        : new GraphOps(workspace, attend);
    });
  } finally {
    await quantiser?.close();
    freeDeadTensors(shapes);
  }
}
