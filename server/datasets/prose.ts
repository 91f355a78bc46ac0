import { advice } from '../advice';
import { InputError } from '../errors';
import { causeOf, type Recognised, recognisedAt } from './detect';
import type { Passage } from './example';
import { originalTextOf } from './files/text';
import { LIMITS, megabytes } from './limits';
import { markdownParagraphs } from './prose/markdown';
import { underHeadings } from './prose/outline';
import { type Paragraph, plainParagraphs } from './prose/paragraphs';
import { isProseLayout, type ProseLayout, type Reading, type ReadOptions } from './reading';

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
        ? (await import('./prose/pdf')).pdfParagraphs
        : (await import('./prose/word')).wordParagraphs;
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

/** The same, but a damaged document does not keep its folder shut. */
export function passagesFound(found: Recognised, layout: ProseLayout): Promise<Passage[]> {
  return passagesIn(found.reading, layout).catch((error: unknown) => {
    found.reading.warn(`left out: ${causeOf(error, found)}`);
    return [];
  });
}

/** The passages of a document, or of all those in a folder. */
export async function readProse(path: string, options: ReadOptions = {}): Promise<Passage[]> {
  const documents: Passage[][] = [];
  for await (const found of recognisedAt(path, options)) {
    if (found.layout && isProseLayout(found.layout)) {
      documents.push(await passagesFound(found, found.layout));
      continue;
    }
    const cause = found.layout ? 'it is a dataset, not prose.' : found.refusal;
    if (found.named) throw found.reading.error(undefined, cause);
    found.reading.warn(`left out: ${cause}`);
  }
  if (documents.length === 0) {
    throw new InputError(`${path}: it holds no plain text, Markdown, Word (.docx) or PDF file.`);
  }
  return documents.flat();
}

function hasWords(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}
