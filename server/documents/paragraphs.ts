/** A heading, paragraph, list or table, as clean text. */
export interface Block {
  text: string;
  /** A heading's depth: the smaller, the more it covers. Absent for prose. */
  level?: number;
  shape?: 'list' | 'table';
  start?: number;
}

/** A block of a text file, with the range of the original that it came from. */
export interface Paragraph extends Block {
  start: number;
  end: number;
}

export const SENTENCE_END = /[.!?:;…。！？]["'”’»)\]]*$/u;

/** Text on one line. Chinese and Japanese wrap between any two characters, with no space. */
export function unwrapped(text: string): string {
  return text
    .replace(
      /(?<=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}，。、])\r?\n(?=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])/gu,
      '',
    )
    .replace(/\s+/g, ' ')
    .trim()
    .normalize();
}

/** A list as running text. Items get full stops, or they would read as one sentence. */
export function joinedItems(items: string[]): string {
  return items
    .map(unwrapped)
    .filter(Boolean)
    .map((item) => (SENTENCE_END.test(item) || item.endsWith(',') ? item : `${item}.`))
    .join(' ');
}

/** Each row as a sentence, with its cells under their headings: "Port: Leith, Depth: 9 m." */
export function tableAsText([headings = [], ...rows]: string[][]): string {
  if (rows.length === 0) return joinedItems(headings);
  const labelled = (cell: string, at: number): string[] =>
    cell ? [headings[at] ? `${headings[at]}: ${cell}` : cell] : [];
  return joinedItems(rows.map((cells) => cells.flatMap(labelled).join(', ')));
}

/** The last two are the bullets of the Symbol font, which Word leaves in PDFs. */
const BULLET = /^[ \t]*(?:[-*•◦▪\uf0a7\uf0b7]|\d{1,2}[.)])[ \t]+/m;

/** No editor wraps this late, so a longer line that ends a sentence ends a paragraph. */
const LONGEST_WRAP = 160;

export function plainParagraphs(text: string): Paragraph[] {
  const blocks: Paragraph[] = [];
  let open: Paragraph | undefined;
  for (const { 0: line, index } of text.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)) {
    const words = line.trim();
    if (words) {
      const start = index + line.length - line.trimStart().length;
      if (!open) blocks.push((open = { text: '', start, end: start }));
      open.end = start + words.length;
    }
    if (!words || (words.length > LONGEST_WRAP && SENTENCE_END.test(words.slice(-8))))
      open = undefined;
  }
  for (const block of blocks) {
    const original = text.slice(block.start, block.end);
    const items = original.split(BULLET);
    block.text = items.length > 2 || items[0] === '' ? joinedItems(items) : unwrapped(original);
    if (items[0] === '') block.shape = 'list';
  }
  return withGuessedHeadings(blocks, ({ start, end }) => !/[\r\n]/.test(text.slice(start, end)));
}

/** These stand alone as headings do, but say nothing of the text below them. */
const CAPTION = /^(?:figure|fig\.|table|page|plate|exhibit) ?\d|^source:/i;

/**
 * Where nothing marks a heading, it is a line of a few words with no full stop, just before a
 * sentence. A formula is none, nor is anything that a colon has announced. Such a line at the very
 * top, just before a heading, is the title.
 */
export function withGuessedHeadings<Kind extends Block>(
  blocks: Kind[],
  isOneLine: (block: Kind) => boolean = () => true,
): Kind[] {
  const ends = (block?: Kind): boolean => SENTENCE_END.test(block?.text.slice(-8) ?? '');
  const isShort = ({ text }: Kind): boolean => text.length < 80 && text.split(' ').length <= 8;
  const standsAlone = (block?: Kind): boolean =>
    !!block && !ends(block) && !block.text.includes('=') && isShort(block) && isOneLine(block);
  let announced = false;
  return blocks.flatMap((block, at) => {
    if (ends(block)) announced = block.text.endsWith(':');
    if (announced || !standsAlone(block)) return block;
    const names = /^[\d. ]*[\p{Lu}\p{Lo}]/u.test(block.text) && !CAPTION.test(block.text);
    const isTitle = at === 0 && names && standsAlone(blocks[1]) && ends(blocks[2]);
    if (!isTitle && !ends(blocks[at + 1])) return block;
    return names ? { ...block, level: isTitle ? 1 : 2 } : [];
  });
}

/** What goes between some text and a raised piece, so that 10 to the 8th does not read as 108. */
export function caretBetween(before: string, raised: string): string {
  return /\d/.test(before.slice(-1)) && /^[-−–+\d]/.test(raised) ? '^' : '';
}
