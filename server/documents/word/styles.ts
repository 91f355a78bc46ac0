import { childOf, isOn, type Tree, valueOf } from './xml';

/** What matters of how text is formatted. What is absent is inherited. */
export interface Format {
  hidden?: boolean;
  struck?: boolean;
  doubleStruck?: boolean;
  bold?: boolean;
  /** `superscript`, `subscript` or `baseline`. */
  script?: string;
  /** Half-points above the line. */
  rise?: string;
  font?: string;
  /** From 0, where 9 is body text. */
  outlineLevel?: string;
  /** The list that it is in, where 0 is none. */
  list?: string;
}

export interface Style {
  /** Its own name, and those of the styles that it is based on. Unlike ids, they are in English. */
  names: string[];
  format: Format;
}

export function formatOf(run: Tree | undefined, paragraph?: Tree): Format {
  const fonts = childOf(run, 'rFonts');
  const numbering = childOf(paragraph, 'numPr');
  const stated: Format = {
    hidden: isOn(run, 'vanish'),
    struck: isOn(run, 'strike'),
    doubleStruck: isOn(run, 'dstrike'),
    bold: isOn(run, 'b'),
    script: valueOf(run, 'vertAlign'),
    rise: valueOf(run, 'position'),
    font: fonts?.attribute('asciiTheme') ?? fonts?.attribute('ascii'),
    outlineLevel: valueOf(paragraph, 'outlineLvl'),
    list: numbering && (valueOf(numbering, 'numId') ?? ''),
  };
  return Object.fromEntries(Object.entries(stated).filter(([, value]) => value !== undefined));
}

export function isUnread({ hidden, struck, doubleStruck }: Format): boolean {
  return [hidden, struck, doubleStruck].includes(true);
}

export class Styles {
  private readonly defined: Map<string | undefined, Tree>;
  private readonly resolved = new Map<string | undefined, Style>([
    [undefined, { names: [], format: {} }],
  ]);

  constructor(part: Tree) {
    const styles = childOf(part, 'styles')?.children.filter(({ name }) => name === 'style');
    this.defined = new Map(styles?.map((style) => [style.attribute('styleId'), style]));
  }

  /** Programs other than Word name its built-in styles without defining them. */
  get(id: string | undefined): Style {
    const known = this.resolved.get(id);
    if (known) return known;
    const definition = this.defined.get(id);
    const name = valueOf(definition, 'name') ?? id ?? '';
    // A style may be based on itself.
    this.resolved.set(id, { names: [], format: {} });
    const base = this.get(valueOf(definition, 'basedOn'));
    const own = formatOf(childOf(definition, 'rPr'), childOf(definition, 'pPr'));
    const style = { names: [name, ...base.names], format: { ...base.format, ...own } };
    this.resolved.set(id, style);
    return style;
  }
}
