// Linear layers in 8 bits. Each token and each output has a scale of its own, so one token's
// outliers cost the others nothing, and a row's result owes nothing to the rest of its batch.
import type { Weights } from '../../backend';
import { allShapes, type Network, sizeOf } from '../../ops';
import { suitsArena } from '../graph/arena';
import type { Graph } from '../graph/graph';
import { type Attend, GraphOps, type Workspace } from '../graph/graph-ops';
import { run, type Runtime, type Session } from '../graph/runtime';
import type { Value } from '../graph/tape';

/** Half the range for weights: a CPU without VNNI adds pairs of products in 16 bits. */
const WEIGHT_LEVELS = 63;
const TOKEN_LEVELS = 127;
const TOKEN_ZERO = 128;

/** Rounds each row to `levels` steps on either side of `zero`, and gives its largest magnitude. */
function rounded(graph: Graph, x: string, levels: number, zero: string): [string, string] {
  const largest = graph.reduce('Max', graph.op('Abs', [x]), 1);
  const reach = graph.add(largest, graph.scalar(1e-30));
  const unit = graph.op('Div', [x, reach]);
  return [graph.op('QuantizeLinear', [unit, graph.scalar(1 / levels), zero]), reach];
}

/** The input of T5's head has channels 80 times the usual size, and its errors reach the scores whole. */
function isRounded(
  { vocabulary, roundsHead = false }: Network,
  [rows]: readonly number[],
): boolean {
  return roundsHead || rows !== vocabulary;
}

interface Quantised {
  /** [inputs, outputs] */
  matrix: Int8Array;
  /** What one step of a weight times one step of a unit token is worth, for each output. */
  scales: Float32Array;
}

/** Rounds weights as a session asks for them, one at a time. */
export class Quantiser {
  private constructor(
    private readonly runtime: Runtime,
    private readonly session: Session,
    private readonly weights: Weights,
  ) {}

  static async open(runtime: Runtime, network: Network, weights: Weights): Promise<Quantiser> {
    const graph = runtime.graph();
    const zero = graph.constant(Int8Array.of(0), []);
    const [steps, reach] = rounded(graph, graph.input('weight'), WEIGHT_LEVELS, zero);
    const outputs = [
      graph.op('Transpose', [steps]),
      graph.multiply(reach, graph.scalar(1 / (WEIGHT_LEVELS * TOKEN_LEVELS))),
    ];
    const layers = [...allShapes(network).values()].filter((shape) => isRounded(network, shape));
    const arena = suitsArena(runtime, 4 * Math.max(...layers.map(sizeOf)));
    return new Quantiser(runtime, await runtime.session(graph, { outputs, arena }), weights);
  }

  async read(name: string, shape: readonly number[]): Promise<Quantised> {
    const weight = this.runtime.floats(await this.weights.read(name), shape);
    const results = await run(this.session, { weight });
    const [matrix, scales] = this.session.outputNames.map((output) => results[output]!.data);
    return { matrix: matrix as Int8Array, scales: scales as Float32Array };
  }

  close(): Promise<void> {
    return this.runtime.release(this.session);
  }
}

export class Int8Ops extends GraphOps {
  /** Queries, keys and values all read one tensor, which is rounded once. */
  private readonly tokens = new Map<string, [steps: string, reach: string]>();
  private readonly zero = this.graph.constant(Uint8Array.of(TOKEN_ZERO), []);

  constructor(
    workspace: Workspace,
    attention: Attend,
    private readonly quantiser: Quantiser,
    private readonly network: Network,
  ) {
    super(workspace, attention);
  }

  override linear(x: Value, weight: string, bias?: string): Value {
    const { graph, workspace, tokens, zero } = this;
    const shape = workspace.shapes.get(weight) as [outputs: number, inputs: number];
    if (!isRounded(this.network, shape)) return super.linear(x, weight, bias);

    let reading: Promise<Quantised> | undefined;
    const part = (key: keyof Quantised) => async () =>
      (await (reading ??= this.quantiser.read(weight, shape)))[key];
    const matrix = graph.external(`${weight}.int8`, 'int8', shape.toReversed(), part('matrix'));
    const scales = graph.external(`${weight}.scales`, 'float32', [shape[0]], part('scales'));

    if (!tokens.has(x.name)) tokens.set(x.name, rounded(graph, x.name, TOKEN_LEVELS, zero));
    const [steps, reach] = tokens.get(x.name)!;
    const inputs = [steps, matrix, reach, scales, zero];
    const product = graph.op('com.microsoft.MatMulIntegerToFloat', inputs);
    // The node's own bias would be scaled with the token.
    const name = bias ? graph.add(product, workspace.weight(bias)) : product;
    return { name, stream: x.stream, width: shape[0] };
  }
}
