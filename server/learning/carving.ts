import type { Example, Split } from '../datasets/example';
import { carvedSplit, passageKey } from '../datasets/splits';
import type { Reporter } from '../reporter';

export type Splits = Record<Split, Example[]>;

/**
 * Carves a missing dev or test split out of train, a whole passage at a time. `earlier` says what
 * earlier tasks did with a passage: one that they held out is never trained on.
 */
export function carve(
  given: Splits,
  earlier: ReadonlyMap<string, Split>,
  reporter: Reporter,
): Splits {
  const missing = (split: Split): boolean => split !== 'train' && given[split].length === 0;
  // The model's unedited questions cannot score it, so holding their passage out would waste them.
  const suggested = new Set(given.train.filter((row) => !isReference(row)).map(passageKey));
  const byHash = (example: Example, key: string): Split =>
    !suggested.has(key) && missing(carvedSplit(example)) ? carvedSplit(example) : 'train';

  const keys = given.train.map(passageKey);
  let places = given.train.map((row, at) => earlier.get(keys[at]!) ?? byHash(row, keys[at]!));
  // A task of a few passages can fall wholly outside train, and it is there to be learned.
  if (!places.includes('train')) places = keys.map((key) => earlier.get(key) ?? 'train');

  const placed = (split: Split): Example[] => given.train.filter((_, at) => places[at] === split);
  const heldOut = (split: Split): Example[] =>
    (missing(split) ? placed(split) : given[split]).filter(isReference);
  const splits = { train: placed('train'), dev: heldOut('dev'), test: heldOut('test') };

  const unused = countOf(given) - countOf(splits);
  if (unused > 0) {
    reporter.warn(
      `${unused} rows are not used: their passages are held out for scoring, and they are not ` +
        "among this task's references (the model's unedited questions never are).",
    );
  }
  return apart(splits, reporter);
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

function countOf({ train, dev, test }: Splits): number {
  return train.length + dev.length + test.length;
}
