// The blocks that documentation sites add to Markdown, as rules for markdown-it.
import type { MarkdownIt, StateBlock } from 'markdown-it';
import { requireShallow } from '../../refusal';
import { isBlock } from '../page/roles';
import { endOf, tagAt } from './components';

type Rule = (state: StateBlock, line: number, end: number, silent: boolean) => boolean;

/** A rule that may end the paragraph above it. */
const INTERRUPTS = { alt: ['paragraph', 'reference', 'blockquote'] };

/** Attributes, an end of block, an abbreviation, a label, a template's tag, a place for contents. */
const MARKER =
  /^(?:(?:\{:[^{}]*\})+|\^|\*\[[^\]]+\]:.*|\([\w:.-]+\)=|\{\{[<%][^{}]*[>%]\}\}|\{%[^{}]*%\}|\[\[?_?TOC_?\]\]?|:{3,}.*|\/{3}(?: \w.*)?)$/i;
/** What opens a callout or a tab, and is followed by its title. */
const CALLOUT =
  /^(?:\[![a-z]+\]|\*\*(?:note|tip|warning)\*\*$|(?:!!!|\?\?\?\+?) ?[a-z]+(?: [a-z ]*)?(?:".*")?$|=== ".*"$)/i;
/** What opens and closes lines that are no prose. */
const FENCES: [RegExp, RegExp][] = [
  [/^\$\$(?!.*\$\$.*\p{L})/u, /\$\$/],
  [/^\\\[$/, /\\\]/],
  [
    /^\\begin\{(?:equation|align|gather|eqnarray|multline)/,
    /\\end\{(?:equation|align|gather|eqnarray|multline)/,
  ],
  [/^\{(?:%-?|\{[<%]) ?(?:highlight|comment)\b/, /(?:end|\/)(?:highlight|comment)\b/],
  [/^%%/, /%%/],
];
const LONGEST_FENCE = 500;
/** What these hold is HTML. Other elements and components wrap Markdown. */
const RAW = /^(?:p|h\d|table|t[rdh]|thead|tbody|tfoot|caption|[uod]l|li|d[dt]|pre|hr|title)$/;

export function blockRules({ block: { ruler } }: MarkdownIt, mdx: boolean): void {
  const rules: [string, Rule, typeof INTERRUPTS?][] = [
    ['depth', ({ level }) => (requireShallow(level), false)],
    ['indented', indented(mdx)],
    ['not_prose', notProse],
    ['marker', marker, INTERRUPTS],
    ['script', script(mdx)],
    ['footnote', footnote, INTERRUPTS],
    ['wrapper', wrapper(mdx), INTERRUPTS],
    ['element', element],
  ];
  for (const [name, rule, options] of rules) ruler.before('table', name, rule, options);
  ruler.after('table', 'loose_table', looseTable);
}

function startOf({ bMarks, tShift }: StateBlock, line: number): number {
  return bMarks[line]! + tShift[line]!;
}

function lineOf(state: StateBlock, line: number): string {
  return state.src.slice(startOf(state, line), state.eMarks[line]).trimEnd();
}

function isCode({ sCount, blkIndent }: StateBlock, line: number): boolean {
  return sCount[line]! - blkIndent >= 4;
}

function skip(state: StateBlock, to: number, type = 'hr'): true {
  state.push(type, 'hr', 0).map = [state.line, to];
  state.line = to;
  return true;
}

/** What is indented under a callout or a tag is not code. MDX has no indented code at all. */
function indented(mdx: boolean): Rule {
  return (state, line, end) => {
    const { blkIndent, tokens } = state;
    const last = tokens.at(-1);
    const isHtml = last?.type === 'wrapper' || last?.type === 'html_block';
    const isHeld =
      last?.type === 'callout' ||
      (isHtml && (last.map?.[1] === line || state.src[startOf(state, line)] === '<'));
    if (!(mdx || isHeld) || !isCode(state, line)) return false;
    state.blkIndent = state.sCount[line]!;
    state.level++;
    state.md.block.tokenize(state, line, end);
    state.level--;
    state.blkIndent = blkIndent;
    return true;
  };
}

const marker: Rule = (state, line, _, silent) => {
  const text = isCode(state, line) ? '' : lineOf(state, line);
  const type = CALLOUT.test(text) ? 'callout' : MARKER.test(text) ? 'marker' : undefined;
  // GitHub has no titles, so a sentence after its marker is the callout's text.
  if (!type || /^\[!.*[.!?]$/.test(text)) return false;
  // Quarto gives a callout its title as a heading.
  const isTitled = /^:::.*callout/.test(text) && state.src[startOf(state, line + 1)] === '#';
  return silent || skip(state, line + 1 + Number(isTitled), type);
};

const notProse: Rule = (state, line, end) => {
  const text = lineOf(state, line);
  const closer = FENCES.find(([opener]) => opener.test(text))?.[1];
  for (let at = line; closer && at < Math.min(end, line + LONGEST_FENCE); at++) {
    if (closer.test(at === line ? text.slice(2) : lineOf(state, at))) return skip(state, at + 1);
  }
  return false;
};

/** MDX's imports, exports and expressions. Sites take an import in plain Markdown too. */
function script(mdx: boolean): Rule {
  return (state, line, end) => {
    const [text, start] = [lineOf(state, line), startOf(state, line)];
    let next = line + 1;
    if (mdx && text.startsWith('{')) {
      const close = text.startsWith('{/*')
        ? state.src.slice(start, start + 50_000).indexOf('*/}') + start + 3
        : endOf(state.src, start, '}');
      if (close === undefined || close < start + 3) return false;
      while (next < end && state.bMarks[next]! < close) next++;
      return !state.src.slice(close, state.eMarks[next - 1]).trim() && skip(state, next, 'marker');
    }
    const statement = mdx
      ? /^import (?:.*['"{]|\* )|^export (?:const|let|var|default|function|async|class|[{*])/
      : /^import .* from ['"].*['"];?$/;
    if (!statement.test(text.slice(0, 300))) return false;
    // A blank line ends it, unless it goes on indented.
    while (
      next < end &&
      !(state.isEmpty(next - 1) && /^[^\s})\]]/.test(state.src.charAt(state.bMarks[next]!)))
    )
      next++;
    return skip(state, next);
  };
}

const footnote: Rule = (state, line, end, silent) => {
  if (!/^\[\^[^\]\s]+\]:/.test(lineOf(state, line))) return false;
  if (silent) return true;
  const goesOn = (at: number): boolean =>
    state.isEmpty(at) ||
    state.sCount[at]! >= state.blkIndent + 2 ||
    (!state.isEmpty(at - 1) && !/^[#<]/.test(lineOf(state, at)));
  let next = line + 1;
  while (next < end && goesOn(next)) next++;
  return skip(state, next, 'marker');
};

/** A tag around Markdown. It is taken alone, where CommonMark would take all up to a blank line. */
function wrapper(mdx: boolean): Rule {
  return (state, line, end, silent) => {
    const start = startOf(state, line);
    const tag = state.src[start] === '<' && tagAt(state.src, start, 'div');
    if (!tag || isCode(state, line)) return false;
    let last = line;
    while (last + 1 < end && state.eMarks[last]! < tag.end) last++;
    const rest = state.src.slice(tag.end, state.eMarks[last]);
    const name = tag.name.toLowerCase();
    const isElement = tag.name === name || tag.name === name.toUpperCase();
    const wraps =
      isElement && isBlock(name)
        ? mdx || !RAW.test(name)
        : !/^(?:script|style|textarea|math|svg)$/.test(tag.name) &&
          !rest.trim() &&
          (!silent || (!isElement && (mdx || tag.html.startsWith('</'))));
    if (!wraps || name === 'pre' || tag.end > state.eMarks[last]!) return false;
    if (silent) return true;
    Object.assign(state.push('wrapper', '', 0), { content: tag.html, map: [line, last + 1] });
    state.line = rest.trim() ? last : last + 1;
    if (!rest.trim()) return true;
    // What follows the tag is read as if its line began there.
    [state.bMarks[last], state.tShift[last]] = [tag.end, rest.search(/\S/)];
    state.sCount[last] = state.blkIndent;
    state.level++;
    state.md.block.ruler.getRules('').some((rule) => rule(state, last, end, false));
    state.level--;
    return true;
  };
}

/** HTML ends with the line that closes it, so that Markdown may follow with no blank line. */
const element: Rule = (state, line, end) => {
  const name = /^<([a-z]+\d?)[\s>]/.exec(lineOf(state, line))?.[1] ?? '';
  if (!RAW.test(name) || name === 'pre' || isCode(state, line)) return false;
  let [next, depth] = [line, 0];
  do {
    const text = lineOf(state, next++);
    depth += text.split(new RegExp(`<${name}\\b`)).length - text.split(`</${name}>`).length;
  } while (
    depth > 0 &&
    next < end &&
    !state.isEmpty(next) &&
    state.sCount[next]! >= state.blkIndent
  );
  const content = state.getLines(line, next, state.blkIndent, true);
  Object.assign(state.push('html_block', '', 0), { content, map: [line, next] });
  state.line = next;
  return true;
};

/** Rows between bars with no line of dashes, or with one of another width, as Kramdown allows. */
const looseTable: Rule = (state, line, end) => {
  const rows: string[] = [];
  while (
    line + rows.length < end &&
    /^\|(?:.*\||[-:=| +]+)$/.test(lineOf(state, line + rows.length))
  )
    rows.push(lineOf(state, line + rows.length));
  if (rows.length < 2 || isCode(state, line)) return false;
  const isRule = (row: string): boolean => /^[-:=| +]+$/.test(row);
  const headed = isRule(rows[1]!);
  state.push('table_open', 'table', 1).map = [line, line + rows.length];
  for (const [at, row] of rows.entries()) {
    if (isRule(row)) continue;
    state.push('tr_open', 'tr', 1).map = [line + at, line + at + 1];
    const tag = headed && at === 0 ? 'th' : 'td';
    for (const cell of row.slice(1, -1).split(/(?<!\\)\|/)) {
      state.push(`${tag}_open`, tag, 1);
      state.push('inline', '', 0).content = cell.trim();
      state.push(`${tag}_close`, tag, -1);
    }
    state.push('tr_close', 'tr', -1);
  }
  state.push('table_close', 'table', -1);
  state.line += rows.length;
  return true;
};
