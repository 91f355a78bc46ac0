// A caption is mostly a paragraph like any other, but for its label.
import type { Block } from './blocks';
import { endsSentence } from './wording';

/** "Table 2: " or "Figure 3.1 The", but not "Table 2 gives". */
const LABEL =
  /^(?:(Table|TABLE)|Figure|FIGURE|Fig\.|Chart|Plate|Exhibit) ?(?:[A-Z]?\.?\d+(?:[.-]\d+)*|[IVX]+)(?:$|\s*[.:–—-](?:\s+|$)|\s+(?=\p{Lu}))/u;
/** With fewer words and no full stop, a caption only names a picture that is not read. */
const FEWEST_WORDS = 9;

export function isCaption(text: string): boolean {
  return LABEL.test(text);
}

/** Captions lose their labels, and a table's goes to the table beside it. `styled` need no label. */
export function withCaptions(blocks: Block[], styled = new Set<Block>()): Block[] {
  return blocks.flatMap((block, at): Block | [] => {
    if (block.kind !== 'paragraph') return block;
    const [label = '', ofTable = !label] = LABEL.exec(block.text) ?? [];
    if (!label && !styled.has(block)) return block;
    const text = block.text.slice(label.length);
    const table = [blocks[at + 1], blocks[at - 1]].find(
      (other) => other?.kind === 'table' && other.caption === undefined,
    );
    if (ofTable && table?.kind === 'table') table.caption = text;
    else if (endsSentence(text) || text.split(' ').length >= FEWEST_WORDS)
      return { ...block, text };
    return [];
  });
}
