import type { Reading } from '../../files/reading';
import type { Block } from '../blocks';

import { UNREAD_EQUATION } from '../formulas';
import { blocksOf } from './blocks';
import { withoutContents, withoutFootnotes, withoutWatermarks } from './furniture';
import { seen } from './glyphs';
import { Unwrapper } from './hyphens';
import { linesOf } from './lines';
import { withoutLineNumbers, withoutMargins } from './margins';
import { inReadingOrder } from './order';
import { pagesOf } from './pages';
import { paragraphsOf } from './paragraphs';
import { type Line, usual, usualSize } from './pieces';
import { withTables } from './tables';

/** The blocks of a PDF, found from where its text is printed. */
export async function pdfBlocks(reading: Reading): Promise<Block[]> {
  const pages: Line[][] = [];
  for await (const pieces of pagesOf(reading))
    pages.push(linesOf(withoutLineNumbers(withoutWatermarks(seen(pieces)))));
  checkScans(pages, reading);

  // A manual may have more code than prose.
  const all = pages.flat();
  const prose = all.filter(({ text }) => /(?:\p{L}+,? ){5}/u.test(text));
  const sample = prose.length > 2 ? prose : all;
  // Notes and references may be longer than the text, but are not larger.
  const commonest = usualSize(sample);
  const larger = sample.filter(
    (line) => line.size > commonest * 1.06 && line.size < commonest * 1.6,
  );
  const size = prose.length > 2 && larger.length > prose.length / 4 ? usualSize(larger) : commonest;
  const lines = withoutMargins(pages, size).flatMap((page) =>
    withoutContents(inReadingOrder(withoutFootnotes(page, size)), pages.length),
  );
  const unwrapper = new Unwrapper(lines.map(({ text }) => text));
  const body = { size, font: usual(sample, ({ font }) => font) ?? '', unwrapper };
  checkSigns(lines, reading);
  const blocks = blocksOf(paragraphsOf(withTables(lines, unwrapper)), body);
  if (blocks.some((block) => 'text' in block && block.text.includes(UNREAD_EQUATION)))
    reading.warn(`equations that are printed on many levels stand as "${UNREAD_EQUATION}".`);
  return blocks;
}

function checkScans(pages: Line[][], reading: Reading): void {
  const blank = pages.filter((lines) => lines.length === 0).length;
  if (blank === pages.length) {
    throw reading.error(
      undefined,
      'it has no text, only pictures. Run text recognition (OCR) on it first.',
    );
  }
  if (blank > 0)
    reading.warn(`${blank} of its ${pages.length} pages have no text. Scans need OCR.`);
}

function checkSigns(lines: Line[], reading: Reading): void {
  // One that starts a line is a bullet.
  const garbled = lines.find(({ text }) => /.\ufffd|\ufffd(?! \p{L})/u.test(text));
  if (garbled) {
    reading.warn(
      `its fonts do not say what some signs are, first on page ${garbled.page}. They stand as "\ufffd". Use the document that it was made from, if you have it.`,
    );
  }
}
