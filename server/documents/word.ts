import { OfficeFile } from '../files/office';
import type { Reading } from '../files/reading';
import type { Block, Table } from './blocks';
import { withGuessedHeadings } from './readers/plain';
import { type Run, textOfRuns } from './runs';
import { unwrapped } from './wording';

interface WordParagraph {
  runs: Run[];
  style: string;
  level?: number;
  listed?: boolean;
}

const BREAKS: Record<string, string> = { tab: ' ', br: ' ', cr: ' ', noBreakHyphen: '-' };

/** The blocks of a .docx file's body, with tracked changes accepted. */
export async function wordBlocks(reading: Reading): Promise<Block[]> {
  const file = await OfficeFile.open(reading);
  const names = styleNames(file);
  const blocks: Block[] = [];
  for (const part of paragraphsOf(file)) {
    if ('rows' in part) {
      blocks.push(part);
      continue;
    }
    const text = unwrapped(textOfRuns(part.runs));
    const name = names.get(part.style) ?? '';
    if (text === '' || /^(subtitle|toc)/i.test(name)) continue;
    const [level, last] = [part.level ?? levelOf(name), blocks.at(-1)];
    if (level !== undefined) blocks.push({ kind: 'heading', text, level });
    else if (!part.listed) blocks.push({ kind: 'paragraph', text });
    else if (last?.kind === 'list') last.items.push(text);
    else blocks.push({ kind: 'list', items: [text] });
  }
  return blocks.some(({ kind }) => kind === 'heading') ? blocks : withGuessedHeadings(blocks);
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

function* paragraphsOf(file: OfficeFile): Generator<WordParagraph | Table> {
  // A text box puts paragraphs inside a paragraph.
  const open: WordParagraph[] = [];
  // The rows of the outermost table. One inside it is only its cell's text.
  const rows: string[][][] = [];
  let [tables, ignored] = [0, 0];
  let raised = false;
  for (const event of file.events('word/document.xml')) {
    const step = { open: 1, close: -1, text: 0 }[event.kind];
    // These repeat text that stands elsewhere too.
    if (event.name === 'Fallback' || event.name === 'moveFrom') ignored += step;
    if (ignored > 0) continue;
    if (event.name === 'tbl') tables += step;
    if (tables === 1 && step > 0 && event.name === 'tr') rows.push([]);
    if (tables === 1 && step > 0 && event.name === 'tc') rows.at(-1)?.push([]);
    if (tables === 0 && rows.length > 0) {
      const cells = rows.splice(0).map((row) => row.map((cell) => ({ content: cell.join(' ') })));
      yield { kind: 'table', rows: cells };
    }
    if (event.name === 'p' && step > 0) open.push({ runs: [], style: '' });
    const paragraph = open.at(-1);
    if (!paragraph) continue;
    if (event.kind === 'text' && event.name === 't') {
      paragraph.runs.push({ text: event.text, position: raised ? 'raised' : undefined });
    }
    if (event.kind === 'close' && event.name === 'p') {
      const cell = rows.at(-1)?.at(-1);
      if (cell) cell.push(textOfRuns(open.pop()!.runs));
      else yield open.pop()!;
    }
    if (event.kind !== 'open') continue;
    if (Object.hasOwn(BREAKS, event.name)) paragraph.runs.push({ text: BREAKS[event.name]! });
    if (event.name === 'r') raised = false;
    if (event.name === 'vertAlign') raised = event.attribute('val') === 'superscript';
    if (event.name === 'pStyle') paragraph.style = event.attribute('val') ?? '';
    // Outline levels count from 0, and 9 is body text.
    if (event.name === 'outlineLvl' && event.attribute('val') !== '9')
      paragraph.level = Number(event.attribute('val') ?? 0) + 1;
    if (event.name === 'numPr' || /^List(Bullet|Number)/.test(paragraph.style))
      paragraph.listed = true;
  }
}
