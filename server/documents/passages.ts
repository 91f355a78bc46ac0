import { LIMITS, megabytes } from '../files/limits';
import type { Reading } from '../files/reading';
import { originalTextOf } from '../files/text';
import type { Passage } from '../records/example';
import { isTextLayout, type ProseLayout, type TextLayout } from '../records/read-options';
import { advice } from '../system/advice';
import { InputError } from '../system/errors';
import type { Block } from './blocks';
import { type Prose, underHeadings } from './outline';
import { markdownBlocks } from './readers/markdown';
import { plainBlocks } from './readers/plain';
import { unframed } from './tables';

export interface ProseOptions {
  layout: TextLayout;
  /** Without it, the passages' `source.file` is `-`, as for standard input. */
  file?: string;
  /** Where `text` starts in its file. Lines are given only when it is the whole file. */
  offset?: number;
}

/** One passage a paragraph or list, without markup or hard wraps. Headings become its topic. */
export function passagesOf(
  text: string,
  { layout, file = '-', offset = 0 }: ProseOptions,
): Passage[] {
  let [line, counted] = [1, 0];
  return proseOf(blocksOf(text, layout, file)).map(
    ({ text: words, topic, start = 0, end = start }) => {
      line += text.slice(counted, start).match(/\r\n?|\n/g)?.length ?? 0;
      counted = start;
      const range = { start: start + offset, end: end + offset };
      const source = offset === 0 ? { file, line, ...range } : { file, ...range };
      return { text: words, ...(topic && { topic }), source };
    },
  );
}

function proseOf(blocks: Block[]): Prose[] {
  return underHeadings(unframed(blocks));
}

function blocksOf(text: string, layout: TextLayout, file: string): Block[] {
  const markdown = layout !== 'text';
  const limit = markdown ? LIMITS.markdownLength : LIMITS.proseLength;
  if (text.length > limit) {
    throw new InputError(`${file}: the text is over ${megabytes(limit)}. Split it into chapters.`);
  }
  try {
    return markdown ? markdownBlocks(text) : plainBlocks(text);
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
  if (!isTextLayout(layout)) {
    const read =
      layout === 'pdf' ? (await import('./pdf')).pdfBlocks : (await import('./word')).wordBlocks;
    return proseOf(await read(reading)).map(({ text, topic }) => ({
      text,
      ...(topic && { topic }),
      source: { file },
    }));
  }
  let text = '';
  for await (const piece of originalTextOf(reading)) {
    text += piece;
    if (text.length > LIMITS.proseLength) break;
  }
  return passagesOf(text, { layout, file });
}
