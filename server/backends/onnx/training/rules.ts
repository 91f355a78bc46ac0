import { type AdamStep, BETA1, BETA2 } from '../../adamw';
import type { Slot } from '../../backend';
import type { Sums } from '../../slot-learner';
import type { Graph } from '../graph/graph';
import { BANK_ROW } from './bank';

/** What a rule makes of one bank: new values for some slots, and its share of some sums. */
export interface Outcome {
  slots?: Partial<Record<Slot, string>>;
  sums?: Partial<Record<keyof Sums, string>>;
}

export type Rule = (graph: Graph, slot: (slot: Slot) => string) => Outcome;

/** The arithmetic of kernels.ts, as graph nodes. Inputs that are not slots are scalars. */
export const RULES = {
  squares: (graph, slot) => ({
    sums: { squares: total(graph, 'SumSquare', slot('gradient')) },
  }),
  penalise: (graph, slot) => {
    const moved = graph.subtract(slot('weight'), slot('anchor'));
    const pulled = graph.multiply(slot('fisher'), moved);
    const gradient = graph.add(slot('gradient'), graph.multiply(pulled, graph.input('pull')));
    const drift = total(graph, 'Sum', graph.multiply(pulled, moved));
    return {
      slots: { gradient },
      sums: { squares: total(graph, 'SumSquare', gradient), drift },
    };
  },
  adamw: (graph, slot) => {
    const times = (x: string, scalar: keyof AdamStep): string =>
      graph.multiply(x, graph.input(scalar));
    const blend = (beta: number, old: string, fresh: string): string =>
      graph.add(
        graph.multiply(old, graph.scalar(beta)),
        graph.multiply(fresh, graph.scalar(1 - beta)),
      );
    const g = times(slot('gradient'), 'gradientFactor');
    const moment = blend(BETA1, slot('moment'), g);
    const variance = blend(BETA2, slot('variance'), graph.multiply(g, g));
    const spread = graph.add(graph.op('Sqrt', [variance]), graph.input('epsilon'));
    const step = times(graph.op('Div', [moment, spread]), 'stepSize');
    const weight = graph.subtract(times(slot('weight'), 'shrink'), step);
    return { slots: { weight, moment, variance, gradient: graph.multiply(g, graph.scalar(0)) } };
  },
  addToFisher: (graph, slot) => {
    const g = slot('gradient');
    const term = graph.multiply(graph.multiply(g, g), graph.input('factor'));
    const fisher = graph.add(slot('fisher'), term);
    return { slots: { fisher, gradient: graph.multiply(g, graph.scalar(0)) } };
  },
} satisfies Record<string, Rule>;

/** Row by row, because a GPU gives each sum to a single group of threads. */
function total(graph: Graph, how: 'Sum' | 'SumSquare', flat: string): string {
  const byRow = graph.reduce(how, graph.reshape(flat, -1, BANK_ROW), 1);
  return graph.reduce('Sum', graph.reshape(byRow, -1), 0);
}
