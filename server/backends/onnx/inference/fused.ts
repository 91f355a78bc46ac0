import type { Weights } from '../../backend';
import { type Attend, GraphOps, type Workspace } from '../graph/graph-ops';
import type { Value } from '../graph/tape';

/** The linear layers that read one tensor. */
interface Siblings {
  weights: string[];
  outputs?: string[];
}

/**
 * Fewer products, for a GPU's decoding step, where each takes as long however thin it is. A linear
 * layer is put off until its result is read. By then its siblings are known, such as the keys and
 * values beside the queries, and one product serves them all.
 */
export class FusedOps extends GraphOps {
  private readonly readers = new Map<string, Siblings>();
  private readonly origins = new WeakMap<Value, { x: Value; weight: string }>();

  constructor(
    workspace: Workspace,
    attention: Attend,
    private readonly weights: Weights,
  ) {
    super(workspace, attention);
  }

  override linear(x: Value, weight: string, bias?: string): Value {
    if (bias) return super.linear(x, weight, bias);
    const siblings = this.readers.get(x.name) ?? { weights: [] };
    this.readers.set(x.name, siblings);
    const place = siblings.weights.push(weight) - 1;
    const outputs = (): string[] => (siblings.outputs ??= this.project(x, siblings.weights));
    const y: Value = {
      stream: x.stream,
      width: this.widthOf(weight),
      get name() {
        return outputs()[place]!;
      },
    };
    this.origins.set(y, { x, weight });
    return y;
  }

  /** A product adds the residual itself. */
  override add(a: Value, b: Value): Value {
    const origin = this.origins.get(b);
    if (!origin) return super.add(a, b);
    const matrix = this.workspace.weight(origin.weight);
    return { ...a, name: this.graph.gemm('abt', origin.x.name, matrix, a.name) };
  }

  private project(x: Value, names: string[]): string[] {
    const { graph, workspace } = this;
    this.readers.delete(x.name);
    if (names.length === 1) return [graph.gemm('abt', x.name, workspace.weight(names[0]!))];

    const widths = names.map((name) => this.widthOf(name));
    const rows = widths.reduce((sum, width) => sum + width);
    const stacked = graph.external(names.join('+'), 'float32', [rows, x.width], async () => {
      const numbers = new Float32Array(rows * x.width);
      let end = 0;
      for (const name of names) {
        const matrix = await this.weights.read(name);
        numbers.set(matrix, end);
        end += matrix.length;
      }
      return numbers;
    });
    const product = graph.gemm('abt', x.name, stacked);
    return graph.opWithOutputs(names.length, 'Split', [product, graph.integers(...widths)], {
      axis: 1,
    });
  }

  private widthOf(weight: string): number {
    return this.workspace.shapes.get(weight)![0]!;
  }
}
