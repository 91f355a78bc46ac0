import { LIMITS, megabytes } from '../files/limits';
import type { Reading } from '../files/reading';
import { originalTextOf } from '../files/text';
import type { Passage } from '../records/example';
import { isTextLayout, type ProseLayout, type TextLayout } from '../records/read-options';
import { InputError } from '../system/errors';
import type { Block } from './blocks';
import { withCaptions } from './captions';
import { withoutFurniture } from './furniture';
import { Lines } from './lines';
import { type Prose, underHeadings } from './outline';
import { htmlBlocks } from './readers/html';
import { latexBlocks } from './readers/latex/latex';
import { markdownBlocks } from './readers/markdown/markdown';
import { notebookBlocks } from './readers/notebook';
import { plainBlocks } from './readers/plain';
import { rstBlocks } from './readers/rst/rst';
import { subtitleBlocks } from './readers/subtitles';
import { Refusal } from './refusal';
import { unframed } from './tables';

export interface ProseOptions {
  layout: TextLayout;
  /** Without it, the passages' `source.file` is `-`, as for standard input. */
  file?: string;
  /** Where `text` starts in its file. Lines are given only when it is the whole file. */
  offset?: number;
  /** Hears of what the text refers to and does not hold. */
  warn?: (message: string) => void;
}

type TextReader = (text: string, warn: (message: string) => void) => Block[];

const READERS: Record<TextLayout, [read: TextReader, longest: number]> = {
  text: [plainBlocks, LIMITS.proseLength],
  markdown: [(text) => markdownBlocks(text, 'markdown'), LIMITS.markupLength],
  mdx: [(text) => markdownBlocks(text, 'mdx'), LIMITS.markupLength],
  html: [(text) => htmlBlocks(text), LIMITS.proseLength],
  rst: [rstBlocks, LIMITS.markupLength],
  latex: [latexBlocks, LIMITS.markupLength],
  notebook: [notebookBlocks, LIMITS.proseLength],
  subtitles: [subtitleBlocks, LIMITS.proseLength],
};

/** One passage a paragraph, list or table, without markup or hard wraps. Headings become its topic. */
export function passagesOf(
  text: string,
  { layout, file = '-', offset = 0, warn = () => undefined }: ProseOptions,
): Passage[] {
  const [read, longest] = READERS[layout];
  if (text.length > longest) {
    throw new InputError(
      `${file}: the text is over ${megabytes(longest)}. Split it into chapters.`,
    );
  }
  const prose = proseOf(file, () => withCaptions(read(text, warn)));
  const lines = new Lines(text);
  return prose.map(({ text: words, topic, start = 0, end = start }) => {
    const range = { start: start + offset, end: end + offset };
    const source = { file, ...(offset === 0 && { line: lines.lineAt(start) + 1 }), ...range };
    return { text: words, ...(topic && { topic }), source };
  });
}

function proseOf(file: string, read: () => Block[]): Prose[] {
  try {
    return underHeadings(withoutFurniture(unframed(read())));
  } catch (error) {
    throw error instanceof Refusal ? new InputError(`${file}: ${error.message}`) : error;
  }
}

/** The passages of one document. Only text has offsets: Word and PDF passages name their file. */
export async function passagesIn(reading: Reading, layout: ProseLayout): Promise<Passage[]> {
  const { file } = reading;
  if (!isTextLayout(layout)) {
    const read =
      layout === 'pdf'
        ? (await import('./pdf/document')).pdfBlocks
        : (await import('./word/document')).wordBlocks;
    const blocks = await read(reading);
    return proseOf(file, () => blocks).map(({ text, topic }) => ({
      text,
      ...(topic && { topic }),
      source: { file },
    }));
  }
  let text = '';
  for await (const piece of originalTextOf(reading)) {
    text += piece;
    if (text.length > READERS[layout][1]) break;
  }
  return passagesOf(text, { layout, file, warn: (message) => reading.warn(message) });
}
