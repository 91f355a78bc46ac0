import type { Block, Paragraph } from '../blocks';
import { endsSentence, unwrapped } from '../wording';

/** The last two are the bullets of the Symbol font, which Word leaves in PDFs. */
const BULLET = /^[ \t]*(?:[-*•◦▪\uf0a7\uf0b7]|\d{1,2}[.)])[ \t]+/m;

/** No editor wraps this late, so a longer line that ends a sentence ends a paragraph. */
const LONGEST_WRAP = 160;

export function plainBlocks(text: string): Block[] {
  const ranges: { start: number; end: number }[] = [];
  let open: (typeof ranges)[number] | undefined;
  for (const { 0: line, index } of text.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)) {
    const words = line.trim();
    if (words) {
      const start = index + line.length - line.trimStart().length;
      if (!open) ranges.push((open = { start, end: start }));
      open.end = start + words.length;
    }
    if (!words || (words.length > LONGEST_WRAP && endsSentence(words))) open = undefined;
  }
  const blocks = ranges.map((range): Block => {
    const original = text.slice(range.start, range.end);
    const items = original.split(BULLET);
    return items.length > 2 || items[0] === ''
      ? { kind: 'list', items, ...range }
      : { kind: 'paragraph', text: unwrapped(original), ...range };
  });
  return withGuessedHeadings(blocks, ({ start, end }) => !/[\r\n]/.test(text.slice(start, end)));
}

/** These stand alone as headings do, but say nothing of the text below them. */
const CAPTION = /^(?:figure|fig\.|table|page|plate|exhibit) ?\d|^source:/i;

/**
 * Where nothing marks a heading, it is a line of a few words with no full stop, just before a
 * sentence. A formula is none, nor is anything that a colon has announced. Such a line at the very
 * top, just before a heading, is the title.
 */
export function withGuessedHeadings(
  blocks: Block[],
  isOneLine: (block: Paragraph) => boolean = () => true,
): Block[] {
  const ends = (block?: Block): boolean =>
    block?.kind === 'paragraph' ? endsSentence(block.text) : !!block && block.kind !== 'gap';
  const isShort = ({ text }: Paragraph): boolean => text.length < 80 && text.split(' ').length <= 8;
  const standsAlone = (block?: Block): block is Paragraph =>
    block?.kind === 'paragraph' &&
    !ends(block) &&
    !block.text.includes('=') &&
    isShort(block) &&
    isOneLine(block);
  let announced = false;
  return blocks.flatMap((block, at): Block | Block[] => {
    if (ends(block)) announced = block.kind === 'paragraph' && block.text.endsWith(':');
    if (announced || !standsAlone(block)) return block;
    const names = /^[\d. ]*[\p{Lu}\p{Lo}]/u.test(block.text) && !CAPTION.test(block.text);
    const isTitle = at === 0 && names && standsAlone(blocks[1]) && ends(blocks[2]);
    if (!isTitle && !ends(blocks[at + 1])) return block;
    return names ? { ...block, kind: 'heading', level: isTitle ? 1 : 2 } : [];
  });
}
