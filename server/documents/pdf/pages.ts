// Where a PDF prints its text.
import { getDocumentProxy } from 'unpdf';
import type { PDFPageProxy } from 'unpdf/pdfjs';
import { checkLength, wholeFile } from '../../files/office';
import type { Reading } from '../../files/reading';
import { unreadable } from '../../files/text';
import { completeFromDrawing, type Matrix } from './drawing';
import type { Piece } from './pieces';

/** In quarter turns. A scan is askew by less, and a watermark by more. */
const MOST_SKEW = 0.08;
/** Sideways text that is longer than this is no stamp, nor the label of an axis. */
const LONGEST_LABELS = 300;

/** The pieces of text on each page, in the order in which they are drawn. */
export async function* pagesOf(reading: Reading): AsyncGenerator<Piece[]> {
  const bytes = new Uint8Array(await wholeFile(reading));
  let length = 0;
  try {
    // At any other verbosity PDF.js prints its warnings among our results. No picture is unpacked.
    const pdf = await getDocumentProxy(bytes, { verbosity: 0, maxImageSize: 0 });
    try {
      for (let number = 1; number <= pdf.numPages; number++) {
        const page = await pdf.getPage(number);
        const pieces = upright(await directionsOn(page), number, reading);
        await completeFromDrawing(page, pieces);
        page.cleanup();
        for (const { text } of pieces) length += text.length;
        checkLength(reading, length);
        yield pieces;
      }
    } finally {
      await pdf.loadingTask.destroy();
    }
  } catch (error) {
    if (error instanceof Error && error.name === 'PasswordException') {
      throw reading.error(undefined, 'it needs a password. Save a copy without one.');
    }
    throw unreadable(reading.file, error);
  }
}

/** The text that runs in each of the four directions, each turned to run from left to right. */
async function directionsOn(page: PDFPageProxy): Promise<Piece[][]> {
  // PDF.js ends a piece at each mark, which parts the cells of a tight table.
  const { items, styles } = await page.getTextContent({ includeMarkedContent: true });
  const directions: Piece[][] = [[], [], [], []];
  let spaced = false;
  for (const item of items) {
    if (!('str' in item) || item.str === '') continue;
    const text = item.str.trim();
    const [a, b, c, d, x, y] = item.transform as Matrix;
    const turns = Math.atan2(b, a) / (Math.PI / 2);
    if (text && Math.abs(turns - Math.round(turns)) < MOST_SKEW) {
      const scale = Math.hypot(a, b) || 1;
      const left = (x * a + y * b) / scale;
      const size = Math.abs(a * d - b * c) / scale || 1;
      // PDF.js says this of a font with one sign too, and of the text that follows that sign.
      const isTyped =
        styles[item.fontName]?.fontFamily === 'monospace' && item.width > size * text.length * 0.49;
      directions[Math.round(turns) & 3]!.push({
        text,
        left,
        right: left + item.width,
        y: (x * b - y * a) / scale,
        size,
        font: isTyped ? 'monospace' : item.fontName,
        spaced: spaced || item.str.startsWith(' '),
        page: page.pageNumber,
      });
    }
    spaced = /\s$/.test(item.str);
  }
  return directions;
}

function upright(directions: Piece[][], page: number, reading: Reading): Piece[] {
  const lengths = directions.map((pieces) =>
    pieces.reduce((sum, { text }) => sum + text.length, 0),
  );
  const most = Math.max(...lengths);
  const main = lengths[0]! > 0 && most < LONGEST_LABELS / 3 ? 0 : lengths.indexOf(most);
  if (lengths.some((length, at) => at !== main && length > LONGEST_LABELS))
    reading.warn(`text that runs across the rest of page ${page} was left out.`);
  return directions[main]!;
}
