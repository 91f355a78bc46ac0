import type { Block, Paragraph } from '../blocks';
import { Lines } from '../lines';
import { endsSentence, unwrapped } from '../wording';

/** The last two are the bullets of the Symbol font, which Word leaves in PDFs. */
const MARKER = /^(?:[-*•◦▪\uf0a7\uf0b7]|(\d{1,2})[.)])[ \t]+/;
const RULE = /^([=~_*-])\1{2,}$/;

/** No editor wraps this late, so a longer line that ends a sentence ends a paragraph. */
const LONGEST_WRAP = 160;

export function plainBlocks(text: string): Block[] {
  const lines = new Lines(text);
  const blocks: Block[] = [];
  let open: string[] = [];
  for (let at = 0; at <= lines.count; at++) {
    const line = lines.textOf(at).trim();
    const isText = line !== '' && !RULE.test(line);
    if (isText) open.push(line);
    if (open.length === 0 || (isText && !(line.length > LONGEST_WRAP && endsSentence(line))))
      continue;
    const after = at + Number(isText);
    const place = lines.placeOf(after - open.length, after);
    const isUnderlined =
      RULE.test(line) && open.length === 1 && !endsSentence(open[0]!) && open[0]!.length < 80;
    if (isUnderlined)
      blocks.push({ kind: 'heading', text: open[0]!, level: line[0] === '=' ? 1 : 2, ...place });
    else blocks.push({ ...blockOf(open), ...place });
    open = [];
  }
  return withGuessedHeadings(blocks, ({ start, end }) => !/[\r\n]/.test(text.slice(start, end)));
}

function blockOf(lines: string[]): Block {
  const opening = itemOpenings(lines);
  if (!opening.includes(true)) return { kind: 'paragraph', text: unwrapped(lines.join('\n')) };
  const items: string[][] = [];
  for (const [at, line] of lines.entries()) {
    if (opening[at]) items.push([line.replace(MARKER, '')]);
    else if (at === 0) items.push([line]);
    else items.at(-1)!.push(line);
  }
  return { kind: 'list', items: items.map((item) => item.join('\n')) };
}

/** Which lines open an item. A wrap may bring any number or dash to the start of a line. */
function itemOpenings(lines: string[]): boolean[] {
  const markers = lines.map((line) => MARKER.exec(line));
  const numbers = new Set(markers.map((marker) => Number(marker?.[1])));
  const bullets = markers.filter((marker) => marker && !marker[1]).length;
  let last = NaN;
  return markers.map((marker, at) => {
    if (!marker) return false;
    const above = lines[at - 1];
    const isFresh = above === undefined || endsSentence(above);
    if (!marker[1]) return isFresh || bullets > 1 || !/^[-*]/.test(marker[0]);
    const number = Number(marker[1]);
    const counts =
      number === last + 1 || (number === 1 && numbers.has(2) && (above ?? '').length < 50);
    const opens = counts || at === 0 || (isFresh && (number === 1 || numbers.has(number + 1)));
    if (opens) last = number;
    return opens;
  });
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
