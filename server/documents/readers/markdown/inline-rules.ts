// What documentation sites add to a line of Markdown, as rules for markdown-it.
import type { MarkdownIt, StateInline } from 'markdown-it';
import { endOf, tagAt, valueOf } from './components';

/** A pattern at the place being read, and the type and content of the token that it makes. */
type Span = [pattern: RegExp, type: string, content?: (found: RegExpExecArray) => string];

const NOTHING = (): string => '';

/** By their first character. Each is of bounded length, which keeps reading linear. */
const SPANS: Record<string, Span[]> = {
  // Pandoc's rule, by which "$5 and $6" is no formula.
  $: [
    [
      /\$\$[^$]{1,2000}\$\$|\$(?![\s$]|[\d.,]+ [a-z]{2,} [a-z]{2})[^$`]{1,500}(?<![\s\\])\$(?!\d)/y,
      'formula',
    ],
  ],
  '\\': [
    [
      /\\{1,2}\(((?=[^)]{0,80}(?:\\[a-z]{2}|[=^]|\w_))(?:(?!\\\().){1,500}?)\\{1,2}\)/y,
      'formula',
      ([, body]) => `$${body!.trim()}$`,
    ],
  ],
  '*': [
    [/(?<=\d)\*{1,2}(?=[−-]?\d)/y, 'text_special'],
    [/\*(<(su[pb])>[^<*]{1,40}<\/\2>)\*/y, 'tag', ([, script]) => script!],
  ],
  '~': [[/(?<=\d)~~(?=\d)(?<!~~[\d.,]{1,12}~~)/y, 'text']],
  '=': [
    [/(?<![\w=])==(?=\p{L})([^=\n]{1,300})(?<!\s)==(?![\w=])/uy, 'text', ([, words]) => words!],
  ],
  '%': [[/%%[^%]{1,500}%%/y, 'text', NOTHING]],
  '^': [[/\^\[(?=[^\]]{0,40} )[^[\]]{1,500}\]/y, 'text', NOTHING]],
  '!': [[/!\[\[[^[\]]{1,300}\]\]/y, 'text', NOTHING]],
  '[': [
    [/\[\^[^[\]\s]{1,80}\]|(?<!.)\[![a-z]+\][+-]?/isy, 'text', NOTHING],
    [
      /\[\[(?=[^\]]{0,80}\p{L})([^[\]|]{1,300})(?:\|([^[\]]{1,300}))?\]\](?!\()/uy,
      'wiki',
      ([, page, words]) => words ?? page!.replace(/^#|#.*/g, ''),
    ],
    [/(?<!.)\[[ x]\] /isy, 'text', NOTHING],
  ],
  '{': [
    // Kramdown's attributes, though not a format such as {:.2f}, and then Pandoc's.
    [/\{: ?(?:[#.][a-z_]|[\w-]+=|toc\b)(?:"[^"]{0,3000}"|[^{}"]){0,500}\}/iy, 'text', NOTHING],
    [
      /(?<=[)\]`])\{ ?(?:[#.][a-z]|[\w-]+=)[^{}]{0,300}\}|\{ ?(?:[#.][a-z][^{}]{0,300}|-)\}\s*$/iy,
      'text',
      NOTHING,
    ],
    // Shortcodes, template tags, and the roles of MyST.
    [/\{\{[<%][^{}]{0,1000}[>%]\}\}|\{%[^{}]{0,1000}%\}|\{[a-z:]{2,20}\}(?=`)/y, 'text', NOTHING],
  ],
};

/** CommonMark takes no picture or link whose file has a space in its name, but authors write them. */
const LOOSE_LINKS: Record<string, Span[]> = {
  '!': [
    [
      /!\[(?:\\.|[^[\]\\]){0,10000}\]\((?:"[^"]{0,5000}"|[^()"]|\([^()]{0,80}\)){1,500}\)/y,
      'text',
      NOTHING,
    ],
  ],
  '[': [
    [
      /\[([^[\]]{1,300})\]\([^()\n]{1,300}\.[a-z]{2,5}(?:#[^()\n]{0,80})?\)/y,
      'wiki',
      ([, words]) => words!,
    ],
  ],
};

export function inlineRules({ inline: { ruler } }: MarkdownIt, mdx: boolean): void {
  ruler.before('escape', 'span', (state, silent) => span(SPANS, state, silent));
  ruler.after('image', 'loose_link', (state, silent) => span(LOOSE_LINKS, state, silent));
  if (mdx) ruler.before('html_inline', 'jsx', jsx);
}

function span(spans: Record<string, Span[]>, state: StateInline, silent: boolean): boolean {
  for (const [pattern, type, content] of spans[state.src.charAt(state.pos)] ?? []) {
    pattern.lastIndex = state.pos;
    const found = pattern.exec(state.src);
    if (!found || pattern.lastIndex > state.posMax) continue;
    return take(state, silent, pattern.lastIndex, type, content?.(found) ?? found[0]);
  }
  return false;
}

function jsx(state: StateInline, silent: boolean): boolean {
  const { src, pos } = state;
  const tag = src[pos] === '<' && tagAt(src, pos, 'span');
  if (tag) return take(state, silent, tag.end, 'tag', tag.html);
  const end = src[pos] === '{' && endOf(src, pos, '}');
  if (!end) return false;
  const constants = state.env.constants as Map<string, string>;
  return take(state, silent, end, 'text', valueOf(src.slice(pos + 1, end - 1).trim(), constants));
}

function take(
  state: StateInline,
  silent: boolean,
  end: number,
  type: string,
  content: string,
): boolean {
  if (end > state.posMax) return false;
  if (!silent) state.push(type, '', 0).content = content;
  state.pos = end;
  return true;
}
