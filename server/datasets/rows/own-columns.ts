// The columns of a row that are no part of a record: the author's tags, levels, links and notes.
import type { Fields } from '../row';
import { unpacked } from './cell';
import { type Columns, columnsOf } from './columns';
import type { Draft } from './draft';

/** Those that every written record has, and that so keep their other names free. */
const ALWAYS_WRITTEN = ['id', 'format', 'passage', 'distractors'];

/** Other datasets use the names of these parts for other things. */
const AMBIGUOUS = ['source', 'split', 'format', 'origin', 'writer', 'explanation'] as const;

export function renamed(column: string): string {
  return `original_${column}`;
}

/** The way to take them from rows with these columns. A name that would be read back as a part is changed. */
export function ownColumnsOf(
  columns: Columns,
): (fields: Fields, draft: Draft) => Fields | undefined {
  const { parts, unused } = columns;
  const written = [
    ...ALWAYS_WRITTEN,
    ...(['question', 'answer', 'split'] as const).filter((part) => parts[part]),
  ];
  const spare = unused.filter((name) => !written.includes(name));
  const free = new Set(columnsOf([...written, ...spare]).unused);

  return (fields, draft) => {
    const isTaken = (part: (typeof AMBIGUOUS)[number]): boolean =>
      draft[part] !== undefined && (part !== 'source' || isOnlyAPlace(fields[parts.source![0]!]));
    const misread = AMBIGUOUS.flatMap((part) => (isTaken(part) ? [] : (parts[part] ?? [])));
    const isFree = (name: string): boolean =>
      free.has(name) || (misread.includes(name) && !['split', 'format', 'origin'].includes(name));
    const own = [...unused, ...misread]
      .filter((name) => (fields[name] ?? '') !== '')
      .map((name): [string, unknown] => [isFree(name) ? name : renamed(name), plain(fields[name])]);
    return own.length > 0 ? Object.fromEntries(own) : undefined;
  };
}

function isOnlyAPlace(source: unknown): boolean {
  return Object.keys(unpacked(source) as Fields).every((name) =>
    /^(file|line|start|end)$/.test(name),
  );
}

/** Parquet has 64-bit numbers, which JSON refuses. */
function plain(value: unknown): unknown {
  if (typeof value === 'string') return value;
  const text = JSON.stringify(value, (_name, each: unknown) => {
    if (typeof each !== 'bigint') return each;
    return Number.isSafeInteger(Number(each)) ? Number(each) : String(each);
  });
  return JSON.parse(text);
}
