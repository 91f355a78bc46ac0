import type { Query } from '../answering/reader';
import type { Readers } from '../answering/readers';
import { passes } from '../answering/check';
import type { Reporter } from '../reporter';
import { distinctOptions, ofTheKind } from './distractors';
import type { Question } from './question';
import { DISTRACTORS } from './topics';
import { holds } from './variants';

/** How often a distractor that the reader picks is replaced, before the question itself is doubted. */
const REPLACEMENTS = 2;

/** A multi-choice question as the reader first meets it, with no options to lean on. */
export function withoutOptions<Row extends Query>(row: Row): Row {
  return row.format === 'multichoice' ? { ...row, format: 'abstractive', distractors: [] } : row;
}

/**
 * Settles a multi-choice question's distractors. `candidates` are the document's, best first, and
 * the reader's own guesses make up their number. One is dropped if the reader gave it as the answer,
 * or picks it from among the options. `question.check` is that of the reading without options.
 */
export async function withCheckedOptions(
  question: Question,
  candidates: string[],
  readers: Readers,
  reporter: Reporter,
): Promise<Question> {
  const { answer = '', check } = question;
  const usable = (options: string[]): string[] =>
    distinctOptions(
      options.filter((option) => !holds(question.question, option)),
      [answer, check?.predicted ?? answer],
      Infinity,
    );
  let pool = usable(candidates);
  if (pool.length < DISTRACTORS + REPLACEMENTS) {
    const [guesses = []] = await readers.guess([question], reporter);
    pool = usable([...pool, ...ofTheKind(answer, guesses)]);
  }

  for (let replaced = 0; ; replaced++) {
    const row = { ...question, distractors: pool.slice(0, DISTRACTORS) };
    // A reader that missed the answer cannot vouch for the options.
    if (!passes(check) || pool.length === 0) return row;
    const [picked] = await readers.answer([row], reporter);
    if (!picked || !row.distractors.includes(picked.predicted)) return row;
    if (replaced === REPLACEMENTS || pool.length === 1) {
      return { ...row, check: { ...check!, predicted: picked.predicted, agrees: false } };
    }
    pool = pool.filter((option) => option !== picked.predicted);
  }
}
