import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { hasCode, InputError, messageOf } from '../system/errors';
import { decoded } from './decoding';
import { LIMITS, megabytes } from './limits';
import type { Reading } from './reading';

export interface Line {
  text: string;
  line: number;
}

/** Says why a file or folder could not be read, in the author's terms. */
export function unreadable(path: string, error: unknown): InputError {
  if (error instanceof InputError) return error;
  const cause = hasCode(error, 'ENOENT', 'ENOTDIR')
    ? 'there is no such file or folder. Check the path.'
    : hasCode(error, 'EACCES', 'EPERM', 'EBUSY')
      ? 'it cannot be opened. Check its permissions, and close it in other programs.'
      : `it cannot be read (${messageOf(error)}). If it is damaged, save or download it again.`;
  return new InputError(`${path}: ${cause}`);
}

/** A file's first bytes, which tell its kind. */
export async function signatureOf(file: string): Promise<string> {
  try {
    const handle = await open(file);
    const { buffer, bytesRead } = await handle
      .read(Buffer.alloc(8), 0, 8, 0)
      .finally(() => handle.close());
    return buffer.toString('latin1', 0, bytesRead);
  } catch (error) {
    throw unreadable(file, error);
  }
}

export async function isZip(file: string): Promise<boolean> {
  return (await signatureOf(file)).startsWith('PK\x03\x04');
}

async function* bytesOf(reading: Reading): AsyncGenerator<Buffer> {
  const zipped = (await signatureOf(reading.file)).startsWith('\x1f\x8b');
  const stored = createReadStream(reading.file);
  const stream = zipped ? pipeline(stored, createGunzip(), () => undefined) : stored;
  let size = 0;
  try {
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > LIMITS.streamedBytes) {
        throw reading.error(undefined, `it is over ${megabytes(LIMITS.streamedBytes)}. Split it.`);
      }
      yield chunk;
    }
  } catch (error) {
    throw unreadable(reading.file, error);
  }
}

/** A file's text as an editor shows it: unzipped, decoded, and without a byte order mark. */
export function originalTextOf(reading: Reading): AsyncGenerator<string> {
  return decoded(bytesOf(reading), reading);
}

/** A file's text in pieces, with every kind of line end as `\n`. */
export function textOf(reading: Reading): AsyncGenerator<string> {
  return unfenced(withNewlines(originalTextOf(reading)));
}

/** Rows that were copied from a chat or a page may still be inside their code fence. */
async function* unfenced(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let isFenced: boolean | undefined;
  let held: string | undefined;
  for await (const piece of pieces) {
    // A document that only opens with code goes on after it.
    isFenced ??= /^\s*```\w*\n/.test(piece) && !/\n```\s*\S/.test(piece.trimStart());
    if (!isFenced) yield piece;
    else if (held === undefined) held = piece.replace(/```\w*/, '');
    else if (/^[`\s]{0,8}$/.test(piece)) held += piece;
    else {
      yield held;
      held = piece;
    }
  }
  if (held !== undefined) yield held.trimEnd().replace(/\n```$/, '\n');
}

async function* withNewlines(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let afterReturn = false;
  for await (const piece of pieces) {
    yield (afterReturn ? piece.replace(/^\n/, '') : piece).replace(/\r\n?/g, '\n');
    afterReturn = piece.endsWith('\r');
  }
}

/** Enough of a file's start to recognise its layout. */
export async function headOf(reading: Reading): Promise<string> {
  let head = '';
  for await (const piece of textOf(reading.quietly())) {
    head += piece;
    if (head.length > 200_000) break;
  }
  return head;
}

export async function* linesOf(reading: Reading): AsyncGenerator<Line> {
  let [unfinished, line] = ['', 1];
  for await (const piece of textOf(reading)) {
    const texts = piece.split('\n');
    texts[0] = unfinished + texts[0]!;
    if (texts[0].length > LIMITS.rowLength) throw rowTooLong(reading, line);
    unfinished = texts.pop()!;
    for (const text of texts) yield { text, line: line++ };
  }
  if (unfinished) yield { text: unfinished, line };
}

export function rowTooLong(reading: Reading, line: number): InputError {
  const limit = megabytes(LIMITS.rowLength);
  return reading.error(line, `this row is over ${limit}. Check that it is closed, or split it.`);
}
