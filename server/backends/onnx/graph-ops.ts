import type { Activation, Attention, Ops, Shapes, Stream } from '../ops';
import type { DropoutMasks } from './dropout';
import type { Graph } from './graph';
import { ELEMENT_TYPES } from './protobuf';
import type { Tape, Value } from './tape';

/** What the operations of one graph share. */
export interface Workspace {
  graph: Graph;
  tape: Tape;
  shapes: Shapes;
  /** A weight's tensor: an input where it is trained, a constant where it is not. */
  weight: (name: string) => string;
  /** Absent outside training. */
  masks?: DropoutMasks;
}

export type Attend = (queries: Value, keys: Value, values: Value, attention: Attention) => Value;

/** tanh GELU is x · σ(k₁x + k₃x³). */
const GELU_K1 = 2 * Math.sqrt(2 / Math.PI);
const GELU_K3 = 0.044715 * GELU_K1;

/** `Ops` as ONNX nodes: each operation's forward rule, and beside it its backward rule. */
export class GraphOps implements Ops<Value> {
  private readonly graph: Graph;
  private readonly tape: Tape;
  /** For each embedding table, the gradient of the rows that the batch uses. */
  private readonly usedRows = new Map<string, string>();

  constructor(
    private readonly workspace: Workspace,
    readonly attention: Attend,
  ) {
    ({ graph: this.graph, tape: this.tape } = workspace);
    this.tape.afterwards(() => this.scatterEmbeddings());
  }

  embed(stream: Stream, table: string): Value {
    const { graph, tape, workspace, usedRows } = this;
    const ids = graph.input(`${stream}.ids`, 'int32');
    const name = graph.gather(workspace.weight(table), ids);
    tape.record(name, (dy) => {
      // Repeated tokens are summed by a product, as ScatterND's threads would race on them.
      const matches = graph.op('Equal', [graph.input('used.ids', 'int32'), ids]); // [used, tokens]
      const oneHot = graph.op('Cast', [matches], { to: ELEMENT_TYPES.float32 });
      usedRows.set(table, graph.gemm('ab', oneHot, dy, usedRows.get(table)));
    });
    return { name, stream, width: workspace.shapes.get(table)![1]! };
  }

  private scatterEmbeddings(): void {
    const { graph, tape } = this;
    for (const [table, rows] of this.usedRows) {
      const places = graph.input('used.rows', 'int64');
      tape.passToWeight(table, (sum) =>
        graph.op('ScatterND', [sum, places, rows], { reduction: 'add' }),
      );
    }
  }

  rmsNorm(x: Value, weight: string, epsilon: number): Value {
    const { graph, tape } = this;
    const gain = this.workspace.weight(weight);
    const attributes = { axis: -1, epsilon: { real: epsilon } };
    const name = graph.op('SimplifiedLayerNormalization', [x.name, gain], attributes);
    tape.record(name, (dy) => {
      // The node's second output would give this on the CPU, but on WebGPU it is the mean.
      const mean = graph.multiply(graph.reduce('SumSquare', x.name, 1), graph.scalar(1 / x.width));
      const rms = graph.op('Sqrt', [graph.add(mean, graph.scalar(epsilon))]);
      const inverseRms = graph.op('Reciprocal', [rms]);
      // With n = x / rms:  dgain = Σ dy·n,  dx = (dy·gain − n · mean(dy·gain·n)) / rms
      const normed = graph.multiply(x.name, inverseRms);
      const product = graph.multiply(dy, normed);
      tape.passToWeight(weight, (sum) =>
        graph.add(sum, graph.reshape(graph.reduce('Sum', product, 0), -1)),
      );
      const share = graph.reshape(graph.multiply(gain, graph.scalar(1 / x.width)), 1, -1);
      const along = graph.multiply(normed, graph.gemm('abt', product, share));
      tape.pass(
        x.name,
        graph.multiply(graph.subtract(graph.multiply(dy, gain), along), inverseRms),
      );
    });
    return { ...x, name };
  }

  linear(x: Value, weight: string): Value {
    const { graph, tape, workspace } = this;
    const matrix = workspace.weight(weight);
    const name = graph.gemm('abt', x.name, matrix);
    tape.record(name, (dy) => {
      tape.passToWeight(weight, (sum) => graph.gemm('atb', dy, x.name, sum));
      tape.pass(x.name, (sum) => graph.gemm('ab', dy, matrix, sum));
    });
    return { name, stream: x.stream, width: workspace.shapes.get(weight)![0]! };
  }

  activate(x: Value, activation: Activation): Value {
    const { graph, tape } = this;
    const relu = activation === 'relu';
    const name = graph.op(relu ? 'Relu' : 'com.microsoft.FastGelu', [x.name]);
    tape.record(name, (dy) => {
      const slope = relu ? this.reluSlope(name) : this.geluSlope(x.name, name);
      tape.pass(x.name, graph.multiply(dy, slope));
    });
    return { ...x, name };
  }

  /** A ramp so steep that it is a step. Sign would do, but WebGPU hands that to the CPU. */
  private reluSlope(y: string): string {
    return this.graph.op('HardSigmoid', [y], { alpha: { real: 1e30 }, beta: { real: 0 } });
  }

  /** With s = σ(k₁x + k₃x³):  dy/dx = s + y · (1 − s) · (k₁ + 3k₃x²) */
  private geluSlope(x: string, y: string): string {
    const { graph } = this;
    const square = graph.multiply(x, x);
    const quadratic = (k: number): string =>
      graph.add(graph.multiply(square, graph.scalar(k)), graph.scalar(GELU_K1));
    const s = graph.op('Sigmoid', [graph.multiply(x, quadratic(GELU_K3))]);
    const tail = graph.multiply(y, graph.subtract(graph.scalar(1), s));
    return graph.add(s, graph.multiply(tail, quadratic(3 * GELU_K3)));
  }

  dropout(x: Value, rate: number): Value {
    const { graph, tape } = this;
    const { masks } = this.workspace;
    if (!masks || rate === 0) return x;
    const mask = masks.site(rate, graph.input(`${x.stream}.draws`, 'int32'), x.width);
    const name = graph.multiply(x.name, mask());
    tape.record(name, (dy) => tape.pass(x.name, graph.multiply(dy, mask())));
    return { ...x, name };
  }

  add(a: Value, b: Value): Value {
    const name = this.graph.add(a.name, b.name);
    this.tape.record(name, (dy) => [a, b].forEach((term) => this.tape.pass(term.name, dy)));
    return { ...a, name };
  }

  multiply(a: Value, b: Value): Value {
    const { graph, tape } = this;
    const name = graph.multiply(a.name, b.name);
    tape.record(name, (dy) => {
      tape.pass(a.name, graph.multiply(dy, b.name));
      tape.pass(b.name, graph.multiply(dy, a.name));
    });
    return { ...a, name };
  }

  scale(x: Value, factor: number): Value {
    const { graph, tape } = this;
    const name = graph.multiply(x.name, graph.scalar(factor));
    tape.record(name, (dy) => tape.pass(x.name, graph.multiply(dy, graph.scalar(factor))));
    return { ...x, name };
  }

  crossEntropy(logits: Value): Value {
    const { graph, tape } = this;
    const labels = graph.input('labels', 'int32'); // [tokens, 1]
    const atLabels = (x: string): string => graph.op('GatherElements', [x, labels], { axis: 1 });
    const probabilities = graph.op('Softmax', [logits.name]);
    const name = graph.subtract(
      logPartition(graph, logits.name, probabilities),
      atLabels(logits.name),
    );
    // The losses end the graph, so their own gradient is 1.
    tape.record(name, () => {
      const lessOne = graph.subtract(atLabels(probabilities), graph.scalar(1));
      tape.pass(
        logits.name,
        graph.op('ScatterElements', [probabilities, labels, lessOne], { axis: 1 }),
      );
    });
    return { name, stream: logits.stream, width: 1 };
  }
}

/** log Σ exp of each row, read off its likeliest entry, whose probability cannot underflow. */
export function logPartition(graph: Graph, logits: string, probabilities: string): string {
  const likeliest = graph.reduce('Max', probabilities, 1);
  return graph.subtract(graph.reduce('Max', logits, 1), graph.op('Log', [likeliest]));
}
