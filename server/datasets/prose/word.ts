import { OfficeFile } from '../files/office';
import type { Reading } from '../reading';
import { caretBetween, joinedItems, tableAsText, unwrapped, withoutHeadings } from './paragraphs';

interface WordParagraph {
  text: string;
  style: string;
  heading: boolean;
  /** Whether it is an item of a list. */
  listed: boolean;
}

const BREAKS: Record<string, string> = { tab: ' ', br: ' ', cr: ' ', noBreakHyphen: '-' };

/** The paragraphs of a .docx file's body, with tracked changes accepted. */
export async function wordParagraphs(reading: Reading): Promise<string[]> {
  const file = await OfficeFile.open(reading);
  const headings = headingStyles(file);
  const blocks: { items: string[]; listed: boolean }[] = [];
  for (const { text, style, heading, listed } of paragraphsOf(file)) {
    if (text.trim() === '') continue;
    if (heading || headings.has(style)) blocks.push({ items: [], listed: false });
    else if (listed && blocks.at(-1)?.listed) blocks.at(-1)!.items.push(text);
    else blocks.push({ items: [text], listed });
  }
  const texts = blocks.map(({ items, listed }) => ({
    text: listed ? joinedItems(items) : unwrapped(items.join('')),
  }));
  const marksHeadings = blocks.some(({ items }) => items.length === 0);
  return (marksHeadings ? texts : withoutHeadings(texts)).map(({ text }) => text);
}

/** A style's id is in the author's language, but its name is always English. */
function headingStyles(file: OfficeFile): Set<string> {
  const styles = new Set<string>();
  let id = '';
  for (const event of file.events('word/styles.xml')) {
    if (event.kind !== 'open') continue;
    if (event.name === 'style') id = event.attribute('styleId') ?? '';
    const name = event.name === 'name' ? event.attribute('val') : undefined;
    if (/^(heading|title|subtitle|toc)/i.test(name ?? '')) styles.add(id);
  }
  return styles;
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
      yield { text, style: '', heading: false, listed: false };
    }
    if (event.name === 'p' && step > 0)
      open.push({ text: '', style: '', heading: false, listed: false });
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
    // Level 9 is body text.
    paragraph.heading ||= event.name === 'outlineLvl' && event.attribute('val') !== '9';
    paragraph.listed ||= event.name === 'numPr' || /^List(Bullet|Number)/.test(paragraph.style);
  }
}
