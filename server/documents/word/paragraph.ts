// The words of one paragraph, as Word prints it with tracked changes accepted.
import type { Block } from '../blocks';
import { type Part, textOfParts, UNREAD_EQUATION } from '../formulas';

import { shownIn } from '../symbols';
import { partsOf, symbolOf } from './equations';
import type { Fields } from './fields';
import { type Format, formatOf, isUnread, type Style, type Styles } from './styles';
import { childOf, type Element, isOn, type Tree, valueOf } from './xml';

/** What a paragraph needs from its document. */
export interface Surroundings {
  styles: Styles;
  fields: Fields;
  blocksIn: (textBox: Element) => Block[];
  warn: (message: string) => void;
}

const SIGNS = new Map(
  Object.entries({ tab: '\t', ptab: '\t', br: '\n', cr: '\n', noBreakHyphen: '-' }),
);

/** Text that is deleted or moved away, and the reading aid printed above a Japanese word. */
const UNREAD = new Set(['del', 'moveFrom', 'rt']);

/** Half-points. Converters nudge whole lines by less. */
const LEAST_RISE = 5;

export class WordParagraph {
  style: Style = { names: [], format: {} };
  /** Whether its end is no end in print: it is a large first letter, or its mark is deleted. */
  runsOn = false;
  isBold = true;
  isDisplayed = false;
  /** What its text boxes hold. */
  readonly boxes: Block[][] = [];
  private readonly parts: Part[] = [];

  constructor(private readonly around: Surroundings) {}

  get text(): string {
    return textOfParts(this.parts);
  }

  read(parent: Element, inherited?: Format): void {
    let format = inherited;
    for (const child of parent) {
      if (child.name === 'pPr') this.describe(child.whole());
      else if (child.name === 'rPr') format = this.formatOf(child.whole());
      else if (child.name === 'sdtPr' && isStandIn(child.whole())) return;
      else if (!UNREAD.has(child.name)) this.take(child, format ?? this.style.format);
    }
  }

  private describe(properties: Tree): void {
    const { names, format } = this.around.styles.get(valueOf(properties, 'pStyle'));
    this.style = { names, format: { ...format, ...formatOf(undefined, properties) } };
    const mark = childOf(properties, 'rPr');
    this.runsOn =
      !!(childOf(mark, 'del') ?? childOf(mark, 'moveFrom')) ||
      /drop|margin/.test(childOf(properties, 'framePr')?.attribute('dropCap') ?? '');
  }

  private formatOf(properties: Tree): Format {
    const { names, format } = this.around.styles.get(valueOf(properties, 'rStyle'));
    const isMark = /^(?:foot|end)note ?reference$/i.test(names[0] ?? '');
    const implied = isMark ? { script: 'superscript' } : {};
    return { ...this.style.format, ...implied, ...format, ...formatOf(properties) };
  }

  private take(element: Element, format: Format): void {
    const { fields } = this.around;
    switch (element.name) {
      case 't':
        this.add({ text: shownIn(format.font ?? '', element.whole().text) }, format);
        break;
      case 'sym':
        this.add({ text: symbolOf(element) }, format);
        break;
      case 'oMathPara':
      case 'oMath':
        this.isDisplayed = element.name === 'oMathPara' && this.parts.length === 0;
        for (const part of partsOf(element.whole())) this.add(part, format, this.isDisplayed);
        break;
      case 'OLEObject':
        if (/^Equation/i.test(element.attribute('ProgID') ?? '')) this.addOldEquation(format);
        break;
      case 'footnoteReference':
      case 'endnoteReference':
        // The rest of the run is then the author's own mark.
        if (/1|true|on/.test(element.attribute('customMarkFollows') ?? '')) format.hidden = true;
        break;
      case 'instrText':
        fields.instruct(shownIn('', element.whole().text));
        break;
      case 'fldChar':
        this.markField(element.attribute('fldCharType'), format);
        break;
      case 'fldSimple':
        fields.begin();
        fields.instruct(element.attribute('instr') ?? '');
        fields.separate();
        this.read(element);
        this.markField('end', format);
        break;
      case 'txbxContent':
        if (!isUnread(format)) this.boxes.push(this.around.blocksIn(element));
        break;
      case 'AlternateContent': {
        // Each branch is the same thing, for another version of Word.
        const held = this.parts.length + this.boxes.length;
        for (const branch of element)
          if (this.parts.length + this.boxes.length === held) this.read(branch, format);
        break;
      }
      case 'r':
        this.read(element, { ...this.style.format });
        break;
      default:
        if (SIGNS.has(element.name)) this.add({ text: SIGNS.get(element.name)! }, format);
        else this.read(element, format);
    }
  }

  private markField(mark: string | undefined, format: Format): void {
    const { fields } = this.around;
    if (mark === 'begin') fields.begin();
    if (mark === 'separate') fields.separate();
    if (mark !== 'end') return;
    const { drawn, wasCitation } = fields.end();
    if (drawn) this.add(drawn, format);
    const before = wasCitation ? this.parts.findLast(({ text }) => text) : undefined;
    if (before) before.text = before.text.trimEnd();
  }

  private addOldEquation(format: Format): void {
    if (isUnread(format)) return;
    this.add({ text: UNREAD_EQUATION }, {});
    this.around.warn(
      'its MathType or Equation Editor 3 objects cannot be read, and stand as "[equation]". Convert them to Office Math in Word.',
    );
  }

  private add(part: Part, format: Format, isDisplayed = false): void {
    if (isUnread(format) || this.around.fields.hiding) return;
    const placed = { ...part, position: positionOf(part.text, format) };
    this.parts.push(placed);
    this.around.fields.note(placed);
    if (!/[\p{L}\p{N}]/u.test(part.text)) return;
    this.isBold &&= !!format.bold;
    this.isDisplayed = isDisplayed;
  }
}

/** Whether a content control holds contents, references, or only "Click here to enter text". */
export function isStandIn(properties: Tree): boolean {
  const gallery = valueOf(childOf(properties, 'docPartObj'), 'docPartGallery') ?? '';
  return (
    /^(?:table of contents|bibliographies|watermarks)$/i.test(gallery) ||
    !!(isOn(properties, 'showingPlcHdr') ?? childOf(properties, 'bibliography'))
  );
}

function positionOf(text: string, { script, rise }: Format): Part['position'] {
  if (script === 'superscript') return 'raised';
  if (script === 'subscript') return 'lowered';
  const height = /^\S{1,8}$/.test(text) ? Number(rise ?? 0) : 0;
  return height >= LEAST_RISE ? 'raised' : height <= -LEAST_RISE ? 'lowered' : undefined;
}
