import { escapeText } from 'entities';
import type { Block } from '../../blocks';
import { crossReference } from '../../citations';
import { Page, type Place } from '../page/page';
import { CITATION, HEADINGS, LIST, REFERENCE, SETTINGS, TABLE, UNPRINTED } from './commands';
import { Macros } from './macros';
import { formulaText, plainMath } from './math';
import { printed } from './symbols';
import { Cursor, nameIn, type Node, parsed } from './syntax';
import { Tabular } from './tabular';

const LIGATURES = new Map([
  ['---', '—'],
  ['--', '–'],
  ['``', '“'],
  ["''", '”'],
  ['`', '‘'],
]);
const AWAITS_NOUN = /\b(?:in|by|see|of|from|following)$/i;
const MOST_LISTED = 8;

export function latexBlocks(source: string, warn: (message: string) => void): Block[] {
  const nodes = parsed(source);
  const body = nodes.findIndex(
    ({ text }, at) => text === 'begin' && nameIn(nodes[at + 1]?.children) === 'document',
  );
  const reader = new Reader();
  reader.readPreamble(nodes.slice(0, Math.max(body, 0)));
  reader.read(nodes.slice(Math.max(body, 0)));
  const listed = (names: Set<string>): string =>
    [...names].slice(0, MOST_LISTED).join(', ') +
    (names.size > MOST_LISTED ? ` and ${names.size - MOST_LISTED} more` : '');
  if (reader.included.size > 0)
    warn(
      `each file that it includes is read only as a document of its own: ${listed(reader.included)}.`,
    );
  if (reader.unknown.size > 0)
    warn(
      `these commands are not defined in it, and what they print is missing: ${listed(reader.unknown)}.`,
    );
  return reader.page.end();
}

class Reader {
  readonly page = new Page();
  readonly included = new Set<string>();
  readonly unknown = new Set<string>();
  private readonly macros = new Macros();
  private readonly environments: { name: string; tag: string; table?: Tabular }[] = [];
  /** A space is written only once words follow it, since none stays before a citation. */
  private space = '';
  /** The end of the last words that were written. */
  private said = '';
  private inCode = false;
  private ended = false;

  readPreamble(nodes: Node[]): void {
    const cursor = new Cursor(nodes);
    for (let node; (node = cursor.next());) {
      if (node.kind !== 'command' || this.macros.define(node.text, cursor)) continue;
      if (node.text === 'title') this.command(node, cursor);
    }
  }

  read(nodes: Node[]): void {
    const cursor = new Cursor(nodes);
    for (let node; !this.ended && (node = cursor.next());) {
      const { kind, text, children } = node;
      if (children) this.group(children, node);
      else if (kind === 'command') this.command(node, cursor);
      else if (kind === 'omitted') this.page.write('<hr>', node);
      else if (kind === 'code') this.words(text, node, 'code');
      else if (kind === 'math' || kind === 'display') this.formula(node);
      else if (text === '&' && this.table) this.page.write(this.table.endCell(), node);
      else if (kind === 'sign') this.words(text.replace(/[~&]/, ' '), node);
      else
        this.words(
          this.inCode ? text : text.replace(/-{2,3}|``?|''/g, (typed) => LIGATURES.get(typed)!),
          node,
        );
    }
  }

  private get table(): Tabular | undefined {
    return this.environments.at(-1)?.table;
  }

  private words(text: string, { start, end }: Place, element = this.inCode ? 'code' : ''): void {
    const words = text.trim();
    const [before, after] = [
      text.length - text.trimStart().length,
      text.length - text.trimEnd().length,
    ];
    this.space += text.slice(0, before);
    if (!words) return;
    this.said = words.slice(-12);
    const escaped = escapeText(words);
    const html = element ? `<${element}>${escaped}</${element.split(' ')[0]!}>` : escaped;
    const place = { start: Math.min(start + before, end), end: Math.max(end - after, start) };
    this.page.write((this.table?.opening() ?? '') + this.space + html, place);
    this.space = text.slice(text.length - after);
  }

  private wrapped(tag: string, nodes: Node[], place: Place): void {
    this.page.write(`${this.table?.opening() ?? ''}${this.space}<${tag}>`, place);
    this.space = '';
    this.read(nodes);
    this.page.write(`</${tag}>`, place);
  }

  /** The range of a paragraph takes in the whole of a command at either end of it. */
  private group(nodes: Node[], place: Place): void {
    const { inCode } = this;
    this.page.write('<i/>', place);
    this.read(nodes);
    this.page.write('<i></i>', place);
    this.inCode = inCode;
  }

  private formula(node: Node): void {
    const text = formulaText(node.text, this.macros);
    // The script of "m$^2$" or "CO$_2$" belongs to the word before it.
    const [, sign, script] = /^([\^_])\(?([^()^_ ]+)\)?$/.exec(text) ?? [];
    if (script) this.words(script, node, sign === '^' ? 'sup' : 'sub');
    else this.words(text, node, 'span class=math');
  }

  private command(node: Node, cursor: Cursor): void {
    const name = node.text.replace(/(?<=.)\*$/, '');
    const place = (): Place => ({ start: node.start, end: cursor.reached });
    const argument = (): Node[] => (cursor.skipOptions(), cursor.argument());
    const isBuiltIn = HEADINGS.includes(name) || UNPRINTED.has(name) || name === 'item';
    if (this.macros.define(name, cursor)) return;
    if (!isBuiltIn && this.macros.expand(node, cursor, (nodes) => this.read(nodes))) return;
    const sign = printed(name, cursor);
    if (sign !== undefined) {
      this.words(sign, place());
      if (/^(?:ss|[ao]e|aa|[olij]|pounds|euro|textmu)$/i.test(name)) cursor.skipSpace();
    } else if (name === 'begin') this.begin(nameIn(cursor.argument()), cursor, node);
    else if (name === 'end') this.end(nameIn(cursor.argument()), place());
    else if (name === 'par') this.page.write(this.table ? ' ' : '<p/>', node);
    else if (name === '\\' || name === 'tabularnewline') {
      if (/^-?[\d.]+ ?[a-z]{2}$/.test(cursor.peek(1)?.text ?? '')) cursor.option();
      if (this.table) this.page.write(this.table.endRow(), node);
      else this.space = ' ';
    } else if (name === 'item') {
      this.page.write('<li>', node);
      const label = cursor.option();
      if (label && /\p{L}{2}|\d{3}/u.test(nameIn(label))) this.wrapped('dt', label, place());
    } else if (HEADINGS.includes(name) || name === 'frametitle') {
      const level = name === 'frametitle' ? 6 : Math.max(1, HEADINGS.indexOf(name));
      this.wrapped(`h${level}`, argument(), place());
    } else if (CITATION.test(name)) {
      argument();
      // These are a part of their sentence, which would be left with a hole.
      if (/^(?:citet|textcite|citeauthor)$/i.test(name) || AWAITS_NOUN.test(this.said))
        this.words('[a cited work]', place());
      else this.space = '';
    } else if (REFERENCE.test(name))
      this.words(crossReference(`${name} ${nameIn(argument())}`), place());
    else if (/^(?:input|include|subfile)$/.test(name))
      this.included.add(nameIn(argument()) + restOfName(cursor));
    else if (name === 'multicolumn' || name === 'multirow') {
      this.table?.spans(name === 'multirow' ? 'rows' : 'columns', Number(nameIn(argument())));
      argument();
    } else if (name === 'cmidrule') while (cursor.peek() && !cursor.next()!.children);
    else if (UNPRINTED.has(name)) {
      for (let left = UNPRINTED.get(name)!; left > 0; left--) argument();
      if (UNPRINTED.get(name) === 0 && name !== 'xspace' && name !== 'footnotemark')
        cursor.skipSpace();
      if (name === 'midrule' && this.table) this.table.inHeader = false;
      if (name === 'tt' || name === 'ttfamily') this.inCode = true;
      if (name === 'footnote') this.space = '';
    } else this.styled(name, cursor, node, place);
  }

  /** Any other command is taken to print its argument. */
  private styled(name: string, cursor: Cursor, node: Node, place: () => Place): void {
    if (cursor.peek()?.children ?? cursor.peek()?.text === '[') cursor.skipOptions();
    const hasArgument = nameIn(cursor.peek()?.children) !== '';
    if (!hasArgument) return void this.unknown.add(`\\${name}`);
    const nodes = cursor.argument();
    if (name === 'caption' && !this.table) this.caption(nodes, place());
    else if (name === 'caption')
      this.page.write(`<caption>${escapeText(nameIn(nodes))}</caption>`, place());
    else if (name === 'enquote') this.wrapped('q', nodes, place());
    else if (/^text(?:super|sub)script$/.test(name)) this.wrapped(name.slice(4, 7), nodes, place());
    else if (/^(?:nice|s)frac$/.test(name))
      this.words(` ${nameIn(nodes)}/${nameIn(cursor.argument())}`, place());
    else if (name === 'ensuremath')
      this.words(plainMath(nodes, this.macros) ?? nameIn(nodes), place());
    else this.group(name === 'texttt' ? [{ ...node, text: 'tt' }, ...nodes] : nodes, place());
    if (name === 'texorpdfstring') cursor.argument();
  }

  /** With a label as LaTeX prints one, by which a table's caption is told and goes to its table. */
  private caption(nodes: Node[], place: Place): void {
    const ofTable = this.environments.some(({ name }) => name.includes('table'));
    const label: Node = { kind: 'text', text: ofTable ? 'Table 1: ' : 'Figure 1: ', ...place };
    this.wrapped('p', [label, ...nodes], place);
  }

  private begin(name: string, cursor: Cursor, place: Place): void {
    cursor.skipOptions();
    for (let left = SETTINGS.get(name) ?? 0; left > 0; left--) {
      cursor.argument();
      cursor.skipOptions();
    }
    const tag = LIST.test(name) ? 'ul' : TABLE.test(name) ? 'table' : 'div';
    this.page.write(`${this.table?.opening() ?? ''}<${tag}>`, place);
    this.environments.push({
      name,
      tag,
      table: tag === 'table' ? new Tabular(hasMidrule(cursor)) : undefined,
    });
    if (name === 'frame' && cursor.peek()?.children) this.wrapped('h6', cursor.argument(), place);
  }

  private end(name: string, place: Place): void {
    const { tag, table } = this.environments.pop() ?? {};
    if (tag && name !== 'document') this.page.write(`${table?.endRow() ?? ''}</${tag}>`, place);
    this.ended = name === 'document';
  }
}

/** The rows above a `\midrule` name the columns. */
function hasMidrule(cursor: Cursor): boolean {
  for (let [ahead, rows] = [0, 0]; rows < 4 && ahead < 500; ahead++) {
    const text = cursor.peek(ahead)?.text;
    if (text === 'midrule') return rows > 0;
    if (text === 'end') break;
    rows += Number(text === '\\');
  }
  return false;
}

/** `\input intro` has no braces, so its argument was only the first letter. */
function restOfName(cursor: Cursor): string {
  const node = cursor.peek();
  return node?.kind === 'text' && /^\w/.test(node.text) ? cursor.next()!.text : '';
}
