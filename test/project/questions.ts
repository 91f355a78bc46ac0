import { Reviews } from '../../server/project/reviews/reviews';
import type { Check } from '../../server/records/check';
import type { Example } from '../../server/records/example';
import type { Question } from '../../server/records/question';

export const PASSAGE = 'Work began in 1931. The bridge opened late in 1931.';
export const suggestion = (more: Partial<Question> = {}): Question => ({
  id: 'from-the-model',
  format: 'extractive',
  passage: PASSAGE,
  answer: '1931',
  answerStart: 46,
  distractors: [],
  question: 'When did it open?',
  score: -0.5,
  truncated: false,
  ...more,
});
export const checked = (more: Partial<Check> = {}): Check => ({
  passed: true,
  reader: 'mlm',
  predicted: '1931',
  agrees: true,
  ...more,
});
export const typed = (more = {}) => ({
  question: 'When did it open?',
  answer: '1931',
  distractors: [],
  ...more,
});

/** Saves rows as accepted suggestions of the model, and returns their ids. */
export async function accept(project: string, rows: Example[], set?: string) {
  const [reviews, ids] = [new Reviews(project), [] as string[]];
  for (const row of rows) {
    const question = { ...row, question: row.question!, score: -1, truncated: false };
    const { id } = (await reviews.suggest(question, 'one', set))!.record;
    await reviews.decide({ id, status: 'accepted' }, 'one');
    ids.push(id);
  }
  return ids;
}
