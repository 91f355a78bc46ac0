import { isAscii } from 'node:buffer';
import iconv from 'iconv-lite';
import { advice } from '../system/advice';
import { type InputError, quoted } from '../system/errors';
import type { Reading } from './reading';

/** How many bytes, from the first piece that is not plain ASCII, tell a file's encoding. */
const SAMPLE_BYTES = 100_000;

export const NOT_TEXT = 'it is not text. Save it as CSV, JSON Lines, Parquet, xlsx, docx or PDF.';

/** The encoding that a WHATWG label or a name in VS Code's `files.encoding` stands for. */
export function encodingNamed(name: string): string | undefined {
  try {
    return new TextDecoder(name.replace(/^utf8bom$/i, 'utf8')).encoding;
  } catch {
    return iconv.encodingExists(name) && !/^(hex|base64)$/i.test(name) ? name : undefined;
  }
}

/** A stream of bytes as text, without its byte order mark. */
export async function* decoded(
  bytes: AsyncIterable<Buffer>,
  reading: Reading,
): AsyncGenerator<string> {
  let decode: Decode | undefined;
  let [sample, line] = [Buffer.alloc(0), 1];
  const textOf = async (piece: Buffer, isLast: boolean): Promise<string> => {
    decode ??= decoderOf(await encodingOf(piece, reading, line), reading);
    return decode(piece, line, isLast);
  };
  for await (const piece of bytes) {
    sample = Buffer.concat([sample, piece]);
    // ASCII reads the same in every encoding, so the choice waits for something else.
    const isPlain = !decode && isAscii(sample) && !hasControls(sample);
    if (!isPlain && !decode && sample.length < SAMPLE_BYTES) continue;
    const text = isPlain ? sample.toString() : await textOf(sample, false);
    [sample, line] = [Buffer.alloc(0), line + lineBreaksIn(text)];
    yield text;
  }
  if (decode || sample.length > 0) yield await textOf(sample, true);
}

export function lineBreaksIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

async function encodingOf(sample: Buffer, reading: Reading, line: number): Promise<string> {
  const isUtf8 = startsAsUtf8(sample);
  if (isUtf8 && !hasControls(sample)) return 'utf-8';
  const { markedEncodingOf, rivalOfWestern, WESTERN } = await import('./detection');
  const marked = hasControls(sample) || sample[0]! >= 0xef ? markedEncodingOf(sample) : undefined;
  if (marked?.startsWith('utf')) return marked;
  if (isUtf8 && !marked) return 'utf-8';
  if (reading.options.encoding !== undefined) return reading.options.encoding;
  if (sample.filter((byte) => byte === 0).length > 2) throw reading.error(undefined, NOT_TEXT);

  const lines = sample.toString('latin1').split('\n');
  const isWide = (text: string): boolean => /[\x80-\xff]/.test(text);
  const [wide, first] = [lines.filter(isWide), line + Math.max(lines.findIndex(isWide), 0)];
  // A file that is UTF-8 but for a few lines is refused at the first of them.
  const inUtf8 = wide.filter((text) => startsAsUtf8(Buffer.from(text, 'latin1')));
  if (!marked && inUtf8.length >= wide.length / 2) return 'utf-8';
  const rival = marked ?? rivalOfWestern(wide.join('\n'));
  if (rival) throw refusal(reading, first, `this is not UTF-8, and looks like ${rival}`);
  if (inUtf8.length > 0) return 'utf-8';
  const word = wide[0]!.split(/[ \t\r,;"]/).find(isWide)!;
  const shown = quoted(iconv.decode(Buffer.from(word, 'latin1'), WESTERN));
  reading.warn(
    `it is not UTF-8, and was read as Windows-1252, in which line ${first} has ${shown}. ` +
      `Is that wrong? ${remedy()}`,
  );
  return WESTERN;
}

/** UTF-16 has zeros and ISO-2022 has escapes, and both can pass for ASCII. */
function hasControls(bytes: Buffer): boolean {
  return bytes.includes(0) || bytes.includes(0x1b);
}

/** The last character may go on after the sample. */
function startsAsUtf8(sample: Buffer): boolean {
  try {
    const stream = sample.length >= SAMPLE_BYTES;
    new TextDecoder('utf-8', { fatal: true }).decode(sample, { stream });
    return true;
  } catch {
    return false;
  }
}

type Decode = (piece: Buffer, line: number, isLast: boolean) => string;

function decoderOf(name: string, reading: Reading): Decode {
  const encoding = encodingNamed(name);
  if (!encoding) throw refusal(reading, undefined, `${quoted(name)} is no encoding that is known`);
  const broken = (line: number, text: string): InputError => {
    // A piece may open with the end of a character, which is no fault.
    const before = /^\ufffd{0,3}[^\ufffd]*/.exec(text)![0];
    return refusal(reading, line + lineBreaksIn(before), `this line is not valid ${name}`);
  };
  if (encoding === 'utf-8' || !iconv.encodingExists(encoding)) {
    const decoder = new TextDecoder(encoding, { fatal: true });
    return (piece, line, isLast) => {
      try {
        return decoder.decode(piece, { stream: !isLast });
      } catch {
        throw broken(line, new TextDecoder(encoding).decode(piece));
      }
    };
  }
  // Node's own decoder lacks DOS's encodings, and some releases misread Windows-1252.
  const decoder = iconv.getDecoder(encoding);
  return (piece, line, isLast) => {
    const text = decoder.write(piece) + (isLast ? (decoder.end() ?? '') : '');
    if (!/^utf/i.test(encoding) && text.includes('\ufffd')) throw broken(line, `\0${text}`);
    return text;
  };
}

function refusal(reading: Reading, line: number | undefined, cause: string): InputError {
  return reading.error(line, `${cause}. ${remedy()}`);
}

function remedy(): string {
  const naming = advice({ terminal: 'with --encoding', editor: 'in the setting files.encoding' });
  return `Save the file as UTF-8, or name its encoding ${naming}.`;
}
