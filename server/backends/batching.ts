import type { Pair } from './backend';
import { costOf } from './cost';
import type { Network } from './ops';

/**
 * No tensor may pass this size. It is WebGPU's default limit on a buffer binding, and beyond it
 * Softmax gives wrong numbers with no error.
 */
export const MAX_TENSOR_BYTES = 2 ** 27;

export const MICRO_BATCH_BYTES = 1.5e9;

/** Whether the attention scores of this many rows, none longer than `longest`, fit one tensor. */
export function scoresFit(network: Network, rows: number, longest: number): boolean {
  return 4 * rows * network.heads * longest ** 2 <= MAX_TENSOR_BYTES;
}

/** The most tokens whose logits fit one tensor. */
export function mostLogits(network: Network): number {
  return Math.floor(MAX_TENSOR_BYTES / (4 * network.vocabulary));
}

/** Cuts pairs into runs of like length that each fit `budget` bytes. Returns their indices. */
export function microBatches(network: Network, pairs: readonly Pair[], budget: number): number[][] {
  const bytes = pairs.map(
    (pair) =>
      costOf(network, { source: pair.inputIds.length, target: pair.targetIds.length }).bytes,
  );
  // Equal parts: a full one followed by a sliver would pay the same fixed costs for more memory.
  const total = bytes.reduce((sum, size) => sum + size, 0);
  const share = total / Math.ceil(total / budget);
  const targetLimit = mostLogits(network);

  const batches: number[][] = [];
  let held = { rows: [] as number[], bytes: Infinity, targets: 0, longest: 0 };
  for (const index of byLength(pairs.map((pair) => pair.inputIds))) {
    const { inputIds, targetIds } = pairs[index]!;
    const length = Math.max(inputIds.length, targetIds.length);
    const fits =
      held.bytes < share &&
      held.bytes + bytes[index]! <= budget &&
      held.targets + targetIds.length <= targetLimit &&
      scoresFit(network, held.rows.length + 1, Math.max(held.longest, length));
    if (!fits) {
      held = { rows: [], bytes: 0, targets: 0, longest: 0 };
      batches.push(held.rows);
    }
    held.rows.push(index);
    held.bytes += bytes[index]!;
    held.targets += targetIds.length;
    held.longest = Math.max(held.longest, length);
  }
  return batches;
}

/** The rows' indices, shortest row first. */
export function byLength(rows: readonly (readonly number[])[]): number[] {
  return [...rows.keys()].sort((a, b) => rows[a]!.length - rows[b]!.length);
}
