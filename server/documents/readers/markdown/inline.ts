import { escapeText } from 'entities';
import type { Token } from 'markdown-it';
import { closedIn, isTag } from '../page/tags';

/** Left open, these would take the rest of the document for their content. */
const SWALLOWS =
  /^<(script|style|title|textarea|xmp|plaintext|iframe|noembed|noframes)\b(?!.*\/>$)/is;

/** Authors open these in one paragraph and close them in another. */
const MAY_SPAN = ['q', 'span', 'em', 'strong', 'b', 'i', 'u', 'small', 'div', 'center'];

/** Converters leave stars against punctuation, as in "**Note:**the", where CommonMark takes none. */
const LOOSE_EMPHASIS =
  /(?<![\d/*])(\*\*?)([.,:;?“”]+|[<“.,-][^*\d]{0,80}[^\s*\d]|\p{L}[^*]{0,200}(?:[>’”—:.,-]|(?<=\*\*[^*]+) ))\1(?![\d*])/gu;

/** A parsed line of Markdown as HTML, with no more of it than changes the words. */
export function htmlOf(tokens: Token[], source: string, closedElsewhere: Set<string>): string {
  const closed = source.includes('<') ? closedIn(source) : new Set<string>();
  for (const name of MAY_SPAN) if (closedElsewhere.has(name)) closed.add(name);
  const pieces = tokens.map((token, at) => pieceOf(token, tokens[at + 1], closed));
  const opened: number[] = [];
  for (const [at, { type, markup, nesting }] of tokens.entries()) {
    if (!/^(?:em|strong)_/.test(type)) continue;
    if (nesting > 0) opened.push(at);
    const from = nesting < 0 ? opened.pop()! : undefined;
    if (from !== undefined && multiplies(markup, pieces[from - 1], pieces[at + 1]))
      pieces[from] = pieces[at] = kept(markup);
  }
  return pieces
    .join('')
    .replace(LOOSE_EMPHASIS, '$2')
    .replace(/(?<=[.?!])\*\*$/, '');
}

/** The stars of "a*b*c" and "x**2 + y**2" touch a term on their outer sides, as emphasis does not. */
function multiplies(stars: string, before = '', after = ''): boolean {
  return /[\w)]/.test(before.slice(-1)) && (stars === '*' ? /^[\w(]/ : /^[\d(]/).test(after);
}

/** Text whose stars are its own. */
function kept(text: string): string {
  return escapeText(text).replaceAll('*', '&#42;');
}

function pieceOf(token: Token, next: Token | undefined, closed: Set<string>): string {
  const { type, content } = token;
  switch (type) {
    case 'text':
      return escapeText(content);
    case 'text_special':
      return kept(content);
    case 'code_inline':
      return `<code>${kept(content)}</code>`;
    case 'formula':
      return `<span class="math">${kept(content)}</span>`;
    case 'wiki':
      return `<a href="">${escapeText(content)}</a>`;
    case 'softbreak':
    case 'hardbreak':
      // The line below a term defines it.
      return next?.type === 'text' && next.content.startsWith(': ') ? '' : '\n';
    case 'link_open':
      return `<a href="${String(token.attrGet('href'))}">`;
    case 'link_close':
      return '</a>';
    case 's_open':
      return '<s>';
    case 's_close':
      return '</s>';
    case 'tag':
    case 'html_inline': {
      const swallower = SWALLOWS.exec(content)?.[1]?.toLowerCase();
      const isMarkup = swallower
        ? closed.has(swallower)
        : type === 'tag' || /^<[!?]/.test(content) || isTag(content, closed);
      return isMarkup ? content : escapeText(content);
    }
    default:
      return '';
  }
}
