/** A failure that we foresaw. Its message says what went wrong, where, and what to do about it. */
export class ExpectedError extends Error {}

/** An expected failure that the author's own input or usage caused: `uqg` exits with 2. */
export class InputError extends ExpectedError {}

/** The author stopped the job, and it has saved what it could. */
export class StoppedError extends ExpectedError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether `error` is a system error with one of these codes, such as `ENOENT`. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && codes.includes((error as NodeJS.ErrnoException).code ?? '');
}

/** Whether a write failed for lack of room or of permission. */
export function isUnwritable(error: unknown): boolean {
  return hasCode(error, 'ENOSPC', 'EDQUOT', 'EFBIG', 'EACCES', 'EPERM', 'EROFS', 'ENOTDIR');
}

/** A piece of an author's text, short enough for a message. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 57)}…` : text);
}
