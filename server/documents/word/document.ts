import { LIMITS } from '../../files/limits';
import { checkLength, OfficeFile } from '../../files/office';
import type { Reading } from '../../files/reading';
import type { Block } from '../blocks';
import { withCaptions } from '../captions';
import { withGuessedHeadings } from '../readers/plain';
import { Refusal } from '../refusal';
import { endsSentence, hasWords, unwrapped } from '../wording';
import { Fields } from './fields';
import { isStandIn, type Surroundings, WordParagraph } from './paragraph';
import { type Style, Styles } from './styles';
import { type CellReader, tableOf } from './table';
import { Element, type Tree } from './xml';

const FURNITURE =
  /^(?:subtitle|author$|toc|table ?of ?(?:figures|authorities)|index ?(?:\d|heading)|(?:foot|end)note ?text)|bibliography/i;
const CODE = /^(?:source ?code|html ?preformatted|code(?: ?block)?)$/i;
const LIST = /^list ?(?:bullet|number)/i;
const TYPED_BULLET = /^\s*(?:[•◦▪‣·]\s*|[-–*]\s+(?=\p{L})|(?:\d{1,2}|[a-z])[.)]\t|\d{1,2}\) )/u;

const LONGEST_HEADING = 100;
/** Below Word's nine levels. */
const BOLD_LEVEL = 10;

/** The blocks of a .docx file's body. Its headers, notes and comments are other parts. */
export async function wordBlocks(reading: Reading): Promise<Block[]> {
  const file = await OfficeFile.open(reading, LIMITS.wordBytes);
  try {
    const styles = new Styles(new Element(file.events('word/styles.xml')).whole());
    return new Body(reading, styles).read(new Element(file.events('word/document.xml')));
  } catch (error) {
    if (error instanceof Refusal) throw reading.error(undefined, error.message);
    if (!(error instanceof RangeError)) throw error;
    throw reading.error(undefined, 'its parts nest too deeply. Save it again from Word.');
  }
}

class Body implements Surroundings {
  readonly fields = new Fields();
  private readonly bold = new Set<Block>();
  private readonly captions = new Set<Block>();
  private length = 0;
  private afterEquation = false;

  constructor(
    private readonly reading: Reading,
    readonly styles: Styles,
  ) {}

  read(document: Element): Block[] {
    const blocks = withCaptions(this.blocksIn(document), this.captions);
    if (this.fields.hiding)
      this.warn(
        'a field in it never ends, so its last part was left out. Save it again from Word.',
      );
    if (!blocks.some(({ kind }) => kind === 'heading')) return withGuessedHeadings(blocks);
    // Beside headings that are styled as such, only a line in bold may be another.
    return blocks.map((block) =>
      block.kind === 'paragraph' && this.bold.has(block)
        ? { ...block, kind: 'heading', level: BOLD_LEVEL }
        : block,
    );
  }

  blocksIn(container: Element): Block[] {
    return this.contentOf(container).blocks;
  }

  warn(message: string): void {
    this.reading.warn(message);
  }

  private readonly contentOf: CellReader = (container) => {
    const blocks: Block[] = [];
    let isBold = true;
    let properties: Tree | undefined;
    let paragraph = new WordParagraph(this);
    const finish = (): void => {
      isBold &&= paragraph.isBold;
      this.add(paragraph, blocks);
      paragraph = new WordParagraph(this);
    };
    const visit = (parent: Element): void => {
      for (const child of parent) {
        if (child.name === 'p') {
          paragraph.read(child);
          if (!paragraph.runsOn) finish();
        } else if (child.name === 'tbl') {
          finish();
          blocks.push(tableOf(child, this.contentOf));
        } else if (child.name === 'tcPr') properties = child.whole();
        else if (child.name === 'sdtPr' && isStandIn(child.whole())) return;
        else if (child.name === 'altChunk')
          this.warn('a file that is embedded in it was left out. Save it again from Word.');
        else if (!/^(?:del|moveFrom|Fallback)$/.test(child.name)) visit(child);
      }
    };
    visit(container);
    finish();
    return { blocks, isBold, properties };
  };

  private add({ text, style, isBold, isDisplayed, boxes }: WordParagraph, blocks: Block[]): void {
    checkLength(this.reading, (this.length += text.length));
    for (const block of text.trim() ? blocksFor(text, style) : []) {
      const last = blocks.at(-1);
      // A displayed equation is a part of the sentence around it.
      const goesOn = isDisplayed || (this.afterEquation && /^\s*\p{Ll}/u.test(text));
      if (block.kind === 'list' && last?.kind === 'list') last.items.push(block.items[0]!);
      else if (goesOn && block.kind === 'paragraph' && last?.kind === 'paragraph')
        last.text += ` ${block.text}`;
      else blocks.push(block);
      if (isBold && !endsSentence(text.trim()) && /^[^=:]{1,80}$/.test(text)) this.bold.add(block);
      if (style.names.some((name) => /caption/i.test(name))) this.captions.add(block);
      this.afterEquation = isDisplayed;
    }
    for (const block of boxes.flat()) blocks.push(block);
  }
}

function blocksFor(text: string, { names, format }: Style): Block[] {
  const [name = ''] = names;
  if (FURNITURE.test(name)) return [];
  if (CODE.test(name)) return [{ kind: 'gap' }];
  const level = levelOf(name, format.outlineLevel);
  // Contracts number their clauses with the styles of headings.
  const isClause = text.length > LONGEST_HEADING && endsSentence(text.trim());
  if (level !== undefined && !isClause)
    return hasWords(text) ? [{ kind: 'heading', text, level }] : [];
  const isListed = format.list === undefined ? LIST.test(name) : format.list !== '0';
  if (isListed && level === undefined) return [{ kind: 'list', items: [text] }];
  // People type lists and paragraphs with line breaks too.
  return text
    .split(/\n(?:[ \t]*\n|(?=[•◦▪‣·]))/)
    .filter((piece) => piece.trim())
    .map((piece) =>
      TYPED_BULLET.test(piece)
        ? { kind: 'list', items: [piece.replace(TYPED_BULLET, '')] }
        : { kind: 'paragraph', text: unwrapped(piece) },
    );
}

/** The title stands above "heading 1". */
function levelOf(styleName: string, outlineLevel = '9'): number | undefined {
  if (/^title/i.test(styleName)) return 0;
  if (outlineLevel !== '9') return Number(outlineLevel) + 1;
  return /^heading/i.test(styleName) ? Number(/\d/.exec(styleName)?.[0] ?? 1) : undefined;
}
