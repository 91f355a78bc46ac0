import { type Shapes, sizeOf } from '../../ops';
import type { Slots } from '../../slot-learner';
import type { Graph } from '../graph/graph';
import type { Feeds, Session } from '../graph/runtime';
import type { Backward } from '../graph/tape';

/** A graph with its backward pass. */
export interface GradientGraph extends Backward {
  graph: Graph;
  losses: string;
}

export interface GradientPass {
  session: Session;
  /** Adds a micro-batch's gradient to the state's, and returns its target tokens' losses. */
  run(feeds: Feeds, targetTokens: number): Promise<Float32Array>;
}

/** Where a graph finds each weight. */
export interface Ports {
  weight: (name: string) => string;
  /** What earlier micro-batches left of its gradient. Absent: the state adds the two itself. */
  gradient?: (name: string) => string;
}

/** Slots that the runtime's graphs can reach. */
export interface TrainingState extends Slots {
  ports(graph: Graph): Ports;
  /** The inputs that `ports` gives the weights from. */
  weights(): Feeds;
  gradientPass(graph: GradientGraph, arena: boolean): Promise<GradientPass>;
}

/** Cuts the weights into runs of at most `limit` numbers. A larger weight gets a run to itself. */
export function banksOf(shapes: Shapes, limit: number): string[][] {
  const banks: string[][] = [];
  let held = Infinity;
  for (const [name, shape] of shapes) {
    held += sizeOf(shape);
    if (held > limit) {
      banks.push([]);
      held = sizeOf(shape);
    }
    banks.at(-1)!.push(name);
  }
  return banks;
}
