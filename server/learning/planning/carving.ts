import { Carving, passageKey, type Uses } from '../../datasets/splits';
import type { Example, Split } from '../../records/example';
import type { Reporter } from '../../system/reporter';

export type Splits = Record<Split, Example[]>;

export interface Carved extends Splits {
  /** The keys of the passages that are held out, whether or not a row on them can be scored. */
  reserved: Record<'dev' | 'test', string[]>;
}

/**
 * Carves a missing dev or test split out of train, a whole passage at a time. A passage that an
 * `earlier` task held out is never trained on, and one that it trained on is never scored.
 */
export function carve(given: Splits, earlier: Uses, reporter: Reporter): Carved {
  const carving = new Carving(earlier);
  const open = given.train.map((row) => ({ ...row, split: row.split && ('train' as const) }));
  for (const row of open) carving.see(row);
  for (const split of ['dev', 'test'] as const) {
    for (const row of given[split]) carving.see({ ...row, split });
  }
  const places = open.map((row) => carving.splitOf(row));
  const placed = (split: Split): Example[] => given.train.filter((_, at) => places[at] === split);

  const unseen = (split: 'dev' | 'test'): Example[] =>
    given[split].length > 0 ? untrained(given[split], earlier, split, reporter) : placed(split);
  const held = { dev: unseen('dev'), test: unseen('test') };
  const [train, dev, test] = [
    placed('train'),
    held.dev.filter(isReference),
    held.test.filter(isReference),
  ];
  const used = new Set([...train, ...dev, ...test]);
  const unused = new Set(
    [...given.train, ...held.dev, ...held.test].filter((row) => !used.has(row)),
  );
  if (unused.size > 0) {
    reporter.warn(
      `${unused.size} rows are not used: their passages are held out for scoring, and they are not ` +
        "among this task's references (the model's unedited questions never are).",
    );
  }
  const keysOf = (rows: Example[]): string[] => [...new Set(rows.map(passageKey))];
  const reserved = { dev: keysOf(held.dev), test: keysOf(held.test) };
  return { ...apart({ train, dev, test }, reporter), reserved };
}

/** The rows on passages that no task has trained on. The others are counted in a warning. */
export function untrained(
  rows: Example[],
  uses: Uses,
  split: Split,
  reporter: Reporter,
): Example[] {
  const left = rows.filter((row) => uses.get(passageKey(row)) !== 'train');
  if (left.length < rows.length) {
    reporter.warn(
      `${rows.length - left.length} of ${rows.length} ${split} rows are left out of the scores: ` +
        'an earlier task trained on their passages.',
    );
  }
  return left;
}

/**
 * Drops training rows that are held out too. Rows that only share a passage stay, with a warning:
 * some datasets share them by design.
 */
function apart(splits: Splits, reporter: Reporter): Splits {
  const heldOut = [...splits.dev, ...splits.test];
  const passages = new Set(heldOut.map(passageKey));
  const contentOf = (row: Example): string =>
    JSON.stringify([passageKey(row), row.question, row.answer]);
  const contents = new Set(heldOut.map(contentOf));
  const sharing = splits.train.filter((row) => passages.has(passageKey(row)));
  const repeated = new Set(sharing.filter((row) => contents.has(contentOf(row))));

  if (repeated.size > 0) {
    reporter.warn(
      `${repeated.size} training rows are dev or test rows too, and are not trained on.`,
    );
  }
  if (sharing.length > repeated.size) {
    reporter.warn(
      `${sharing.length - repeated.size} training rows share their passage with a dev or test ` +
        'row, which flatters the scores.',
    );
  }
  return { ...splits, train: splits.train.filter((row) => !repeated.has(row)) };
}

export function isReference({ origin }: Example): boolean {
  return origin !== 'model';
}
