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

/** Slots that the runtime's graphs can reach. */
export interface TrainingState extends Slots {
  /** The weights, as graph inputs. */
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
