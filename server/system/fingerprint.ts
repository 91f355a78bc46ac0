import { createHash } from 'node:crypto';

/** A short name for a job, which changes with any of its parts. They are taken one at a time. */
export async function fingerprintOf(
  parts: Iterable<unknown> | AsyncIterable<unknown>,
): Promise<string> {
  const hash = createHash('sha256');
  for await (const part of parts) hash.update(`${JSON.stringify(part)}\n`);
  return hash.digest('hex').slice(0, 16);
}
