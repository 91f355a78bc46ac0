import { createHash } from 'node:crypto';
import { LIMITS } from '../files/limits';
import type { Example } from '../records/example';
import { InputError } from '../system/errors';
import type { Unnumbered } from './rows/examples';

/** Gives a row its own id, or one from its content, which survives edits to other rows. */
export class Ids {
  private readonly copies = new Map<string, number>();

  constructor(private readonly path: string) {}

  get count(): number {
    return this.copies.size;
  }

  next({ id: given, passage, question, answer }: Unnumbered['example']): string {
    if (this.count >= LIMITS.rows) {
      throw new InputError(
        `${this.path}: it has over ${LIMITS.rows.toLocaleString('en')} rows. Split it.`,
      );
    }
    // A slice of a line would keep that whole stretch of the file in memory; a copy does not.
    const base =
      given === undefined ? contentIdOf({ passage, question, answer }) : structuredClone(given);
    let [id, copy] = [base, this.copies.get(base) ?? 1];
    while (this.copies.has(id)) id = `${base}~${++copy}`;
    this.copies.set(id, 1).set(base, copy);
    return id;
  }
}

/** Whether the author's file gave the row its id. */
export function hasOwnId(row: Example): boolean {
  return row.id !== '' && !row.id.startsWith(contentIdOf(row));
}

function contentIdOf({
  passage,
  question,
  answer,
}: Pick<Example, 'passage' | 'question' | 'answer'>): string {
  return createHash('sha256')
    .update([passage, question, answer].join('\0'))
    .digest()
    .toString('hex', 0, 6);
}
