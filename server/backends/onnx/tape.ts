import type { Shapes, Stream } from '../ops';
import type { Graph } from './graph';

/** The onnx backend's `T`: a graph tensor of [the stream's tokens, width]. */
export interface Value {
  name: string;
  stream: Stream;
  width: number;
}

/** Given what has been summed so far, builds that sum plus one more term. */
type Term<Sum> = (onto: Sum) => string;

export const gradientInput = (weight: string): string => `gradient:${weight}`;

/** Records each operation's backward rule, and plays them in reverse into the same graph. */
export class Tape {
  private readonly rules: (() => void)[] = [];
  private readonly finishers: (() => void)[] = [];
  private readonly gradients = new Map<string, string>();
  private readonly weightGradients = new Map<string, string>();

  constructor(
    private readonly graph: Graph,
    private readonly frozen?: Shapes,
  ) {}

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
  pass(to: string, term: string | Term<string | undefined>): void {
    const sum = this.gradients.get(to);
    if (typeof term === 'function') this.gradients.set(to, term(sum));
    else this.gradients.set(to, sum === undefined ? term : this.graph.add(sum, term));
  }

  /**
   * Adds to a weight's gradient, which starts from what earlier micro-batches left. A frozen weight
   * has none, so the graph drops every node that led only to it.
   */
  passToWeight(weight: string, term: Term<string>): void {
    if (this.frozen?.has(weight)) return;
    const sum = this.weightGradients.get(weight) ?? this.graph.input(gradientInput(weight));
    this.weightGradients.set(weight, term(sum));
  }

  /** Builds the backward pass of the sum of `losses`. Returns each weight's accumulated gradient. */
  backward(losses: string): ReadonlyMap<string, string> {
    this.pass(losses, this.graph.scalar(1));
    for (const step of [...this.rules.toReversed(), ...this.finishers]) step();
    return this.weightGradients;
  }
}
