import { LIMITS, megabytes } from '../files/limits';
import type { Reading } from '../files/reading';
import { originalTextOf } from '../files/text';
import type { Passage } from '../records/example';
import type { ProseLayout } from '../records/read-options';
import { advice } from '../system/advice';
import { InputError } from '../system/errors';
import { markdownParagraphs } from './markdown';
import { underHeadings } from './outline';
import { type Paragraph, plainParagraphs } from './paragraphs';

export interface ProseOptions {
  markdown: boolean;
  /** Without it, the passages' `source.file` is `-`, as for standard input. */
  file?: string;
  /** Where `text` starts in its file. Lines are given only when it is the whole file. */
  offset?: number;
}

/** One passage a paragraph or list, without markup or hard wraps. Headings become its topic. */
export function passagesOf(
  text: string,
  { markdown, file = '-', offset = 0 }: ProseOptions,
): Passage[] {
  let [line, counted] = [1, 0];
  return underHeadings(paragraphsOf(text, markdown, file))
    .filter((paragraph) => hasWords(paragraph.text))
    .map(({ text: words, topic, start, end }) => {
      line += text.slice(counted, start).match(/\r\n?|\n/g)?.length ?? 0;
      counted = start;
      const range = { start: start + offset, end: end + offset };
      const source = offset === 0 ? { file, line, ...range } : { file, ...range };
      return { text: words, ...(topic && { topic }), source };
    });
}

function paragraphsOf(text: string, markdown: boolean, file: string): Paragraph[] {
  const limit = markdown ? LIMITS.markdownLength : LIMITS.proseLength;
  if (text.length > limit) {
    throw new InputError(`${file}: the text is over ${megabytes(limit)}. Split it into chapters.`);
  }
  try {
    return markdown ? markdownParagraphs(text) : plainParagraphs(text);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const remedy = advice({
      terminal: 'Read it with --layout text',
      editor: 'Save it as a .txt file',
    });
    throw new InputError(`${file}: the Markdown nests too deeply. ${remedy}.`);
  }
}

/** The passages of one document. Only text has offsets: Word and PDF passages name their file. */
export async function passagesIn(reading: Reading, layout: ProseLayout): Promise<Passage[]> {
  const { file } = reading;
  if (layout === 'docx' || layout === 'pdf') {
    const read =
      layout === 'pdf'
        ? (await import('./pdf')).pdfParagraphs
        : (await import('./word')).wordParagraphs;
    return underHeadings(await read(reading))
      .filter(({ text }) => hasWords(text))
      .map(({ text, topic }) => ({ text, ...(topic && { topic }), source: { file } }));
  }
  let text = '';
  for await (const piece of originalTextOf(reading)) {
    text += piece;
    if (text.length > LIMITS.proseLength) break;
  }
  return passagesOf(text, { markdown: layout === 'markdown', file });
}

function hasWords(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}
