import type { Shapes, Stream } from '../../ops';
import type { Graph } from './graph';

/** The onnx backend's `T`: a graph tensor of [the stream's tokens, width]. */
export interface Value {
  name: string;
  stream: Stream;
  width: number;
}

/** A tensor's shape in one run, from the shapes of that run's inputs. */
export type Dims = (dimsOf: (input: string) => readonly number[]) => readonly number[];

export interface Backward {
  /** For each weight, the output that holds its gradient so far. */
  gradients: ReadonlyMap<string, string>;
  /** The weight of each of those, and of every sum on the way to one. */
  sums: ReadonlyMap<string, string>;
  /** The activations that wait for the backward pass. */
  kept: ReadonlyMap<string, Dims>;
  /**
   * Outputs of no use but their effect on the order. The runtime puts a sum off until it is read,
   * and would hold every layer's term till then.
   */
  prompts: string[];
}

/** Given what has been summed so far, if anything, builds that sum plus one more term. */
type Term = (onto: string | undefined) => string;

/** Records each operation's backward rule, and plays them in reverse into the same graph. */
export class Tape {
  private readonly rules: (() => void)[] = [];
  private readonly finishers: (() => void)[] = [];
  private readonly gradients = new Map<string, string>();
  private readonly weightGradients = new Map<string, string>();
  private readonly sums = new Map<string, string>();
  private readonly activations = new Map<string, Dims>();
  private readonly prompts = new Map<string, string>();

  constructor(
    private readonly graph: Graph,
    private readonly frozen?: Shapes,
    /** The tensor that holds what earlier micro-batches left of a weight's gradient, if one does. */
    private readonly earlier?: (weight: string) => string,
  ) {}

  /** Gives the shape of a tensor that a backward rule may read. */
  declare(name: string, dims: Dims): void {
    this.activations.set(name, dims);
  }

  declared(value: Value): Value {
    this.declare(value.name, (dimsOf) => [dimsOf(`${value.stream}.ids`)[0]!, value.width]);
    return value;
  }

  /** `rule` gets the gradient of `output`, once everything that read it has had its turn. */
  record(output: string, rule: (gradient: string) => void): void {
    this.rules.push(() => {
      const gradient = this.gradients.get(output);
      if (gradient !== undefined) rule(gradient);
    });
  }

  /** `finish` runs after every rule. */
  afterwards(finish: () => void): void {
    this.finishers.push(finish);
  }

  /** Adds to a tensor's gradient. A function may fold the addition into its own node. */
  pass(to: string, term: string | Term): void {
    const sum = this.gradients.get(to);
    const total = this.plus(sum, term);
    this.gradients.set(to, total);
    if (sum !== undefined) this.prompts.set(total, this.graph.op('Shape', [total]));
  }

  /** A frozen weight has no gradient, so the graph drops every node that led only to it. */
  passToWeight(weight: string, term: string | Term): void {
    if (this.frozen?.has(weight)) return;
    const total = this.plus(this.weightGradients.get(weight) ?? this.earlier?.(weight), term);
    this.weightGradients.set(weight, total);
    this.sums.set(total, weight);
  }

  /** Builds the backward pass of the sum of `losses`. */
  backward(losses: string): Backward {
    const start = this.graph.mark();
    this.pass(losses, this.graph.scalar(1));
    for (const step of [...this.rules.toReversed(), ...this.finishers]) step();
    const read = this.graph.readSince(start, [...this.weightGradients.values()]);
    return {
      gradients: this.weightGradients,
      sums: this.sums,
      kept: new Map([...this.activations].filter(([name]) => read.has(name))),
      prompts: [...this.prompts].filter(([sum]) => read.has(sum)).map(([, prompt]) => prompt),
    };
  }

  private plus(sum: string | undefined, term: string | Term): string {
    if (typeof term === 'function') return term(sum);
    return sum === undefined ? term : this.graph.add(sum, term);
  }
}
