import markdownIt, { type Env, type MarkdownIt, type Token } from 'markdown-it';
import { LIMITS } from '../../../files/limits';
import type { Block } from '../../blocks';
import { Lines } from '../../lines';
import { requireFewCells } from '../../refusal';
import { Page, type Place } from '../page/page';
import { closedIn } from '../page/tags';
import { blockRules } from './block-rules';
import { constantsIn } from './components';
import { frontMatterOf } from './front-matter';
import { htmlOf } from './inline';
import { inlineRules } from './inline-rules';

export type Dialect = 'markdown' | 'mdx';

/** MyST fences its callouts as if they were code. */
const NOTICE = /^\{(?:note|tip|hint|warning|caution|danger|attention|important|admonition)\}/;

const PIECE = 20_000;
const PART = new RegExp(`[^]{${PIECE},}?[.!?]\\s(?=[A-Z])|[^]+`, 'g');

const parsers: Partial<Record<Dialect, MarkdownIt>> = {};

function parserOf(dialect: Dialect): MarkdownIt {
  const parser = markdownIt({ html: true, maxNesting: LIMITS.markupNesting + 3 });
  blockRules(parser, dialect === 'mdx');
  inlineRules(parser, dialect === 'mdx');
  // Each line is parsed when it is written, so that the tokens of all are never held at once.
  parser.core.ruler.disable(['inline', 'text_join']);
  parser.validateLink = () => true;
  // A cell's text takes the tag of the two tokens around it, which are most of a long table's memory.
  parser.block.State = class extends parser.block.State {
    private cells = 0;
    private cell = '';

    override push(type: string, tag: string, nesting: -1 | 0 | 1): Token {
      const token = super.push(type, tag, nesting);
      if (tag === 'td' || tag === 'th') this.tokens.pop();
      if (type === 'inline') token.tag = this.cell;
      this.cell = /^t[hd]_open$/.test(type) ? tag : '';
      if (type === 'td_open') requireFewCells(++this.cells);
      return token;
    }
  };
  return parser;
}

export function markdownBlocks(text: string, dialect: Dialect = 'markdown'): Block[] {
  const parser = (parsers[dialect] ??= parserOf(dialect));
  const [lines, matter] = [new Lines(text), frontMatterOf(text)];
  // Blank lines in the place of the front matter leave the others their numbers.
  const top = matter?.length ?? 0;
  const body =
    text.slice(0, top).replace(/[^\r\n]+/g, ' ') + text.slice(top).replace(/^\ufeff/, '');
  const closed = closedIn(text);
  const env: Env = { tableCellBudget: Infinity, constants: constantsIn(text) };
  const tokens = parser.parse(mended(body), env);
  env.referenceBudget = Infinity;
  const page = new Page();
  const inline = (typed: string): string => {
    // Most cells of a long table have no markup.
    if (/^[a-z\d ,.%/()-]*$/i.test(typed)) return typed;
    // Kramdown has a line break as a rule at the end of the line.
    const words = typed.replace(/^: |\* \* \*$/g, '');
    const children: Token[] = [];
    parser.inline.parse(words, parser, env, children);
    return htmlOf(children, words, closed);
  };
  write(tokens, lines, page, (typed) => piecesOf(typed).map(inline).join(''));
  const blocks = page.end();
  // The title is a first level-1 heading, so a later one takes its place.
  return matter ? [{ kind: 'heading', text: matter.title, level: 1 }, ...blocks] : blocks;
}

/** A very long paragraph, cut between sentences where no markup is open, so that its tokens die young. */
function piecesOf(paragraph: string): string[] {
  if (paragraph.length < PIECE) return [paragraph];
  const pieces: string[] = [];
  for (const { 0: part, index } of paragraph.matchAll(PART)) {
    const count = (sign: string): number => part.split(sign).length - 1;
    const isPaired = ['*', '**', '`', '$', '~~', '_', '<'].every((sign) => count(sign) % 2 === 0);
    if (!isPaired || count('[') !== count(']') || count('(') !== count(')')) {
      return [...pieces, paragraph.slice(index)];
    }
    pieces.push(part);
  }
  return pieces;
}

/** With the same lines, but without what would break up a table or a formula. */
function mended(markdown: string): string {
  return markdown
    .replaceAll('\0', '')
    .replace(/^([ \t]*)\{:[^{}\n]*\}(?=\|)/gm, '$1')
    .replace(/<math\b[^<>]*>\s*<(?:(?!<math\b)[^]){0,20000}?<\/math>/g, (formula) =>
      formula.replace(/(?<=\n[ \t]*)(?=\r?\n)/g, '&#32;'),
    );
}

function write(
  tokens: Token[],
  lines: Lines,
  page: Page,
  inline: (source: string) => string,
): void {
  const open: Place[] = [];
  /** "1931. The mill shut." starts with a year, whatever Markdown makes of it. */
  let year = '';
  for (const [at, token] of tokens.entries()) {
    const { type, tag, nesting, map, content } = token;
    if (nesting < 0) {
      page.write(`</${tag}>`, open.pop()!);
      continue;
    }
    const first = type === 'paragraph_open' ? tokens[at + 1]?.content : undefined;
    const place = map && type !== 'inline' ? lines.placeOf(map[0], map[1], first) : open.at(-1)!;
    if (nesting > 0) {
      if (tag === 'li' && Number(token.info) >= 1000) year = `${token.info}${token.markup} `;
      open.push(place);
      page.write(`<${tag}>`, place);
    } else if (type === 'inline') {
      const html = year + inline(content);
      page.write(tag ? `<${tag}>${html}</${tag}>` : html, place);
      year = '';
    } else if (type === 'html_block') {
      for (const [below, line] of content
        .replace(/\n$|\\(?=_)/g, '')
        .split('\n')
        .entries())
        page.write(`${line}\n`, lines.endOf(map![0] + below) - line.length);
    } else if (type === 'fence' && NOTICE.test(token.info)) {
      const prose = content.replace(/^:[\w-]+:.*\n/gm, '');
      page.write(`<p>${inline(prose)}</p>`, place);
    } else if (type === 'wrapper') page.write(content, place);
    else if (type !== 'marker') page.write('<hr>', place);
  }
}
