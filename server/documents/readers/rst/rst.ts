// reStructuredText, with Sphinx's additions. No parser on npm is both kept up and light.
import type { Block } from '../../blocks';
import { Lines } from '../../lines';
import { requireShallow } from '../../refusal';
import { Page, type Place } from '../page/page';
import { endOfIndented, endOfRun, type Line, lineOf, placeOf, typedOf } from './indentation';
import { htmlOf, substitutionsIn } from './inline';
import {
  csvTable,
  type DrawnTable,
  GRID_BORDER,
  gridTable,
  listTable,
  SIMPLE_BORDER,
  simpleTable,
} from './tables';

const ADORNMENT = /^([!-/:-@[-`{-~])\1+$/;
const BULLET = /^[-*+•](?: +|$)/;
const ENUMERATOR = /^(?:\(?(?:\d{1,3}|[a-z#]|[ivx]+)\)|(?:\d{1,3}|[a-zA-Z#]|[ivx]+)\.) +/;
const FIELD = /^:([^:`]+):(?: +|$)/;
/** The directives that hold no prose. Any other is read for what it holds. */
const NOT_PROSE =
  /^(?:code|code-block|code-cell|sourcecode|highlight|literalinclude|parsed-literal|doctest|test\w+|ipython|jupyter-\w+|plot|math|raw|image|include|toctree|contents|index|meta|role|todo|graphviz|mermaid|uml|autosummary|productionlist|bibliography|seealso|header|footer)$/;
/** These have no title, so their text may start on their first line. */
const NOTICE = /^(?:note|tip|hint|warning|caution|danger|error|attention|important|epigraph)$/;

export function rstBlocks(source: string): Block[] {
  const all = new Lines(source);
  const lines = Array.from({ length: all.count }, (_, at) =>
    lineOf(all.textOf(at), all.placeOf(at, at + 1)),
  );
  const reader = new Reader(substitutionsIn(source));
  reader.read(lines);
  return reader.page.end();
}

class Reader {
  readonly page = new Page();
  /** The ways of underlining a title, in the order in which they came, which is that of their levels. */
  private readonly styles: string[] = [];
  private depth = 0;

  constructor(private readonly substitutions: Map<string, string>) {}

  read(lines: Line[]): void {
    requireShallow(++this.depth);
    for (let at = 0; at < lines.length;) at = lines[at]!.text ? this.block(lines, at) : at + 1;
    this.depth--;
  }

  /** Reads the block that starts on a line, and gives the line after it. */
  private block(lines: Line[], at: number): number {
    const first = lines[at]!;
    const { text } = first;
    if (/^(?:\.\.|__)(?: |$)/.test(text)) {
      const end = endOfIndented(lines, at);
      this.directive(first, lines.slice(at + 1, end));
      return end;
    }
    if (GRID_BORDER.test(text) || SIMPLE_BORDER.test(text)) {
      const isGrid = text.startsWith('+');
      const end = isGrid ? endOfRun(lines, at) : endOfSimpleTable(lines, at);
      const drawn = lines.slice(at, end);
      this.table((isGrid ? gridTable : simpleTable)(typedOf(drawn)), placeOf(drawn));
      return end;
    }
    return this.title(lines, at) ?? this.list(lines, at) ?? this.paragraph(lines, at);
  }

  private title(lines: Line[], at: number): number | undefined {
    const over = Number(ADORNMENT.test(lines[at]!.text));
    const [name, under] = [lines[at + over], lines[at + over + 1]?.text ?? ''];
    if (!name?.text || !ADORNMENT.test(under) || under.length < Math.min(name.text.length, 3))
      return undefined;
    const style = `${over}${under.charAt(0)}`;
    if (!this.styles.includes(style)) this.styles.push(style);
    this.write(`h${Math.min(this.styles.indexOf(style) + 1, 6)}`, name.text, name);
    return at + over + 2;
  }

  private list(lines: Line[], from: number): number | undefined {
    const { indent, text } = lines[from]!;
    const marker = [BULLET, ENUMERATOR, FIELD].find((pattern) => pattern.test(text));
    const below = lines[from + 1];
    // "A. Smith dug it, and" is no item, since its next line is not indented.
    if (
      !marker ||
      (marker === ENUMERATOR && below?.text && below.indent <= indent && !marker.test(below.text))
    )
      return undefined;
    // Fields at the top are about the document: its author, its version.
    const isHidden =
      marker === FIELD &&
      lines.slice(0, Math.min(from, 12)).filter((line) => line.text).length <= 3 &&
      this.depth === 1;
    this.page.write(isHidden ? '<nav><ul>' : '<ul>', lines[from]!);
    let at = from;
    for (let found; lines[at]?.indent === indent && (found = marker.exec(lines[at]!.text));) {
      const [first, end] = [lines[at]!, endOfIndented(lines, at)];
      const name = found[1]?.replace(/^param /, '');
      const rest = lines.slice(at + 1, end);
      const inner =
        marker === FIELD ? (rest.find((line) => line.text)?.indent ?? 0) : indent + found[0].length;
      this.page.write('<li>', first);
      if (name) this.write('dt', name, first);
      this.read([{ ...first, text: first.text.slice(found[0].length), indent: inner }, ...rest]);
      this.page.write('</li>', placeOf(lines.slice(at, end)));
      at = end;
    }
    this.page.write(isHidden ? '</ul></nav>' : '</ul>', placeOf(lines.slice(from, at)));
    return at;
  }

  private paragraph(lines: Line[], at: number): number {
    const [first, below] = [lines[at]!, lines[at + 1]];
    if (below?.text && below.indent > first.indent && !/::$|^(?:>>>|\|) /.test(first.text)) {
      const end = endOfIndented(lines, at);
      this.page.write('<dl>', first);
      this.write('dt', first.text, first);
      this.read(lines.slice(at + 1, end));
      this.page.write('</dl>', placeOf(lines.slice(at, end)));
      return end;
    }
    let end = at + 1;
    while (
      lines[end]?.text &&
      !(lines[end]!.indent < first.indent) &&
      !lines[end - 1]!.text.endsWith('::') &&
      !/^\.\. /.test(lines[end]!.text)
    )
      end++;
    const own = lines.slice(at, end);
    const text = own
      .map((line) => (first.text.startsWith('| ') ? line.text.replace(/^\|/, '') : line.text))
      .join('\n');
    const isProse = !first.text.startsWith('>>>') && !ADORNMENT.test(text);
    if (isProse)
      this.write(
        'p',
        text.replace(/(\s?)::$/, (_, space: string) => (space ? '' : ':')),
        placeOf(own),
      );
    if (isProse && !text.endsWith('::')) return end;
    this.page.write('<hr>', first);
    return text.endsWith('::') ? endOfIndented(lines, end - 1, first.indent) : end;
  }

  private directive(first: Line, below: Line[]): void {
    const [, name = '', argument = ''] =
      /^\.\. +([\w:.-]+?) ?::(?: +(.*)|$)/.exec(first.text) ?? [];
    const kind = name.toLowerCase();
    if (!kind || kind === 'index') return;
    if (NOT_PROSE.test(kind)) {
      this.page.write('<hr>', first);
      return;
    }
    // Its options, and the rest of a long argument, come before the first blank line.
    const isHead =
      (argument !== '' && !NOTICE.test(kind) && !/^(?:version|deprecated)/.test(kind)) ||
      FIELD.test(below[0]?.text ?? '');
    const head = isHead ? below.slice(0, endOfRun(below, 0)) : [];
    const body = below.slice(head.length);
    const option = (key: string): string | undefined =>
      head
        .find(({ text }) => text.startsWith(`:${key}:`))
        ?.text.slice(key.length + 2)
        .trim();
    const [header, headerRows] = [option('header'), Number(option('header-rows') ?? 0)];
    const place = placeOf([first, ...below]);
    if (kind === 'list-table') {
      this.table(listTable(typedOf(body), headerRows), place, argument);
      return;
    }
    if (kind === 'csv-table') {
      const rows = header ? [header, ...typedOf(body)] : typedOf(body);
      const delimiter = option('delim')?.replace('tab', '\t').replace('space', ' ') || ',';
      this.table(csvTable(rows, headerRows + Number(!!header), delimiter), place, argument);
      return;
    }
    if (kind === 'rubric') {
      this.write('h6', argument, first);
      return;
    }
    const opening = {
      ...first,
      text: argument,
      indent: below.find(({ text }) => text)?.indent ?? 0,
      start: first.end - argument.length,
    };
    this.page.write('<hr>', first);
    this.read(NOTICE.test(kind) ? [opening, ...body] : body);
  }

  private table({ rows, headerRows }: DrawnTable, place: Place, caption = ''): void {
    this.page.write('<table>', place);
    this.write('caption', caption, place);
    for (const [at, cells] of rows.entries()) {
      const tag = at < headerRows ? 'th' : 'td';
      this.page.write('<tr>', place);
      for (const { lines, columns = 1, rows: height = 1 } of cells) {
        this.page.write(`<${tag} colspan=${columns} rowspan=${height}>`, place);
        // "- 5" or "1." alone in a cell is a value, and no list.
        if (lines.length === 1) this.write('p', lines[0]!.trim(), place);
        else this.read(lines.map((line) => lineOf(line, place)));
        this.page.write(`</${tag}>`, place);
      }
      this.page.write('</tr>', place);
    }
    this.page.write('</table>', place);
  }

  private write(tag: string, text: string, place: Place): void {
    this.page.write(`<${tag}>${htmlOf(text, this.substitutions)}</${tag}>`, place);
  }
}

function endOfSimpleTable(lines: Line[], at: number): number {
  let end = at + 1;
  while (end < lines.length && !(SIMPLE_BORDER.test(lines[end]!.text) && !lines[end + 1]?.text))
    end++;
  return Math.min(end + 1, lines.length);
}
