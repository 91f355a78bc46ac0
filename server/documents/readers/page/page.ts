import { Parser } from 'htmlparser2';
import type { Block, Paragraph, Range } from '../../blocks';
import { requireFewCells, requireShallow } from '../../refusal';
import { joinedWordsOf } from '../../tables';
import { asideOf, cellOf, headingOf, listOf, titlesIn } from './containers';
import { Grid } from './grid';
import { Line, type Setting } from './line';
import { formulaOf } from './mathml';
import { type Attributes, isBlock, type Role, roleOf } from './roles';

export type Place = Required<Range>;
/** What is left to do when an element closes. */
type Closing = (() => void) | undefined;

/** Makes blocks of HTML. Markdown, LaTeX and reStructuredText are read by writing theirs to it. */
export class Page {
  private readonly parser = new Parser(
    {
      onopentag: (name, attributes) => this.open(name, attributes),
      ontext: (text) => this.text(text),
      onclosetag: (_, implied) => this.close(implied),
    },
    { recognizeSelfClosing: true },
  );
  private written = 0;
  /** The place of what is being written, or else how far its offsets are from the original's. */
  private origin: Place | number = 0;
  /** Where the next paragraph starts, and where the last thing that was read ends. */
  private start?: number;
  private reached = 0;

  private readonly closings: Closing[] = [];
  private blocks: Block[] = [];
  private readonly main: Block[][] = [];
  private line = new Line();
  private setting: Setting = {};
  /** A term that waits for its definition. */
  private term?: Paragraph;
  private grid?: Grid;
  private formula?: string[];
  private cells = 0;
  private afterBreak = false;
  private readonly inside = { furniture: 0, content: 0, part: 0 };

  /** Only a site's page has margins. Anything else is content throughout. */
  constructor({ ofSite = false } = {}) {
    this.inside.content = Number(!ofSite);
  }

  /** `html` stands for a place in the original, or is the original itself from an offset on. */
  write(html: string, origin: Place | number): void {
    this.origin = typeof origin === 'number' ? origin - this.written : origin;
    this.written += html.length;
    this.parser.write(html);
  }

  end(): Block[] {
    this.parser.end();
    this.flush();
    this.releaseTerm();
    const main = this.main.flat();
    // The title may stand above the main content.
    return main.length > 0 ? [...titlesIn(this.blocks).slice(-1), ...main] : this.blocks;
  }

  private get here(): Place {
    const { origin, parser } = this;
    if (typeof origin !== 'number') return origin;
    return { start: origin + parser.startIndex, end: origin + parser.endIndex + 1 };
  }

  private open(name: string, attributes: Attributes): void {
    requireShallow(this.closings.length);
    if (this.inside.furniture === 0 && this.line.isBlank) this.start ??= this.here.start;
    if (this.inside.furniture > 0) this.closings.push(undefined);
    else if (this.formula || name === 'math') this.closings.push(this.openFormula(name));
    else this.closings.push(this.opened(roleOf(name, attributes), name, attributes));
  }

  private close(implied: boolean): void {
    if (!implied) this.reached = this.here.end;
    this.closings.pop()?.();
  }

  private text(text: string, setting = this.setting): void {
    if (this.inside.furniture > 0) return;
    if (this.formula) {
      if (text.trim()) this.formula.push(text.replace(/[\u2061-\u2064]/g, ''));
      return;
    }
    this.line.add(text, setting);
    if (!text.trim()) return;
    const { start, end } = this.here;
    const isOriginal = typeof this.origin === 'number';
    this.start ??= start + (isOriginal ? text.length - text.trimStart().length : 0);
    this.reached = end - (isOriginal ? text.length - text.trimEnd().length : 0);
    this.afterBreak = false;
  }

  private flush(): void {
    if (!this.line.isBlank) {
      const block = this.line.block(this.start ?? this.reached, this.reached, !this.inside.part);
      if (this.term?.text && block.kind === 'paragraph') {
        block.text = `${this.term.text.replace(/ ?:$/, '')}: ${block.text}`;
        this.term = undefined;
      }
      this.releaseTerm();
      this.blocks.push(block);
    }
    if (!this.line.isEmpty) this.line = new Line();
    this.start = undefined;
  }

  private opened(role: Role, name: string, attributes: Attributes): Closing {
    switch (role) {
      case 'gap':
        this.flush();
        this.blocks.push({ kind: 'gap' });
        return this.counted('furniture');
      case 'furniture':
        return this.counted('furniture');
      case 'break':
        // Two in a row are how many pages part their paragraphs.
        if (this.afterBreak) this.flush();
        this.text(' ');
        this.afterBreak = true;
        return undefined;
      case 'raised':
      case 'lowered':
        return this.set({ position: role });
      case 'link':
        return this.set({ target: attributes.href });
      case 'code':
        return this.set({ code: true });
      case 'formula':
        return this.set({ formula: true }, isBlock(name) ? this.division(name) : undefined);
      case 'quotation':
        this.text('“');
        return () => this.text('”');
      case 'picture':
        this.text(attributes.alt?.replace(/^\{\\\w+style (.*)\}$/, '$$$1$$') ?? '', {
          formula: true,
        });
        return undefined;
      case 'inline':
        return undefined;
      case 'block':
        return this.division(name);
      case 'row':
        return () => this.grid?.endRow();
      case 'table':
        return this.openTable();
      default:
        return this.container(role, name, attributes);
    }
  }

  private container(role: Role, name: string, attributes: Attributes): Closing {
    const { grid } = this;
    const isContent = this.inside.content > 0;
    if (role === 'term') this.releaseTerm();
    return this.gathered(role, (held, place) => {
      if (role === 'heading') return [headingOf(name, held, place)];
      if (role === 'list' || role === 'item') return listOf(held, place);
      if (role === 'margin' && !isContent) return titlesIn(held);
      if (role === 'aside' || name === 'aside') return asideOf(held);
      if (role === 'main' && !isContent) this.main.push(held);
      else if (role === 'term')
        this.term = { kind: 'paragraph', text: joinedWordsOf(held), ...place };
      else if (role === 'caption' && grid) grid.caption = joinedWordsOf(held);
      else if (role === 'cell' && grid) grid.add(cellOf(name, held, place), attributes);
      else return held;
      return [];
    });
  }

  /** A term that got no definition stands alone. */
  private releaseTerm(): void {
    if (this.term) this.blocks.push(this.term);
    this.term = undefined;
  }

  private counted(kind: keyof Page['inside']): () => void {
    this.inside[kind]++;
    return () => this.inside[kind]--;
  }

  private set(setting: Setting, closing?: Closing): Closing {
    const outer = this.setting;
    this.setting = { ...outer, ...setting };
    return () => {
      this.setting = outer;
      closing?.();
    };
  }

  private division(name: string): Closing {
    this.flush();
    this.start = this.here.start;
    return () => {
      this.flush();
      if (name === 'dl') this.releaseTerm();
    };
  }

  private gathered(role: Role, make: (held: Block[], place: Place) => Block[]): () => void {
    this.flush();
    const [outer, { start }] = [this.blocks, this.here];
    const kind = /main|article/.test(role)
      ? 'content'
      : /item|cell|heading|term/.test(role) && 'part';
    const leave = kind && this.counted(kind);
    this.blocks = [];
    return () => {
      this.flush();
      if (role === 'item') this.releaseTerm();
      if (leave) leave();
      for (const block of make(this.blocks, { start, end: Math.max(start, this.reached) }))
        outer.push(block);
      this.blocks = outer;
    };
  }

  private openTable(): Closing {
    const outer = this.grid;
    const grid = (this.grid = new Grid((places) => requireFewCells((this.cells += places))));
    return this.gathered('table', (strays, place) => {
      this.grid = outer;
      const before = strays.map((block) => ({ ...block, start: place.start, end: place.start }));
      return [...before, { kind: 'table', rows: grid.end(), caption: grid.caption, ...place }];
    });
  }

  private openFormula(name: string): Closing {
    const [outer, parts] = [this.formula, (this.formula = [])];
    return () => {
      this.formula = outer;
      if (outer) outer.push(formulaOf(name, parts));
      else this.text(formulaOf(name, parts), { formula: true });
    };
  }
}
