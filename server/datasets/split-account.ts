import { relative } from 'node:path';
import { type Split, SPLITS } from '../records/example';

/** A split's files are named up to this many. */
const MOST_NAMED = 20;

/** Which of a folder's files gave rows to which split. */
export class SplitAccount {
  private readonly rows = new Map<Split | undefined, Map<string, number>>();

  constructor(private readonly folder: string) {}

  add(file: string, split: Split | undefined): void {
    const files = this.rows.get(split) ?? new Map<string, number>();
    this.rows.set(split, files.set(file, (files.get(file) ?? 0) + 1));
  }

  /** Nothing, before the first row. */
  get text(): string | undefined {
    const parts = [...SPLITS, undefined].flatMap((split) => {
      const files = [...(this.rows.get(split) ?? [])];
      if (files.length === 0) return [];
      const rows = files.reduce((sum, [, count]) => sum + count, 0);
      const names = files.slice(0, MOST_NAMED).map(([file]) => relative(this.folder, file));
      const more = files.length > names.length ? ` and ${files.length - names.length} more` : '';
      const count = `${rows.toLocaleString('en')} ${rows === 1 ? 'row' : 'rows'}`;
      return `${split ?? 'no split'} (${count}): ${names.join(', ')}${more}`;
    });
    return parts.length > 0 ? `The splits of ${this.folder} are ${parts.join('; ')}.` : undefined;
  }
}
