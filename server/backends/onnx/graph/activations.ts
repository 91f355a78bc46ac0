import type { Activation } from '../../ops';
import type { Graph } from './graph';

interface Rule {
  operator: string;
  /** dy/dx, given both. */
  slope: (graph: Graph, x: string, y: string) => string;
}

export const ACTIVATIONS: Record<Activation, Rule> = {
  relu: { operator: 'Relu', slope: reluSlope },
  gelu: { operator: 'com.microsoft.Gelu', slope: geluSlope },
  'gelu-tanh': { operator: 'com.microsoft.FastGelu', slope: tanhGeluSlope },
};

/** A ramp so steep that it is a step. Sign would do, but WebGPU hands that to the CPU. */
function reluSlope(graph: Graph, _x: string, y: string): string {
  return graph.op('HardSigmoid', [y], { alpha: { real: 1e30 }, beta: { real: 0 } });
}

/** With u = x / √2:  dy/dx = (1 + erf u) / 2 + u · exp(−u²) / √π */
function geluSlope(graph: Graph, x: string): string {
  const u = graph.multiply(x, graph.scalar(Math.SQRT1_2));
  const bell = graph.op('Exp', [
    graph.subtract(graph.scalar(-Math.log(Math.PI) / 2), graph.multiply(u, u)),
  ]);
  const half = graph.scalar(0.5);
  const below = graph.add(graph.multiply(graph.op('Erf', [u]), half), half);
  return graph.add(below, graph.multiply(u, bell));
}

/** tanh GELU is x · σ(k₁x + k₃x³). */
const K1 = 2 * Math.sqrt(2 / Math.PI);
const K3 = 0.044715 * K1;

/** With s = σ(k₁x + k₃x³):  dy/dx = s + y · (1 − s) · (k₁ + 3k₃x²) */
function tanhGeluSlope(graph: Graph, x: string, y: string): string {
  const square = graph.multiply(x, x);
  const quadratic = (k: number): string =>
    graph.add(graph.multiply(square, graph.scalar(k)), graph.scalar(K1));
  const s = graph.op('Sigmoid', [graph.multiply(x, quadratic(K3))]);
  const tail = graph.multiply(y, graph.subtract(graph.scalar(1), s));
  return graph.add(s, graph.multiply(tail, quadratic(3 * K3)));
}
