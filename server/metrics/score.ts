import { InputError } from '../errors';
import { bleu } from './bleu';
import { rougeL } from './rouge';

/** Each from 0 to 100. */
export interface TextScores {
  bleu1: number;
  bleu2: number;
  bleu3: number;
  bleu4: number;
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
  { tokenized = false }: { tokenized?: boolean } = {},
): TextScores {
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
  const written = hypotheses.map(split);
  const gold = references.map((row) => row.map(split));
  const orders = bleu(written, gold);
  const rouge = written.reduce((sum, words, row) => sum + rougeL(words, gold[row]!), 0);
  return {
    bleu1: 100 * orders[0]!,
    bleu2: 100 * orders[1]!,
    bleu3: 100 * orders[2]!,
    bleu4: 100 * orders[3]!,
    rougeL: (100 * rouge) / written.length,
  };
}

/** One text's smoothed BLEU-4, from 0 to 100. */
export function sentenceBleu(hypothesis: string, references: string[]): number {
  return 100 * bleu([wordsAndMarks(hypothesis)], [references.map(wordsAndMarks)], true)[3]!;
}

function wordsAndMarks(text: string): string[] {
  return text.normalize().toLowerCase().match(WORD_OR_MARK) ?? [];
}
