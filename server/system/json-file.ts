import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { hasCode, InputError, messageOf } from './errors';

/** Reads a JSON file of a known shape. Any failure names the file, the place and `remedy`. */
export async function readJson<T>(path: string, shape: z.ZodType<T>, remedy: string): Promise<T> {
  return parseJson(await readText(path, remedy), shape, path, remedy);
}

async function readText(path: string, remedy: string): Promise<string> {
  try {
    return await readFile(path, 'utf8');
  } catch (error) {
    const cause = hasCode(error, 'ENOENT') ? 'is missing' : `cannot be read (${messageOf(error)})`;
    throw new InputError(`${path} ${cause}. ${remedy}`);
  }
}

export function parseJson<T>(text: string, shape: z.ZodType<T>, place: string, remedy: string): T {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${place} is not valid JSON (${messageOf(error)}). ${remedy}`);
  }
  const result = shape.safeParse(value);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0]!;
  const field = path.length > 0 ? `, at "${path.join('.')}"` : '';
  throw new InputError(`${place}${field}: ${message}. ${remedy}`);
}

/** Reads a file of our own. One that a later release wrote is refused, and never guessed at. */
export async function readVersioned<T>(
  path: string,
  newest: number,
  shape: z.ZodType<T>,
  remedy: string,
): Promise<T> {
  const text = await readText(path, remedy);
  const { version } = parseJson(text, z.object({ version: z.int() }), path, remedy);
  if (version > newest) throw tooNew(path, version, newest);
  return parseJson(text, shape, path, remedy);
}

export function tooNew(path: string, version: number, newest: number): InputError {
  return new InputError(
    `${path} was written by a newer Unified QG, in format ${version}, and this release reads ` +
      `format ${newest}. Nothing was changed. Update Unified QG to open it.`,
  );
}
