import { extractTextItems, getDocumentProxy } from 'unpdf';
import { wholeFile } from '../files/office';
import type { Reading } from '../files/reading';
import { unreadable } from '../files/text';
import type { Block } from './blocks';
import { plainBlocks } from './readers/plain';
import { type Run, textOfRuns } from './runs';
import { SENTENCE_END } from './wording';

interface PrintedLine {
  text: string;
  left: number;
  /** The baseline's height above the foot of the page. */
  y: number;
  size: number;
}

/** The paragraphs of a PDF's text, found from the spacing of its lines. */
export async function pdfBlocks(reading: Reading): Promise<Block[]> {
  const pages = await pagesOf(reading);
  const blank = pages.filter((lines) => lines.length === 0).length;
  if (blank === pages.length) {
    throw reading.error(
      undefined,
      'it has no text, only pictures. Run text recognition (OCR) on it first.',
    );
  }
  if (blank > 0)
    reading.warn(`${blank} of its ${pages.length} pages have no text. Scans need OCR.`);

  const lines = withoutMargins(pages);
  const drops = lines.slice(1).map((line, at) => (lines[at]!.y - line.y) / line.size);
  // The lower quartile, since paragraphs of two lines make half of all drops wide ones.
  const downward = drops.filter((drop) => drop > 0.5).sort((a, b) => a - b);
  const leading = Math.min(downward[downward.length >> 2] ?? 1.2, 2.4);
  const pieces = lines.map((line, at) => {
    const [next, drop] = [lines[at + 1], drops[at] ?? 0];
    if (!next) return line.text;
    // After a full stop, an indent or a new page or column starts a paragraph.
    const turns =
      SENTENCE_END.test(line.text) && (drop < 0 || next.left > line.left + line.size / 2);
    if (turns || drop > leading * 1.25 || Math.abs(next.size - line.size) > 1)
      return `${line.text}\n\n`;
    if (!/\p{L}-$/u.test(line.text)) return `${line.text}\n`;
    return /^\p{Ll}/u.test(next.text) ? line.text.slice(0, -1) : line.text;
  });
  return plainBlocks(pieces.join(''));
}

async function pagesOf(reading: Reading): Promise<PrintedLine[][]> {
  const bytes = new Uint8Array(await wholeFile(reading));
  try {
    // At any other verbosity PDF.js prints its warnings among our results.
    const pdf = await getDocumentProxy(bytes, { verbosity: 0 });
    const { items } = await extractTextItems(pdf).finally(() => pdf.loadingTask.destroy());
    return items.map((page) => {
      const lines: (Omit<PrintedLine, 'text'> & { runs: Run[] })[] = [];
      for (const { str, x, y, fontSize } of page) {
        const last = lines.at(-1);
        if (last && Math.abs(last.y - y) < last.size * 0.6) {
          const raised = y - last.y > last.size * 0.15 && fontSize < last.size;
          last.runs.push({ text: str, position: raised ? 'raised' : undefined });
        } else if (str.trim())
          lines.push({ runs: [{ text: str }], left: x, y, size: fontSize || 1 });
      }
      return lines.map(({ runs, ...line }) => ({ ...line, text: textOfRuns(runs).trim() }));
    });
  } catch (error) {
    if (error instanceof Error && error.name === 'PasswordException') {
      throw reading.error(undefined, 'it needs a password. Save a copy without one.');
    }
    throw unreadable(reading.file, error);
  }
}

/** All lines but page numbers, and the headers and footers that recur in one place on most pages. */
function withoutMargins(pages: PrintedLine[][]): PrintedLine[] {
  const keyOf = ({ text, y }: PrintedLine): string =>
    `${Math.round(y)} ${text.replace(/\d+/g, '')}`;
  const counts = new Map<string, number>();
  for (const line of pages.flat()) counts.set(keyOf(line), (counts.get(keyOf(line)) ?? 0) + 1);
  return pages.flatMap((lines) => {
    const heights = lines.map(({ y }) => y).sort((a, b) => a - b);
    const atEdge = ({ y }: PrintedLine): boolean => y === heights[0] || y === heights.at(-1);
    const recurs = (line: PrintedLine): boolean =>
      counts.get(keyOf(line))! > Math.max(1, pages.length / 3);
    return lines.filter((line) => !atEdge(line) || !(recurs(line) || /^\d{1,4}$/.test(line.text)));
  });
}
