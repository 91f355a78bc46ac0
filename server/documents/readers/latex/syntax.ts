// LaTeX's source as a tree of braces. The parsers on npm take over a gigabyte for a long book.
import { requireShallow } from '../../refusal';

export interface Node {
  kind: 'text' | 'command' | 'group' | 'sign' | 'math' | 'display' | 'code' | 'omitted';
  /** A command's name, or the source of anything else but a group. */
  text: string;
  children?: Node[];
  start: number;
  end: number;
}

const TOKEN =
  /%.*(?:\r?\n(?![ \t]*\r?\n)[ \t]*)?|(?<code>\\(?:verb\*?|lstinline)([^\s\w{[]).{0,500}?\2|\\url\{[^{}]*\})|\\href\{[^{}]*\}|(?<opener>\\begin ?\{[a-z]+\*?\}|\\iffalse\b|\\[[(]|\$\$?)|\\(?<name>[a-z@]+\*?|[^])|(?<blank>\r?\n\s*\n)|(?<sign>[&~[\]^_]|#\d)|[{}]|(?:[^%\\$&~[\]^_#{}\r\n]+|[^])/gi;
const DISPLAY = /^(?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath)\*?$/;
const OMITTED =
  /^(?:[bl]?verbatim|lstlisting|minted|alltt|comment|tikzpicture|tikzcd|picture|pspicture|circuitikz|forest|algorithm\w*|thebibliography|filecontents|titlepage|keywords?|IEEEkeywords|CCSXML)\*?$/i;

/** The nodes of a source. What is left open ends with it, since a selection may stop anywhere. */
export function parsed(source: string): Node[] {
  const open: Node[] = [{ kind: 'group', text: '', children: [], start: 0, end: source.length }];
  const absent = new Set<string>();
  const tokens = new RegExp(TOKEN);
  for (let found; (found = tokens.exec(source));) {
    const { 0: text, index: start } = found;
    const { code, opener, name, blank, sign } = found.groups!;
    const siblings = open.at(-1)!.children!;
    const add = (kind: Node['kind'], value: string): Node => {
      siblings.push({ kind, text: value, start, end: tokens.lastIndex });
      return siblings.at(-1)!;
    };
    if (opener) {
      const [kind, closer] = enclosureOf(opener) ?? [];
      const from = tokens.lastIndex;
      const to = closer && !absent.has(closer) ? closingOf(source, closer, from) : -1;
      if (kind && closer && to >= 0) {
        tokens.lastIndex = to + closer.length;
        add(kind, source.slice(from, to));
      } else if (/^\\begin/.test(opener)) {
        tokens.lastIndex = start + '\\begin'.length;
        add('command', 'begin');
      } else if (opener === '$') add('text', opener);
      if (closer && closer !== '$' && to < 0) absent.add(closer);
    } else if (code) add('code', code.replace(/^\\[a-z]+\*?./, '').slice(0, -1));
    else if (name ?? blank) add('command', name ?? 'par');
    else if (sign) add('sign', sign);
    else if (text === '{')
      requireShallow(open.push(Object.assign(add('group', ''), { children: [] })));
    else if (text === '}' && open.length > 1) open.pop()!.end = tokens.lastIndex;
    else if (/^(?:[%}]|\\href)/.test(text)) continue;
    else add('text', text);
  }
  return open[0]!.children!;
}

function enclosureOf(opener: string): [Node['kind'], closer: string] | undefined {
  const name = /\{(.*)\}/.exec(opener)?.[1];
  if (name === undefined) {
    if (opener === '\\iffalse') return ['omitted', '\\fi'];
    return [
      /\$\$|\[/.test(opener) ? 'display' : 'math',
      opener.replace('[', ']').replace('(', ')'),
    ];
  }
  const kind = DISPLAY.test(name)
    ? 'display'
    : OMITTED.test(name)
      ? 'omitted'
      : name === 'math' && 'math';
  return kind ? [kind, `\\end{${name}}`] : undefined;
}

function closingOf(source: string, closer: string, from: number): number {
  if (closer === '$') {
    // A formula never runs over a paragraph's end, so a stray sign spoils no more than its own.
    const found = /(?<!\\)\$|\n\s*\n/.exec(source.slice(from, from + 2000));
    return found?.[0] === '$' ? from + found.index : -1;
  }
  let at = source.indexOf(closer, from);
  while (closer === '\\fi' && at >= 0 && /[a-z]/i.test(source.charAt(at + 3)))
    at = source.indexOf(closer, at + 1);
  return at;
}

/** A place in a list of nodes, from which a command takes its arguments. */
export class Cursor {
  private at = 0;
  /** What is left of a text whose first letter was an argument. */
  private rest?: Node;
  /** Where the last node that was taken ends. */
  reached = 0;

  constructor(private readonly nodes: Node[]) {}

  peek(ahead = 0): Node | undefined {
    return this.rest && ahead === 0 ? this.rest : this.nodes[this.at + ahead - Number(!!this.rest)];
  }

  next(): Node | undefined {
    const node = this.rest ?? this.nodes[this.at++];
    this.rest = undefined;
    this.reached = node?.end ?? this.reached;
    return node;
  }

  /** What stands in square brackets, if they come next. */
  option(): Node[] | undefined {
    if (!isSign(this.peek(), '[')) return undefined;
    for (let length = 1; length < 200; length++) {
      if (isSign(this.peek(length), ']'))
        return Array.from({ length: length + 1 }, () => this.next()!).slice(1, -1);
    }
    return undefined;
  }

  skipOptions(): void {
    while (this.option());
  }

  /** What stands in the next braces, or else the next letter or command, as in `\frac12`. */
  argument(): Node[] {
    while (this.peek()?.kind === 'text' && !this.peek()!.text.trim()) this.next();
    const node = this.next();
    if (node?.kind !== 'text') return node?.children ?? (node ? [node] : []);
    const text = node.text.trimStart();
    const start = node.end - text.length + 1;
    if (text.length > 1) this.rest = { ...node, text: text.slice(1), start };
    return [{ ...node, text: text.charAt(0), end: start }];
  }

  /** TeX takes no notice of the space after a command's name. */
  skipSpace(): void {
    if (this.peek()?.kind !== 'text') return;
    const node = this.next()!;
    this.rest = { ...node, text: node.text.trimStart() };
  }
}

export function isSign(node: Node | undefined, sign: string): boolean {
  return node?.kind === 'sign' && node.text === sign;
}

/** The characters of an argument that is a name or a number. */
export function nameIn(nodes: Node[] = []): string {
  return nodes
    .map(({ text, children }) => (children ? nameIn(children) : text))
    .join('')
    .trim();
}
