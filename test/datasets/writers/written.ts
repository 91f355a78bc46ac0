import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeDataset, type WriteOptions } from '../../../server/datasets/write';
import type { Example } from '../../../server/records/example';
import { type OutputLayout, OUTPUTS } from '../../../server/records/output-layouts';
import { scratch } from '../../support/scratch';
import { CAFE } from '../files';

const folder = scratch();

export async function written(
  examples: Example[],
  to: OutputLayout,
  options: Partial<WriteOptions> = {},
) {
  const file = join(folder, `out${OUTPUTS[to].endings[0]}`);
  const result = await writeDataset(file, () => examples, { to, ...options });
  return { file, text: readFileSync(file, 'utf8'), ...result };
}

export const record = (fields: Partial<Example>): Example => ({
  id: 'q1',
  format: 'extractive',
  passage: CAFE,
  question: 'What?',
  distractors: [],
  ...fields,
});

/** One of each kind of question. */
export const QUIZ = [
  record({ id: 'short', question: 'How many seats?', answer: 'forty', answerStart: 47 }),
  record({
    id: 'choice',
    format: 'multichoice',
    passage: '',
    question: 'Which tree?',
    answer: 'ash',
    distractors: ['elm', 'oak'],
  }),
  record({ id: 'yesNo', format: 'boolean', question: 'Is it new?', answer: 'no' }),
  record({ id: 'essay', format: 'abstractive', question: 'Why go?', answer: 'For its age' }),
];

export const MARKUP = '<img src=x> &amp; "]]>';
