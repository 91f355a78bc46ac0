import { ranked } from '../answering/check/round-trip';
import { givesAway } from '../answering/check/wording';
import { withoutRemarks } from '../datasets/rows/remarks';
import { passageKey } from '../datasets/splits';
import { encodeRows } from '../encoding/rows';
import { Asked, wordsOf } from '../generation/asked';
import { QuestionWriter } from '../generation/question-writer';
import { sentenceBleu } from '../metrics/score';
import { type AugmentFilter, passes } from '../records/check';
import type { Example } from '../records/example';
import type { ModelOptions } from '../records/options';
import type { Question } from '../records/question';
import { InputError } from '../system/errors';
import type { Reporter } from '../system/reporter';
import { DEFAULTS } from '../training/settings';

/** The paper gives no figure. This is about two words in a row shared with the original. */
export const DEFAULT_MIN_BLEU = 10;
/** Rows between progress reports. */
const CHUNK = 32;

export interface Augmenting {
  /** Default: BLEU-4 against the original question, as in the paper. */
  filter?: AugmentFilter;
  minBleu?: number;
  beams?: number;
  strict?: boolean;
}

export interface Augmented extends Question {
  /** The id of the row that it was made from. */
  augments: string;
}

/** The rows that may be augmented: never a dev or test row, nor one on such a row's passage. */
export function trainingRows(
  examples: readonly Example[],
  place: string,
  reporter: Reporter,
): Example[] {
  const isHeldOut = ({ split = 'train' }: Example): boolean => split !== 'train';
  const held = new Set(examples.filter(isHeldOut).map(passageKey));
  const rows = examples.filter((row) => !held.has(passageKey(row)));
  if (rows.length === 0) {
    throw new InputError(
      `${place} has no training rows, and dev and test rows are never augmented. Give a train split.`,
    );
  }
  if (rows.length < examples.length) {
    reporter.warn(
      `${examples.length - rows.length} rows are not augmented: they are dev or test rows, or share a passage with one.`,
    );
  }
  return rows;
}

/** Opens the project's model for one `augment`. */
export async function augmentWith(
  options: ModelOptions & Augmenting,
  examples: readonly Example[],
  reporter: Reporter,
): Promise<Augmented[]> {
  const writer = await QuestionWriter.open(
    { ...options, check: options.filter === 'round-trip' },
    reporter,
  );
  try {
    return await augment(writer, examples, options, reporter);
  } finally {
    await writer.close();
  }
}

/**
 * New questions on the rows' own passages and answers, as many as there are rows at most, which
 * doubles the dataset. Every row gives its best before any gives a second.
 */
async function augment(
  writer: QuestionWriter,
  examples: readonly Example[],
  settings: Augmenting,
  reporter: Reporter,
): Promise<Augmented[]> {
  const { beams = DEFAULTS.beams, filter = 'bleu', strict } = settings;
  const askable = writer.askable(examples.map(withoutRemarks), reporter, strict);
  const rows = encodeRows(askable, writer.model, reporter, {
    label: 'dataset',
    strict,
  });
  const asked = new Asked(examples);
  const kept: Augmented[][] = [];
  for (let start = 0; start < rows.length; start += CHUNK) {
    const activity = 'Writing new questions';
    reporter.progress({ activity, done: start, total: rows.length, unit: 'rows' });
    const chunk = rows.slice(start, start + CHUNK);
    const fresh = (await writer.write(chunk, beams)).map((wordings) =>
      wordings.filter((one) => wordsOf(one.question) !== '' && !asked.has(one) && !givesAway(one)),
    );
    const good =
      filter === 'bleu'
        ? fresh.map((wordings, at) => closeTo(chunk[at]!.example, wordings, settings))
        : (await ranked(fresh, await writer.checker(reporter), reporter, { all: true })).map(
            (wordings) => wordings.filter(({ check }) => passes(check)),
          );
    kept.push(...good.map((wordings) => wordings.map(asNewRow)));
  }

  const taken = kept.map((): Augmented[] => []);
  let count = 0;
  for (let rank = 0; rank < beams; rank++) {
    for (const [index, wordings] of kept.entries()) {
      const row = wordings[rank];
      if (!row || count === examples.length || asked.has(row)) continue;
      asked.add(row);
      taken[index]!.push(row);
      count++;
    }
  }
  if (count < examples.length) {
    const remedy = filter === 'bleu' ? 'more beams or a lower least BLEU' : 'more beams';
    reporter.warn(
      `Only ${count} new questions passed the filter, for ${examples.length} rows. Try ${remedy}, or train the model on the dataset first.`,
    );
  }
  return taken.flat();
}

/** The wordings that are near enough to the original's questions, nearest first. */
function closeTo(
  { question, references = [] }: Example,
  wordings: Question[],
  { minBleu = DEFAULT_MIN_BLEU }: Augmenting,
): Question[] {
  return wordings
    .map((one) => ({ one, bleu: sentenceBleu(one.question, [question!, ...references]) }))
    .filter(({ bleu }) => bleu >= minBleu)
    .sort((a, b) => b.bleu - a.bleu)
    .map(({ one }) => one);
}

function asNewRow(row: Question, rank: number): Augmented {
  return {
    ...row,
    id: `${row.id}-new${rank + 1}`,
    augments: row.id,
    references: undefined,
    reviewer: undefined,
  };
}
