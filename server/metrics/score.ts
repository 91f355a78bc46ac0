import type { TextScores } from '../records/measures';
import { InputError } from '../system/errors';
import { bleu, type BleuCounts, bleuCounts } from './bleu';
import { meteor, type MeteorCounts, meteorCounts } from './meteor';
import { rougeL } from './rouge';

/** All that a score needs of one row. Any choice of rows can be scored from these. */
export interface RowCounts {
  bleu: BleuCounts;
  meteor: MeteorCounts;
  rougeL: number;
}

const WORD_OR_MARK = /[\p{L}\p{M}\p{N}]+|\S/gu;

/**
 * Scores each hypothesis against its row's references, `references[row]`. Both sides are
 * lower-cased and have their punctuation split off, unless they are `tokenized` already.
 */
export function scoreTexts(
  hypotheses: string[],
  references: string[][],
  options?: { tokenized?: boolean },
): TextScores {
  return scoreRows(countRows(hypotheses, references, options));
}

export function countRows(
  hypotheses: string[],
  references: string[][],
  { tokenized = false }: { tokenized?: boolean } = {},
): RowCounts[] {
  if (hypotheses.length === 0) throw new InputError('There is nothing to score. Give some rows.');
  if (references.length !== hypotheses.length) {
    throw new InputError(
      `There are ${hypotheses.length} texts but references for ${references.length}. ` +
        'Give references for each.',
    );
  }
  const bare = references.findIndex(({ length }) => length === 0);
  if (bare >= 0) throw new InputError(`Row ${bare + 1} has no reference. Give it at least one.`);

  const split = tokenized ? (text: string): string[] => text.match(/\S+/g) ?? [] : wordsAndMarks;
  return hypotheses.map((text, row) => {
    const [words, gold] = [split(text), references[row]!.map(split)];
    return {
      bleu: bleuCounts(words, gold),
      meteor: meteorCounts(words, gold),
      rougeL: rougeL(words, gold),
    };
  });
}

export function scoreRows(rows: readonly RowCounts[]): TextScores {
  const orders = bleu(rows.map((row) => row.bleu));
  return {
    bleu1: 100 * orders[0]!,
    bleu2: 100 * orders[1]!,
    bleu3: 100 * orders[2]!,
    bleu4: 100 * orders[3]!,
    meteor: 100 * meteor(rows.map((row) => row.meteor)),
    rougeL: (100 * rows.reduce((sum, row) => sum + row.rougeL, 0)) / rows.length,
  };
}

/** One text's smoothed BLEU-4, from 0 to 100. */
export function sentenceBleu(hypothesis: string, references: string[]): number {
  const counts = bleuCounts(wordsAndMarks(hypothesis), references.map(wordsAndMarks));
  return 100 * bleu([counts], true)[3]!;
}

function wordsAndMarks(text: string): string[] {
  return text.normalize().toLowerCase().match(WORD_OR_MARK) ?? [];
}
