import { OfficeFile } from '../files/office';
import type { Reading } from '../files/reading';
import {
  type Block,
  caretBetween,
  joinedItems,
  tableAsText,
  unwrapped,
  withGuessedHeadings,
} from './paragraphs';

interface WordParagraph {
  text: string;
  style: string;
  level?: number;
  shape?: Block['shape'];
}

const BREAKS: Record<string, string> = { tab: ' ', br: ' ', cr: ' ', noBreakHyphen: '-' };

/** The blocks of a .docx file's body, with tracked changes accepted. */
export async function wordParagraphs(reading: Reading): Promise<Block[]> {
  const file = await OfficeFile.open(reading);
  const names = styleNames(file);
  const groups: (Omit<Block, 'text'> & { items: string[] })[] = [];
  for (const { text, style, shape, level: ownLevel } of paragraphsOf(file)) {
    if (text.trim() === '') continue;
    const name = names.get(style) ?? '';
    if (/^(subtitle|toc)/i.test(name)) continue;
    const level = ownLevel ?? levelOf(name);
    if (level !== undefined) groups.push({ items: [text], level });
    else if (shape === 'list' && groups.at(-1)?.shape === 'list') groups.at(-1)!.items.push(text);
    else groups.push({ items: [text], shape });
  }
  const blocks = groups.map(({ items, ...block }) => ({
    ...block,
    text: block.shape === 'list' ? joinedItems(items) : unwrapped(items.join('')),
  }));
  return blocks.some(({ level }) => level !== undefined) ? blocks : withGuessedHeadings(blocks);
}

/** A style's id is in the author's language, but its name is always English. */
function styleNames(file: OfficeFile): Map<string, string> {
  const names = new Map<string, string>();
  let id = '';
  for (const event of file.events('word/styles.xml')) {
    if (event.kind !== 'open') continue;
    if (event.name === 'style') id = event.attribute('styleId') ?? '';
    if (event.name === 'name') names.set(id, event.attribute('val') ?? '');
  }
  return names;
}

/** The title stands above "heading 1". */
function levelOf(styleName: string): number | undefined {
  if (/^title/i.test(styleName)) return 0;
  return /^heading/i.test(styleName) ? Number(/\d/.exec(styleName)?.[0] ?? 1) : undefined;
}

function* paragraphsOf(file: OfficeFile): Generator<WordParagraph> {
  // A text box puts paragraphs inside a paragraph.
  const open: WordParagraph[] = [];
  // The rows of the outermost table. One inside it is only its cell's text.
  const rows: string[][][] = [];
  let [tables, ignored] = [0, 0];
  let [raised, wasRaised] = [false, false];
  for (const event of file.events('word/document.xml')) {
    const step = { open: 1, close: -1, text: 0 }[event.kind];
    // These repeat text that stands elsewhere too.
    if (event.name === 'Fallback' || event.name === 'moveFrom') ignored += step;
    if (ignored > 0) continue;
    if (event.name === 'tbl') tables += step;
    if (tables === 1 && step > 0 && event.name === 'tr') rows.push([]);
    if (tables === 1 && step > 0 && event.name === 'tc') rows.at(-1)?.push([]);
    if (tables === 0 && rows.length > 0) {
      const text = tableAsText(
        rows.splice(0).map((cells) => cells.map((cell) => unwrapped(cell.join(' ')))),
      );
      yield { text, style: '', shape: 'table' };
    }
    if (event.name === 'p' && step > 0) open.push({ text: '', style: '' });
    const paragraph = open.at(-1);
    if (!paragraph) continue;
    if (event.kind === 'text' && event.name === 't') {
      paragraph.text +=
        (raised && !wasRaised ? caretBetween(paragraph.text, event.text) : '') + event.text;
      wasRaised = raised;
    }
    if (event.kind === 'close' && event.name === 'p') {
      const cell = rows.at(-1)?.at(-1);
      if (cell) cell.push(open.pop()!.text);
      else yield open.pop()!;
    }
    if (event.kind !== 'open') continue;
    if (Object.hasOwn(BREAKS, event.name)) paragraph.text += BREAKS[event.name]!;
    if (event.name === 'r') raised = false;
    if (event.name === 'vertAlign') raised = event.attribute('val') === 'superscript';
    if (event.name === 'pStyle') paragraph.style = event.attribute('val') ?? '';
    // Outline levels count from 0, and 9 is body text.
    if (event.name === 'outlineLvl' && event.attribute('val') !== '9')
      paragraph.level = Number(event.attribute('val') ?? 0) + 1;
    if (event.name === 'numPr' || /^List(Bullet|Number)/.test(paragraph.style))
      paragraph.shape = 'list';
  }
}
