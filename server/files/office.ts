import { readFile, stat } from 'node:fs/promises';
import { StringDecoder } from 'node:string_decoder';
import { inflateRawSync } from 'node:zlib';
import AdmZip from 'adm-zip';
import { SaxesParser } from 'saxes';
import { hasCode } from '../system/errors';
import { LIMITS, megabytes } from './limits';
import type { Reading } from './reading';
import { unreadable } from './text';

/** An XML element's start, end or text. Names are without their namespace prefix. */
export type XmlEvent =
  | { kind: 'open'; name: string; attribute: (name: string) => string | undefined }
  | { kind: 'close'; name: string }
  | { kind: 'text'; name: string; text: string };

/** The bytes of a file that cannot be read in pieces. */
export async function wholeFile(reading: Reading): Promise<Buffer> {
  try {
    checkHeld(reading, (await stat(reading.file)).size);
    return await readFile(reading.file);
  } catch (error) {
    throw unreadable(reading.file, error);
  }
}

export function checkHeld(reading: Reading, bytes: number): void {
  if (bytes > LIMITS.heldBytes) throw tooLarge(reading, LIMITS.heldBytes);
}

export function checkLength(reading: Reading, characters: number): void {
  if (characters <= LIMITS.proseLength) return;
  const limit = megabytes(LIMITS.proseLength);
  throw reading.error(undefined, `the text is over ${limit}. Split it into chapters.`);
}

function tooLarge(reading: Reading, limit: number): Error {
  return reading.error(
    undefined,
    `reading it would hold over ${megabytes(limit)} at once. Split it, or save it as text.`,
  );
}

const STORED = 0;

const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

/** A Word or Excel file: a zip of XML parts. */
export class OfficeFile {
  private constructor(
    private readonly reading: Reading,
    private readonly parts: Map<string, AdmZip.IZipEntry>,
    private readonly limit: number,
  ) {}

  /** `limit` is the most bytes that one part may unpack to. */
  static async open(reading: Reading, limit: number = LIMITS.heldBytes): Promise<OfficeFile> {
    const zip = await wholeFile(reading);
    try {
      const entries = new AdmZip(zip, { noSort: true }).getEntries();
      return new OfficeFile(reading, new Map(entries.map((part) => [part.entryName, part])), limit);
    } catch (error) {
      throw unreadable(reading.file, error);
    }
  }

  has(part: string): boolean {
    return this.parts.has(part);
  }

  bytesOf(part: string): Buffer {
    const entry = this.parts.get(part);
    if (!entry) return Buffer.of();
    const { size, method } = entry.header;
    if (size > this.limit) throw tooLarge(this.reading, this.limit);
    try {
      const packed = entry.getCompressedData();
      // The stated size may be wrong, so it only spares the joining of pieces.
      const sizes = { chunkSize: Math.max(size + 1, 1 << 16), maxOutputLength: this.limit };
      return method === STORED ? packed : inflateRawSync(packed, sizes);
    } catch (error) {
      if (hasCode(error, 'ERR_BUFFER_TOO_LARGE')) throw tooLarge(this.reading, this.limit);
      throw unreadable(this.reading.file, error);
    }
  }

  /** The events of one part; none if it is absent. A text event is named for its element. */
  *events(part: string, bytes = this.bytesOf(part)): Generator<XmlEvent> {
    const [parser, decoder] = [new SaxesParser(), new StringDecoder()];
    const events: XmlEvent[] = [];
    const open: string[] = [];
    parser.on('opentag', ({ name, attributes }) => {
      const attribute = (wanted: string): string | undefined =>
        attributes[wanted] ??
        Object.entries(attributes).find(([key]) => localName(key) === wanted)?.[1];
      open.push(localName(name));
      events.push({ kind: 'open', name: localName(name), attribute });
    });
    parser.on('closetag', () => events.push({ kind: 'close', name: open.pop()! }));
    for (const kind of ['text', 'cdata'] as const) {
      parser.on(kind, (text) => events.push({ kind: 'text', name: open.at(-1) ?? '', text }));
    }
    const step = 1 << 16;
    for (let at = 0; at < bytes.length; at += step) {
      try {
        parser.write(decoder.write(bytes.subarray(at, at + step)));
        if (at + step >= bytes.length) parser.close();
      } catch (error) {
        throw unreadable(this.reading.file, error);
      }
      yield* events.splice(0);
    }
  }
}
