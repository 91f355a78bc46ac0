import { type FileHandle, open } from 'node:fs/promises';
import * as z from 'zod';
import type { Weights } from '../backends/backend';
import { type Shapes, sizeOf } from '../backends/ops';
import { InputError, messageOf } from '../system/errors';
import { parseJson } from '../system/json-file';

/** Where one tensor lies. */
export interface StoredTensor {
  path: string;
  dtype: string;
  shape: number[];
  start: number;
  end: number;
}

export interface Safetensors {
  tensors: Map<string, StoredTensor>;
  metadata: Record<string, string>;
}

const MAX_HEADER_BYTES = 100_000_000;
const REMEDY = 'Replace the file with a whole copy. A hub model is downloaded again once deleted.';

const offset = z.int().nonnegative();
const Header = z.object({ __metadata__: z.record(z.string(), z.string()).nullish() }).catchall(
  z.object({
    dtype: z.string(),
    shape: z.array(offset),
    data_offsets: z.tuple([offset, offset]),
  }),
);

/** Reads a file's table of contents: a length, then that much JSON, and then the tensors' bytes. */
export async function readHeader(path: string, remedy = REMEDY): Promise<Safetensors> {
  return withFile(path, async (file) => {
    const { size } = await file.stat();
    const length = size < 8 ? Infinity : Number((await readBytes(file, 0, 8)).readBigUInt64LE());
    if (length > Math.min(size - 8, MAX_HEADER_BYTES)) {
      throw new InputError(`${path} is not a safetensors file. ${remedy}`);
    }
    const text = (await readBytes(file, 8, length)).toString();
    const { __metadata__, ...entries } = parseJson(text, Header, `The header of ${path}`, remedy);

    const tensors = new Map<string, StoredTensor>();
    for (const [name, { dtype, shape, data_offsets }] of Object.entries(entries)) {
      const [start, end] = data_offsets.map((at) => 8 + length + at) as [number, number];
      if (end > size) throw new InputError(`${path} is cut short, before ${name} ends. ${remedy}`);
      tensors.set(name, { path, dtype, shape, start, end });
    }
    return { tensors, metadata: __metadata__ ?? {} };
  });
}

/** Reads one tensor, widening 16-bit numbers: T5 overflows if it is computed in float16. */
export async function readTensor(name: string, stored: StoredTensor): Promise<Float32Array> {
  const { path, dtype, shape, start, end } = stored;
  if (dtype !== 'F32' && dtype !== 'F16' && dtype !== 'BF16') {
    throw new InputError(`${path} holds ${name} as ${dtype}. Use F32, F16 or BF16 weights.`);
  }
  if (end - start !== sizeOf(shape) * (dtype === 'F32' ? 4 : 2)) {
    throw new InputError(`${path}: the bytes of ${name} do not match its shape. ${REMEDY}`);
  }
  const { buffer } = await withFile(path, (file) => readBytes(file, start, end - start));
  if (dtype === 'F32') return new Float32Array(buffer);

  const halves = new Uint16Array(buffer);
  const values =
    dtype === 'F16' ? (float16s ??= widened(float16)) : (bfloat16s ??= widened(bfloat16));
  const result = new Float32Array(halves.length);
  for (let index = 0; index < halves.length; index++) result[index] = values[halves[index]!]!;
  return result;
}

/** The bytes of a safetensors file of 32-bit weights, a tensor at a time. */
export async function* safetensorsBytes(
  shapes: Shapes,
  weights: Weights,
  metadata: Record<string, string> = {},
): AsyncGenerator<Uint8Array> {
  const header: Record<string, object> = { __metadata__: { format: 'pt', ...metadata } };
  let end = 0;
  for (const [name, shape] of shapes) {
    header[name] = { dtype: 'F32', shape, data_offsets: [end, (end += 4 * sizeOf(shape))] };
  }
  const json = JSON.stringify(header);
  const length = 8 * Math.ceil(Buffer.byteLength(json) / 8);
  const head = Buffer.alloc(8 + length, ' ');
  head.writeBigUInt64LE(BigInt(length));
  head.write(json, 8);
  yield head;
  for (const name of shapes.keys()) {
    const { buffer, byteOffset, byteLength } = await weights.read(name);
    yield new Uint8Array(buffer, byteOffset, byteLength);
  }
}

let float16s: Float32Array | undefined;
let bfloat16s: Float32Array | undefined;

function widened(valueOf: (bits: number) => number): Float32Array {
  return Float32Array.from({ length: 2 ** 16 }, (_, bits) => valueOf(bits));
}

function float16(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 0x1f;
  const fraction = (bits & 0x3ff) / 0x400;
  if (exponent === 0x1f) return fraction === 0 ? sign * Infinity : NaN;
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}

function bfloat16(bits: number): number {
  return new Float32Array(Uint32Array.of(bits << 16).buffer)[0]!;
}

async function withFile<T>(path: string, use: (file: FileHandle) => Promise<T>): Promise<T> {
  const file = await open(path).catch((error: unknown) => {
    throw new InputError(`${path} cannot be read (${messageOf(error)}). ${REMEDY}`);
  });
  try {
    return await use(file);
  } finally {
    await file.close();
  }
}

/** The result has an ArrayBuffer to itself, so any typed array can view it. */
async function readBytes(file: FileHandle, start: number, length: number): Promise<Buffer> {
  const bytes = Buffer.allocUnsafeSlow(length);
  for (let done = 0; done < length;) {
    const { bytesRead } = await file.read(bytes, done, length - done, start + done);
    if (bytesRead === 0) throw new InputError(`A weights file shrank as it was read. ${REMEDY}`);
    done += bytesRead;
  }
  return bytes;
}
