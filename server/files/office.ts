import { readFile, stat } from 'node:fs/promises';
import { StringDecoder } from 'node:string_decoder';
import { unzipSync } from 'fflate';
import { SaxesParser } from 'saxes';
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
  if (bytes <= LIMITS.heldBytes) return;
  const limit = megabytes(LIMITS.heldBytes);
  throw reading.error(
    undefined,
    `reading it would hold over ${limit} at once. Split it, or save it as text.`,
  );
}

const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

/** A Word or Excel file: a zip of XML parts. */
export class OfficeFile {
  private constructor(
    private readonly reading: Reading,
    private readonly zip: Buffer,
  ) {}

  static async open(reading: Reading): Promise<OfficeFile> {
    return new OfficeFile(reading, await wholeFile(reading));
  }

  has(part: string): boolean {
    let found = false;
    this.unzip((name) => {
      found ||= name === part;
      return false;
    });
    return found;
  }

  bytesOf(part: string): Buffer {
    const { buffer, byteOffset, length } = this.unzip((name) => name === part)[part] ?? Buffer.of();
    return Buffer.from(buffer, byteOffset, length);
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

  private unzip(wanted: (name: string) => boolean): Record<string, Uint8Array> {
    let entries = 0;
    try {
      return unzipSync(this.zip, {
        filter: ({ name, originalSize }) => {
          // A damaged index may claim billions of entries.
          if (++entries > this.zip.length) throw new Error('its index is wrong');
          if (!wanted(name)) return false;
          checkHeld(this.reading, originalSize);
          return true;
        },
      });
    } catch (error) {
      throw unreadable(this.reading.file, error);
    }
  }
}
