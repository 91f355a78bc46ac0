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
  // The model's own unedited questions cannot score it, so they alone are no reason to hold out.
  const scorable = new Set(given.train.filter(isReference).map(passageKey));
  const byHash = (example: Example, key: string): Split =>
    scorable.has(key) && missing(carvedSplit(example)) ? carvedSplit(example) : 'train';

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
  return splits;
}

export function isReference({ origin }: Example): boolean {
  return origin !== 'model';
}

function countOf({ train, dev, test }: Splits): number {
  return train.length + dev.length + test.length;
}
