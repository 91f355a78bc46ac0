import { machineBytes } from '../system/capacity';
import type { Pair } from './backend';
import { costOf } from './cost';
import { allShapes, type Network } from './ops';

/**
 * No tensor may pass this size. It is WebGPU's default limit on a buffer binding, and beyond it
 * Softmax gives wrong numbers with no error.
 */
export const MAX_TENSOR_BYTES = 2 ** 27;

/** What a micro-batch's activations may take on the CPU. An adapter's step then fits in 3 GB. */
export const MICRO_BATCH_BYTES = 0.9e9;
const MOST_GPU_BYTES = 16e9;

/**
 * A GPU pays for every pass, so it starts large, and a failure halves that. One that shares the
 * machine's memory would swap before it failed, so it is offered no more than a quarter of it.
 */
export function gpuMicroBatchBytes(memoryBytes = machineBytes()): number {
  return Math.max(MICRO_BATCH_BYTES, Math.min(memoryBytes / 4, MOST_GPU_BYTES));
}

/** The activations of one pair that wait for the backward pass. */
export function activationBytes(network: Network, { inputIds, targetIds }: Pair): number {
  return costOf(network, { source: inputIds.length, target: targetIds.length }).bytes;
}

/** Whether the attention scores of this many rows, none longer than `longest`, fit one tensor. */
export function scoresFit(network: Network, rows: number, longest: number): boolean {
  return 4 * rows * network.heads * longest ** 2 <= MAX_TENSOR_BYTES;
}

/** The most tokens whose logits fit one tensor. */
export function mostLogits(network: Network): number {
  return Math.floor(MAX_TENSOR_BYTES / (4 * network.vocabulary));
}

/** The bytes of the largest tensor in a pass: attention scores, logits or a layer's output. */
export function largestTensor(network: Network, pairs: readonly Pair[]): number {
  const { heads, vocabulary } = network;
  let [longest, sources, targets] = [0, 0, 0];
  for (const { inputIds, targetIds } of pairs) {
    longest = Math.max(longest, inputIds.length, targetIds.length);
    sources += inputIds.length;
    targets += targetIds.length;
  }
  const widths = [...allShapes(network).values()].flat().filter((width) => width !== vocabulary);
  const layer = Math.max(sources, targets) * Math.max(...widths);
  return 4 * Math.max(pairs.length * heads * longest ** 2, targets * vocabulary, layer);
}

/**
 * Cuts pairs into runs of like length that each fit `budget` bytes, with no tensor over
 * `tensorBytes`. Returns their indices.
 */
export function microBatches(
  network: Network,
  pairs: readonly Pair[],
  budget: number,
  tensorBytes = MAX_TENSOR_BYTES,
): number[][] {
  const bytes = pairs.map((pair) => activationBytes(network, pair));
  // Equal parts: a full one followed by a sliver would pay the same fixed costs for more memory.
  const total = bytes.reduce((sum, size) => sum + size, 0);
  const share = total / Math.ceil(total / budget);

  const batches: number[][] = [];
  let held = { rows: [] as number[], bytes: Infinity };
  for (const index of byLength(pairs.map((pair) => pair.inputIds))) {
    const grown = [...held.rows, index].map((row) => pairs[row]!);
    const fits =
      held.bytes < share &&
      held.bytes + bytes[index]! <= budget &&
      largestTensor(network, grown) <= tensorBytes;
    if (!fits) {
      held = { rows: [], bytes: 0 };
      batches.push(held.rows);
    }
    held.rows.push(index);
    held.bytes += bytes[index]!;
  }
  return batches;
}

/** The rows' indices, shortest row first. */
export function byLength(rows: readonly (readonly number[])[]): number[] {
  return [...rows.keys()].sort((a, b) => rows[a]!.length - rows[b]!.length);
}
