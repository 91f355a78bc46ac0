// What an element makes of the blocks that it holds.
import type { Block, Cell, Range } from '../../blocks';
import { wordsOf } from '../../tables';

const LEAST_SHARE_OF_LINKS = 0.7;

export function headingOf(name: string, held: Block[], place: Range): Block {
  const text = held.map(wordsOf).join(' ');
  return { kind: 'heading', text, level: Number(name[1]) || 1, ...place };
}

/** An item is a list of one. With headings in it, a list only lays out a page. */
export function listOf(held: Block[], place: Range): Block[] {
  if (held.some(({ kind }) => kind === 'heading')) return held;
  const worded = held.filter(({ kind }) => kind !== 'gap');
  const linked = worded.filter((block) => 'links' in block && block.links);
  const items = held.flatMap((block) => (block.kind === 'list' ? block.items : wordsOf(block)));
  return [
    { kind: 'list', items, links: linked.length > worded.length * LEAST_SHARE_OF_LINKS, ...place },
  ];
}

export function cellOf(name: string, held: Block[], { start, end }: Range): Cell {
  const [only] = held;
  const content = held.length === 1 && only?.kind === 'paragraph' ? only.text : held;
  return { content, header: name === 'th', start, end };
}

/** A heading in a note or a quotation says nothing of the text that follows outside. */
export function asideOf(held: Block[]): Block[] {
  return held.filter(({ kind }) => kind !== 'heading');
}

export function titlesIn(blocks: Block[]): Block[] {
  return blocks.filter((block) => block.kind === 'heading' && block.level === 1);
}
