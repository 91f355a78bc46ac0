import { messageOf } from '../system/errors';

/** A native library's error as a phrase: its first line, which on Windows ends in a return. */
export function causeOf(error: unknown): string {
  return messageOf(error).split(/\r?\n/)[0]!;
}
