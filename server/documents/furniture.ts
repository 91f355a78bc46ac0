// The parts of any document that are about the document: contents, references, links, copyright.
import type { Block } from './blocks';
import { wordsOf } from './tables';
import { endsSentence } from './wording';

/** Whether a block is one of the entries that its section's heading announces. */
type IsEntry = (text: string, block: Block) => boolean;

const YEAR = /\b(?:1[5-9]|20)\d\d[a-z]?\b/;
/** A number or an author to start with, or the date, pages or address of a publication. */
const CITES =
  /^\[\w{1,12}\] |^(?:\d{1,3}\.? )?\p{Lu}[\p{L}'’-]+,? \p{Lu}(?:\.|\p{Lu}?,)|^\p{Lu}[\p{L}'’-]+, \p{Lu}\p{Ll}+(?: \p{Lu})?\. |\((?:1[5-9]|20)\d\d[a-z]?\)[.,:]|[.,] (?:1[5-9]|20)\d\d[a-z]?[.;]|\bet al\.|\bpp?\. ?\d|\bdoi\b|\bISBN\b|https?:\/\//u;
const LEADER = /(?:\. ?|… ?|· ?){4} ?(?:\d{1,4}|[ivx]{1,6})(?:\.?$| )/;
const PAGED = /\s(?:\d{1,4}|[ivx]{1,6})\.?$/;
export const COPYRIGHT =
  /^(?:©|\(c\) \d{4}|copyright:? (?:©|\(c\)|\d{4}))|\ball rights reserved\.?$/i;
const CONTENTS = /^(?:(?:table of )?contents|on this page|in this article)$/;
const LONGEST_NOTICE = 300;

const isLinks = (block: Block): boolean => 'links' in block && block.links === true;
const cites: IsEntry = (text) => CITES.test(text.slice(0, 1000));

/** A book on C++ has a section "References" too, so a heading alone condemns little. */
const SECTIONS: [RegExp, IsEntry][] = [
  [/^(?:foot|end) ?notes$/, () => true],
  [
    /^(?:references?(?: list| cited)?|(?:selected )?bibliography|(?:works|literature) cited|citations)$/,
    (text, block) =>
      cites(text, block) ||
      isLinks(block) ||
      (YEAR.test(text) && !/\b(?:is|was|were)\b/.test(text)),
  ],
  [
    /^(?:sources?|notes(?: and references)?|links|related(?: \w+)?)$/,
    (text, block) => isLinks(block) || (cites(text, block) && !/\b(?:is|was|were)\b/.test(text)),
  ],
  [
    /^(?:(?:further|suggested|recommended) readings?|see also|external links)$/,
    (text, block) => block.kind === 'list' || cites(text, block),
  ],
  [
    /^(?:table of contents|on this page|in this article|list of (?:figures|tables))$/,
    (text, block) => block.kind !== 'paragraph' || !endsSentence(text),
  ],
  [/^(?:contents|index)$/, (text, block) => isLinks(block) || PAGED.test(text.slice(-9))],
];

/** The blocks, with a gap in the place of each that is furniture. */
export function withoutFurniture(blocks: Block[]): Block[] {
  const headings = new Set(
    blocks.flatMap((block) => (block.kind === 'heading' ? labelOf(block.text) : [])),
  );
  let section: { isEntry: IsEntry; level: number } | undefined;
  return blocks.map((block, at): Block => {
    if (block.kind === 'gap') return block;
    const label = 'text' in block && block.text.length < 40 ? labelOf(block.text) : '';
    const isEntry = SECTIONS.find(([name]) => name.test(label))?.[1];
    if (block.kind === 'heading') {
      // References may have subheadings, but any heading after the contents starts the text.
      const isContents = CONTENTS.test(label);
      if (isEntry) section = { isEntry, level: isContents ? Infinity : block.level };
      else if (block.level <= (section?.level ?? 0)) section = undefined;
      return isContents ? { ...block, text: '' } : block;
    }
    // Such a label is often typed in bold, with no heading's style.
    if (isEntry && !endsSentence(wordsOf(block).replace(/:$/, ''))) {
      section = { isEntry, level: Infinity };
      const next = blocks[at + 1];
      return next && isEntry(wordsOf(next), next) ? { kind: 'gap' } : block;
    }
    const isFurniture =
      section?.isEntry(wordsOf(block), block) ||
      isNotice(block) ||
      (isLinks(block) && !isAnnounced(block, blocks[at - 1])) ||
      (block.kind === 'list' && listsHeadings(block.items, headings, section !== undefined));
    return isFurniture ? { kind: 'gap' } : block;
  });
}

function labelOf(heading: string): string {
  return heading
    .trim()
    .replace(/^[\d.]+ |:$/g, '')
    .toLowerCase();
}

/** A copyright line, or lines of contents with dots that lead to their pages. */
function isNotice(block: Block): boolean {
  if (block.kind === 'list') return block.items.every((item) => !item || LEADER.test(item.trim()));
  if (block.kind !== 'paragraph') return false;
  const text = block.text.trim();
  return LEADER.test(text.slice(-20)) || (text.length < LONGEST_NOTICE && COPYRIGHT.test(text));
}

/** "It passes three towns:" makes facts of a list of links. "For more, see:" does not. */
function isAnnounced({ kind }: Block, before?: Block): boolean {
  if (kind !== 'list' || before?.kind !== 'paragraph') return false;
  const leadIn = before.text.trim().slice(-200);
  return (
    leadIn.endsWith(':') && !/\b(?:see|read|visit|links?|pages?|more|resources)\b/i.test(leadIn)
  );
}

function listsHeadings(items: string[], headings: Set<string>, announced: boolean): boolean {
  return announced && items.every((item) => !item || headings.has(labelOf(item)));
}
