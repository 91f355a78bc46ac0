import type { Activation, Attention, LowRankLayer, Ops, Place, Shapes, Stream } from '../../ops';
import { ACTIVATIONS } from './activations';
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

/** `Ops` as ONNX nodes: each operation's forward rule, and beside it its backward rule. */
export class GraphOps implements Ops<Value> {
  protected readonly graph: Graph;
  private readonly tape: Tape;
  /** For each embedding table, the gradient of the rows that the batch uses. */
  private readonly usedRows = new Map<string, string>();

  constructor(
    protected readonly workspace: Workspace,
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
      const oneHot = this.oneHot(graph.input('used.ids', 'int32'), ids);
      usedRows.set(table, graph.gemm('ab', oneHot, dy, usedRows.get(table)));
    });
    return tape.declared({ name, stream, width: workspace.shapes.get(table)![1]! });
  }

  embedPlace(place: Place, table: string): Value {
    const { graph, tape, workspace } = this;
    const [rows, width] = workspace.shapes.get(table) as [number, number];
    const ids = graph.input(`${place}.ids`, 'int32');
    const name = graph.gather(workspace.weight(table), ids);
    tape.record(name, (dy) => {
      const oneHot = this.oneHot(
        graph.constant(Int32Array.from(Array(rows).keys()), [rows, 1]),
        ids,
      );
      tape.passToWeight(table, (sum) => graph.gemm('ab', oneHot, dy, sum));
    });
    return tape.declared({ name, stream: 'source', width });
  }

  /** [rows, tokens]: 1 where a token's id is the row's. */
  private oneHot(rows: string, ids: string): string {
    return this.graph.op('Cast', [this.graph.op('Equal', [rows, ids])], {
      to: ELEMENT_TYPES.float32,
    });
  }

  private zerosLike(x: string): string {
    return this.graph.multiply(x, this.graph.scalar(0));
  }

  private scatterEmbeddings(): void {
    const { graph, tape } = this;
    for (const [table, rows] of this.usedRows) {
      const places = graph.input('used.rows', 'int64');
      tape.passToWeight(table, (sum = this.zerosLike(this.workspace.weight(table))) =>
        graph.op('ScatterND', [sum, places, rows], { reduction: 'add' }),
      );
    }
  }

  select(x: Value): Value {
    const { graph, tape } = this;
    const name = graph.gather(x.name, graph.input('selected.ids', 'int32'));
    tape.record(name, (dy) => {
      const places = graph.input('selected.rows', 'int64');
      tape.pass(x.name, (sum = this.zerosLike(x.name)) =>
        graph.op('ScatterND', [sum, places, dy], { reduction: 'add' }),
      );
    });
    return tape.declared({ ...x, name, stream: 'target' });
  }

  rmsNorm(x: Value, weight: string, epsilon: number): Value {
    const { graph, tape, workspace } = this;
    const attributes = { axis: -1, epsilon: { real: epsilon } };
    const inputs = [x.name, workspace.weight(weight)];
    const name = graph.op('SimplifiedLayerNormalization', inputs, attributes);
    tape.record(name, (dy) => tape.pass(x.name, this.throughRmsNorm(dy, x, weight, epsilon)));
    return tape.declared({ ...x, name });
  }

  layerNorm(x: Value, weight: string, bias: string, epsilon: number): Value {
    const { graph, tape, workspace } = this;
    const inputs = [x.name, workspace.weight(weight), workspace.weight(bias)];
    const name = graph.op('LayerNormalization', inputs, { axis: -1, epsilon: { real: epsilon } });
    // This is an RMS norm after centring, and centring is its own backward rule.
    const centred = (y: string): string =>
      graph.subtract(y, graph.multiply(graph.reduce('Sum', y, 1), graph.scalar(1 / x.width)));
    tape.record(name, (dy) => {
      this.passToVector(bias, dy);
      const through = this.throughRmsNorm(dy, { ...x, name: centred(x.name) }, weight, epsilon);
      tape.pass(x.name, centred(through));
    });
    return tape.declared({ ...x, name });
  }

  /** Passes the gain its gradient, and returns that of `x`. */
  private throughRmsNorm(dy: string, x: Value, weight: string, epsilon: number): string {
    const { graph } = this;
    const gain = this.workspace.weight(weight);
    // The node's second output would give this on the CPU, but on WebGPU it is the mean.
    const squares = graph.add(
      graph.reduce('SumSquare', x.name, 1),
      graph.scalar(x.width * epsilon),
    );
    const rms = graph.op('Sqrt', [graph.multiply(squares, graph.scalar(1 / x.width))]);
    // With u = dy / rms:  dgain = Σ u·x,  dx = u·gain − x · Σ(u·x·gain) / squares
    const u = graph.op('Div', [dy, rms]);
    const product = graph.multiply(u, x.name);
    this.passToVector(weight, product);
    const share = graph.op('Div', [
      graph.gemm('abt', product, graph.reshape(gain, 1, -1)),
      squares,
    ]);
    return graph.subtract(graph.multiply(u, gain), graph.multiply(x.name, share));
  }

  /** A weight that every token uses alike gets the sum of the tokens' gradients. */
  private passToVector(weight: string, byToken: string): void {
    const { graph, tape } = this;
    tape.passToWeight(weight, graph.reshape(graph.reduce('Sum', byToken, 0), -1));
  }

  linear(x: Value, weight: string, bias?: string): Value {
    const { graph, tape, workspace } = this;
    const matrix = workspace.weight(weight);
    const name = graph.gemm('abt', x.name, matrix, bias && workspace.weight(bias));
    tape.record(name, (dy) => {
      if (bias) this.passToVector(bias, dy);
      tape.passToWeight(weight, (sum) => graph.gemm('atb', dy, x.name, sum));
      tape.pass(x.name, (sum) => graph.gemm('ab', dy, matrix, sum));
    });
    return tape.declared({ name, stream: x.stream, width: workspace.shapes.get(weight)![0]! });
  }

  addLowRank(y: Value, x: Value, { a, b, scale }: LowRankLayer): Value {
    const { graph, tape, workspace } = this;
    const narrow = this.linear(x, a);
    const name = graph.gemm('abt', narrow.name, workspace.weight(b), y.name, scale);
    tape.record(name, (dy) => {
      tape.pass(y.name, dy);
      tape.passToWeight(b, (sum) => graph.gemm('atb', dy, narrow.name, sum, scale));
      tape.pass(narrow.name, (sum) => graph.gemm('ab', dy, workspace.weight(b), sum, scale));
    });
    return tape.declared({ ...y, name });
  }

  activate(x: Value, activation: Activation): Value {
    const { graph, tape } = this;
    const { operator, slope } = ACTIVATIONS[activation];
    const name = graph.op(operator, [x.name]);
    tape.record(name, (dy) => tape.pass(x.name, graph.multiply(dy, slope(graph, x.name, name))));
    return tape.declared({ ...x, name });
  }

  dropout(x: Value, rate: number): Value {
    const { graph, tape } = this;
    const { masks } = this.workspace;
    if (!masks || rate === 0) return x;
    const mask = masks.site(rate, graph.input(`${x.stream}.draws`, 'int32'), x.width);
    const name = graph.multiply(x.name, mask());
    tape.record(name, (dy) => tape.pass(x.name, graph.multiply(dy, mask())));
    return tape.declared({ ...x, name });
  }

  add(a: Value, b: Value): Value {
    const name = this.graph.add(a.name, b.name);
    this.tape.record(name, (dy) => [a, b].forEach((term) => this.tape.pass(term.name, dy)));
    return this.tape.declared({ ...a, name });
  }

  multiply(a: Value, b: Value): Value {
    const { graph, tape } = this;
    const name = graph.multiply(a.name, b.name);
    tape.record(name, (dy) => {
      tape.pass(a.name, graph.multiply(dy, b.name));
      tape.pass(b.name, graph.multiply(dy, a.name));
    });
    return tape.declared({ ...a, name });
  }

  scale(x: Value, factor: number): Value {
    const { graph, tape } = this;
    const name = graph.multiply(x.name, graph.scalar(factor));
    tape.record(name, (dy) => tape.pass(x.name, graph.multiply(dy, graph.scalar(factor))));
    return tape.declared({ ...x, name });
  }

  crossEntropy(logits: Value): Value {
    const { graph, tape } = this;
    const labels = graph.input('labels', 'int32'); // [tokens, 1]
    const atLabels = (x: string): string => graph.op('GatherElements', [x, labels], { axis: 1 });
    const probabilities = graph.op('Softmax', [logits.name]);
    tape.declared({ ...logits, name: probabilities });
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
