import type { Passage } from '../records/example';
import type { ProseRequest } from './request';

/**
 * A corpus is worked on in blocks of this many rows or paragraphs: enough to batch rows of like
 * length. A block's questions owe nothing to the other blocks, so any process can write them.
 */
export const BLOCK = 128;
/** Fewer questions than this are chosen from the whole text, however long it is. */
const FEWEST_TO_SPLIT = 32;
const USUAL_COUNT = { least: 5, wordsEach: 75 };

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

/** How many questions a text is good for, where the author does not say. */
export function usualCount(passages: readonly Passage[]): number {
  const words = passages.reduce((sum, { text }) => sum + text.split(/\s+/).length, 0);
  return Math.max(USUAL_COUNT.least, Math.round(words / USUAL_COUNT.wordsEach));
}

/** A request as one for each block. The formats go on taking turns from one block to the next. */
export function partsOf(request: ProseRequest): ProseRequest[] {
  const { passages, answer, formats = [], count = usualCount(passages) } = request;
  // A given answer is looked for in the whole text.
  if (answer || count < FEWEST_TO_SPLIT || passages.length <= BLOCK) return [request];
  const blocks = blocksOf(passages);
  let dealt = 0;
  return sharesOf(count, blocks)
    .map((share, at) => {
      const first = ((dealt += share) - share) % formats.length;
      const turns = [...formats.slice(first), ...formats.slice(0, first)];
      return { ...request, passages: blocks[at]!, formats: turns, count: share };
    })
    .filter((part) => part.count > 0);
}
