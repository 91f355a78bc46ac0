import { InputError } from '../errors';
import { layoutOf } from './detect';
import type { Passage } from './example';
import { filesAt } from './files/folder';
import { originalTextOf } from './files/text';
import { LIMITS, megabytes } from './limits';
import { markdownParagraphs } from './prose/markdown';
import { type Paragraph, plainParagraphs } from './prose/paragraphs';
import { type Layout, Reading, type ReadOptions } from './reading';

export interface ProseOptions {
  markdown: boolean;
  /** Without it, the passages' `source.file` is `-`, as for standard input. */
  file?: string;
  /** Where `text` starts in its file. Lines are given only when it is the whole file. */
  offset?: number;
}

/** One passage a paragraph or list, without markup, headings or hard wraps. */
export function passagesOf(
  text: string,
  { markdown, file = '-', offset = 0 }: ProseOptions,
): Passage[] {
  let [line, counted] = [1, 0];
  return paragraphsOf(text, markdown, file)
    .filter((paragraph) => /[\p{L}\p{N}]/u.test(paragraph.text))
    .map(({ text: words, start, end }) => {
      line += text.slice(counted, start).match(/\r\n?|\n/g)?.length ?? 0;
      counted = start;
      const range = { start: start + offset, end: end + offset };
      return { text: words, source: offset === 0 ? { file, line, ...range } : { file, ...range } };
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
    throw new InputError(`${file}: the Markdown nests too deeply. Read it with --layout text.`);
  }
}

async function textPassages(reading: Reading, markdown: boolean): Promise<Passage[]> {
  let text = '';
  for await (const piece of originalTextOf(reading)) {
    text += piece;
    if (text.length > LIMITS.proseLength) break;
  }
  return passagesOf(text, { markdown, file: reading.file });
}

export const PROSE_READERS: Partial<Record<Layout, (reading: Reading) => Promise<Passage[]>>> = {
  text: (reading) => textPassages(reading, false),
  markdown: (reading) => textPassages(reading, true),
};

/** The passages of a document, or of all those in a folder. */
export async function readProse(path: string, options: ReadOptions = {}): Promise<Passage[]> {
  const documents: Passage[][] = [];
  for await (const { file } of filesAt(path)) {
    const reading = new Reading(file, options);
    const layout = options.layout ?? (await layoutOf(reading));
    const read = layout && PROSE_READERS[layout];
    if (read) documents.push(await read(reading));
    else reading.warn('it is not prose, and was left out.');
  }
  if (documents.length === 0) {
    throw new InputError(`${path}: found no plain text, Markdown, Word (.docx) or PDF to read.`);
  }
  return documents.flat();
}
