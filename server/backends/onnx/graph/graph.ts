import {
  type Attributes,
  type Constant,
  type ElementType,
  encodeModel,
  type Node,
} from './protobuf';

export type Provider = 'cpu' | 'webgpu';

type Numbers = Float32Array | Uint8Array | Int8Array | Int32Array | BigInt64Array;
const TYPES = {
  Float32Array: 'float32',
  Uint8Array: 'uint8',
  Int8Array: 'int8',
  Int32Array: 'int32',
  BigInt64Array: 'int64',
} as const;
type Load = () => Promise<Numbers>;

/** An optional input or output that a node goes without. */
export const ABSENT = '';

export interface Compiled {
  model: Uint8Array;
  externals: [name: string, load: Load][];
  nodeCount: number;
}

/** An ONNX graph under construction. A tensor is known by its name. */
export class Graph {
  private readonly nodes: Node[] = [];
  private readonly constants = new Map<string, Constant>();
  private readonly loads = new Map<string, Load>();
  private readonly inputs = new Map<string, ElementType>();
  private readonly typed = new Map<string, ElementType>();
  private readonly shared = new Map<string, string>();
  private names = 0;

  constructor(readonly provider: Provider) {}

  input(name: string, type: ElementType = 'float32'): string {
    this.inputs.set(name, type);
    return name;
  }

  /** Gives the type of an output for which the runtime cannot infer one. */
  declareType(name: string, type: ElementType): void {
    this.typed.set(name, type);
  }

  op(operator: string, inputs: string[], attributes: Attributes = {}): string {
    return this.opWithOutputs(1, operator, inputs, attributes)[0]!;
  }

  /** `wanted` is how many, or for a node with optional outputs, which. */
  opWithOutputs(
    wanted: number | boolean[],
    operator: string,
    inputs: string[],
    attributes: Attributes,
  ): string[] {
    const each = typeof wanted === 'number' ? new Array<boolean>(wanted).fill(true) : wanted;
    const outputs = each.map((isWanted) => (isWanted ? `${operator}#${this.names++}` : ABSENT));
    this.nodes.push({ operator, inputs, outputs, attributes });
    return outputs;
  }

  /** Builds a tensor the first time that `key` is asked for, and reuses it after that. */
  once(key: string, build: () => string): string {
    const name = this.shared.get(key) ?? build();
    this.shared.set(key, name);
    return name;
  }

  constant(data: Numbers, dims = [data.length]): string {
    const name = `constant#${this.names++}`;
    this.constants.set(name, { type: TYPES[data[Symbol.toStringTag]], dims, data });
    return name;
  }

  /** A constant whose numbers are handed to the runtime beside the graph, under its name. */
  external(name: string, type: ElementType, dims: readonly number[], load: Load): string {
    this.constants.set(name, { type, dims });
    this.loads.set(name, load);
    return name;
  }

  scalar(value: number): string {
    return this.once(`scalar ${value}`, () => this.constant(Float32Array.of(value), []));
  }

  index(value: number): string {
    return this.once(`index ${value}`, () => this.constant(Int32Array.of(value), []));
  }

  /** A list of axes or lengths. */
  integers(...values: number[]): string {
    return this.once(`integers ${values.join()}`, () =>
      this.constant(BigInt64Array.from(values, BigInt)),
    );
  }

  add(a: string, b: string): string {
    return this.op('Add', [a, b]);
  }

  subtract(a: string, b: string): string {
    return this.op('Sub', [a, b]);
  }

  multiply(a: string, b: string): string {
    return this.op('Mul', [a, b]);
  }

  reshape(x: string, ...shape: number[]): string {
    return this.op('Reshape', [x, this.integers(...shape)]);
  }

  /** Rows of `x`, by index. */
  gather(x: string, indices: string): string {
    return this.op('Gather', [x, indices]);
  }

  concat(parts: string[], axis = 0): string {
    return parts.length === 1 ? parts[0]! : this.op('Concat', parts, { axis });
  }

  /** Keeps the reduced axes, at length 1. */
  reduce(how: 'Sum' | 'SumSquare' | 'Max', x: string, ...axes: number[]): string {
    return this.op(`Reduce${how}`, [x, this.integers(...axes)]);
  }

  /** `factor` times a matrix product, plus `onto` if it is given. `t` marks a transposed operand. */
  gemm(
    form: 'ab' | 'abt' | 'atb' | 'atbt',
    a: string,
    b: string,
    onto?: string,
    factor = 1,
  ): string {
    const attributes = {
      transA: Number(form.startsWith('at')),
      transB: Number(form.endsWith('t')),
      alpha: { real: factor },
    };
    return this.op('Gemm', onto === undefined ? [a, b] : [a, b, onto], attributes);
  }

  /** The same for each row and head of two tensors of rank 4. */
  product(form: 'ab' | 'abt' | 'atb', a: string, b: string): string {
    if (form === 'ab') return this.op('MatMul', [a, b]);
    // FusedMatMul saves a copy of the largest tensors there are, but WebGPU does not have it.
    if (this.provider === 'cpu') {
      const attributes = { transA: Number(form === 'atb'), transB: Number(form === 'abt') };
      return this.op('com.microsoft.FusedMatMul', [a, b], attributes);
    }
    const flip = (x: string): string => this.op('Transpose', [x], { perm: [0, 1, 3, 2] });
    return this.op('MatMul', form === 'atb' ? [flip(a), b] : [a, flip(b)]);
  }

  /** A place between the nodes so far and those to come. */
  mark(): number {
    return this.nodes.length;
  }

  /** The tensors that the nodes since `mark` read on their way to `outputs`. */
  readSince(mark: number, outputs: string[]): Set<string> {
    const needed = new Set(outputs);
    for (const node of this.nodes.slice(mark).reverse()) {
      if (!node.outputs.some((name) => needed.has(name))) continue;
      for (const name of node.inputs) needed.add(name);
    }
    return needed;
  }

  /** The file that computes `outputs`, with the external constants that it needs. */
  compile(outputs: string[]): Compiled {
    const needed = new Set(outputs);
    const consumed = new Set<string>();
    const inner: Node[] = [];
    const last: Node[] = [];
    for (const node of this.nodes.toReversed()) {
      if (!node.outputs.some((name) => needed.has(name))) continue;
      (node.outputs.some((name) => consumed.has(name)) ? inner : last).push(node);
      for (const name of node.inputs) {
        if (name !== ABSENT) [needed, consumed].forEach((set) => set.add(name));
      }
    }
    // The runtime works back from the final nodes, the last listed first. Listing them in reverse
    // has each weight's gradient computed as soon as it can be, which frees that layer's activations.
    const nodes = [...inner.reverse(), ...last];
    const constants = new Map([...this.constants].filter(([name]) => needed.has(name)));
    const inputs = new Map([...this.inputs].filter(([name]) => needed.has(name)));
    return {
      model: encodeModel({ nodes, constants, inputs, outputs, typed: this.typed }),
      externals: [...this.loads].filter(([name]) => needed.has(name)),
      nodeCount: nodes.length,
    };
  }
}
