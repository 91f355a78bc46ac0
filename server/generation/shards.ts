/**
 * A corpus is worked on in blocks of this many rows or paragraphs: enough to batch rows of like
 * length. A block's questions owe nothing to the other blocks, so any process can write them.
 */
export const BLOCK = 128;

/** Part `index` of `count`, from 1. */
export interface Shard {
  index: number;
  count: number;
}

export function blocksOf<T>(items: readonly T[]): T[][] {
  return Array.from({ length: Math.ceil(items.length / BLOCK) }, (_, block) =>
    items.slice(block * BLOCK, (block + 1) * BLOCK),
  );
}

/** A run of neighbouring blocks, so that the shards' outputs, end to end, are in order. */
export function shardOf<T>(blocks: readonly T[], { index, count }: Shard): T[] {
  const edge = (shard: number): number => Math.ceil((shard * blocks.length) / count);
  return blocks.slice(edge(index - 1), edge(index));
}

/** Deals a total out to blocks, by their sizes. */
export function sharesOf(total: number, blocks: readonly (readonly unknown[])[]): number[] {
  const size = blocks.reduce((sum, { length }) => sum + length, 0);
  const dealtBy = (items: number): number => Math.round((total * items) / size);
  let end = 0;
  return blocks.map(({ length }) => -dealtBy(end) + dealtBy((end += length)));
}
