import { InputError } from '../errors';
import type { Reporter } from '../reporter';
import type { Answered, Query } from './reader';
import type { Readers } from './readers';
import { isYesNo } from './wording';

/** Answers a question that the author typed. One that opens with an auxiliary gets yes or no. */
export async function answerOne(
  readers: Readers,
  passage: string,
  question: string,
  reporter: Reporter,
): Promise<Pick<Answered, 'predicted' | 'reader'>> {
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
  return { predicted: answered!.predicted, reader: answered!.reader };
}
