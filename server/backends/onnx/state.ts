import type { AdamStep } from '../adamw';
import type { Slot } from '../backend';
import { type Shapes, sizeOf } from '../ops';
import type { Graph } from './graph';
import type { Feeds, Session } from './runtime';

/** A graph with its backward pass. */
export interface GradientGraph {
  graph: Graph;
  losses: string;
  /** For each weight, the output that holds its gradient so far. */
  gradients: ReadonlyMap<string, string>;
}

export interface GradientPass {
  session: Session;
  /** Adds a micro-batch's gradient to the state's, and returns its target tokens' losses. */
  run(feeds: Feeds, targetTokens: number): Promise<Float32Array>;
}

export interface Sums {
  /** Σ gradient², after the pull was added. */
  squares: number;
  /** Σ fisher · (weight − anchor)² */
  drift: number;
}

/** Where a learner's slots live, and the arithmetic that runs over all of them. */
export interface TrainingState {
  /** The weights, as graph inputs. */
  weights(): Feeds;
  gradientPass(graph: GradientGraph): Promise<GradientPass>;
  /** gradient += pull · fisher · (weight − anchor). With no pull it only measures the gradient. */
  penalise(pull: number): Promise<Sums>;
  /** Clears the gradient. */
  adamw(step: AdamStep): Promise<void>;
  /** Clears the gradient. */
  addToFisher(factor: number): Promise<void>;
  read(slot: Slot, name: string): Promise<Float32Array>;
  write(slot: Slot, name: string, data: Float32Array): Promise<void>;
  dispose(): Promise<void>;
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
