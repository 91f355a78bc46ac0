import type { Example } from '../../../records/example';
import { listIn, unpacked } from '../../rows/cell';
import type { Writing } from '../writer';

/** Moodle's limits. Anki takes more, but a longer text is of no use as a tag. */
const TAG = /^[^\p{Cc}[\]<>`,"]{1,50}$/u;

/** A row's `tags`, and its split and other columns as a name, the `joint` and a value. */
export function tagsOf(example: Example, joint: string, writing: Writing): string[] {
  const { tags, ...columns } = example.columns ?? {};
  const split = writing.settings.isSplit ? undefined : example.split;
  const listed = unpacked(tags);
  const all = [
    ...(typeof listed === 'string' ? listed.split(/[,;]/) : listIn(listed)).map(textOf),
    ...Object.entries({ split, ...columns }).flatMap(([name, value]) =>
      listIn(unpacked(value)).map((member) => name + joint + textOf(member)),
    ),
  ].filter(Boolean);
  const fitting = all.filter((tag) => TAG.test(tag));
  if (fitting.length < all.length) {
    writing.lose(example, 'a column of your own is left out, because it does not fit in a tag');
  }
  return fitting;
}

export function textOf(value: unknown): string {
  return typeof value === 'string' ? value.trim() : JSON.stringify(value);
}
