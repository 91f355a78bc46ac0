import { STOP_WORDS } from '../language/stop-words';
import type { Query } from '../records/question';
import { InputError } from '../system/errors';
import type { Reporter } from '../system/reporter';
import { isYesNo } from './check/wording';
import type { Answered } from './reader';
import type { Readers } from './reader-pool';

/** Answers a question that the author typed. One that opens with an auxiliary gets yes or no. */
export async function answerOne(
  readers: Readers,
  passage: string,
  question: string,
  reporter: Reporter,
): Promise<Pick<Answered, 'predicted' | 'reader'> & { start?: number }> {
  const row: Query = {
    id: '',
    format: isYesNo(question) ? 'boolean' : 'extractive',
    passage,
    question,
    distractors: [],
  };
  const model = await readers.modelOf(row, reporter);
  const refusal = model.refusal(row);
  if (refusal) throw new InputError(refusal);
  if (model.cuts(row)) {
    reporter.warn(
      "The reader saw only the part of the text that has the most of the question's words.",
    );
  }
  const [answered] = await readers.answer([row], reporter);
  const { predicted, reader } = answered!;
  const start = row.format === 'boolean' ? undefined : placeOfAnswer(passage, question, predicted);
  return { predicted, reader, start };
}

/**
 * A reader gives words and no place. Of their occurrences, this is the one whose sentence has the most
 * of the question's words, and whole words come before parts of longer ones.
 */
export function placeOfAnswer(
  passage: string,
  question: string,
  answer: string,
): number | undefined {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const asked = new Set(wordsOf(question).filter((word) => !STOP_WORDS.has(word)));
  const sentences = new Intl.Segmenter('en', { granularity: 'sentence' }).segment(passage);
  let best: { start: number; merit: number } | undefined;
  for (
    let at = answer ? passage.indexOf(answer) : -1;
    at >= 0;
    at = passage.indexOf(answer, at + 1)
  ) {
    const around = `${passage[at - 1] ?? ''}${passage[at + answer.length] ?? ''}`;
    const shared = new Set(
      wordsOf(sentences.containing(at)!.segment).filter((word) => asked.has(word)),
    );
    const merit = shared.size - (wordsOf(around).length > 0 ? asked.size + 1 : 0);
    if (merit > (best?.merit ?? -Infinity)) best = { start: at, merit };
  }
  return best?.start;
}
