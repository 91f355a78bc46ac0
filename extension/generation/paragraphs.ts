// Where a lens belongs. This is a quick look at lines, so that showing a document starts no
// process. Once a lens is clicked, the server's parser decides what the passage is.
import type { Selection } from '../../server/protocol';

/** A shorter block, such as a caption or a heading, is not worth a lens. */
const LEAST_CHARACTERS = 60;

const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;
const LIST_ITEM = /^\s*([-*+]|\d{1,9}[.)])\s/;
const HEADING = /^ {0,3}#{1,6}(\s|$)/;
const UNDERLINE = /^ {0,3}(=+|-+)\s*$/;
/** How a block starts that is markup or code. */
const NOT_PROSE: Partial<Record<Selection['layout'], RegExp>> = {
  markdown: /^( {4}|\t|\s*(<|\[?!\[|\[[^\]]+\]:))/,
  mdx: /^((im|ex)port |\s*([<{]|\[?!\[|\[[^\]]+\]:))/,
  rst: /^(\s|\.\. |>>> |:\w+:( |$))/,
  latex: /^\s*(%|\\(?!text|emph|noindent))/,
};

/** Counted from 0. */
export interface LineSpan {
  first: number;
  last: number;
}

/** The blocks of prose that are long enough to ask about. A list is one block. */
export function paragraphSpans(lines: string[], layout: Selection['layout']): LineSpan[] {
  // The lines of a web page say little of its paragraphs.
  if (layout === 'html') return [];
  const markdown = layout === 'markdown' || layout === 'mdx';
  const blocks: LineSpan[] = [];
  const hidden = markdown ? linesOfMarkup(lines) : new Set<number>();
  let open: LineSpan | undefined;
  for (const [at, line] of lines.entries()) {
    if (hidden.has(at)) open = undefined;
    if (hidden.has(at) || !line.trim()) continue;
    const adjoins = open?.last === at - 1;
    if (markdown && UNDERLINE.test(line)) {
      if (adjoins && !LIST_ITEM.test(lines[open!.first]!)) blocks.pop();
      open = undefined;
      continue;
    }
    const inList = markdown && open && LIST_ITEM.test(lines[open.first]!);
    if (open && (adjoins || (inList && (LIST_ITEM.test(line) || /^\s/.test(line))))) open.last = at;
    else blocks.push((open = { first: at, last: at }));
  }
  return blocks.filter(({ first, last }) => {
    if (NOT_PROSE[layout]?.test(lines[first]!)) return false;
    const text = lines.slice(first, last + 1).join(' ');
    return (
      text.replace(/\]\([^()]*\)/g, '').trim().length >= LEAST_CHARACTERS && /\p{L}/u.test(text)
    );
  });
}

/** Front matter, fenced code and headings. */
function linesOfMarkup(lines: string[]): Set<number> {
  const hidden = new Set<number>();
  const mark = /^(---|\+\+\+)\s*$/.exec(lines[0] ?? '')?.[1];
  const matterEnd = lines.findIndex((line, at) => at > 0 && line.trimEnd() === mark);
  let fence: string | undefined;
  for (const [at, line] of lines.entries()) {
    const found = at > matterEnd ? FENCE.exec(line)?.[1] : undefined;
    if (at <= matterEnd || fence || found || HEADING.test(line)) hidden.add(at);
    if (!fence) fence = found;
    else if (found?.startsWith(fence) && line.trim() === found) fence = undefined;
  }
  return hidden;
}
