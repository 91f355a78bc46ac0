import { expect, test } from 'vitest';
import { Reviews } from '../../server/project/reviews/reviews';
import type { Question } from '../../server/records/question';
import { scratch } from '../support/scratch';
import { checked, suggestion } from './questions';

const disagreeing = (predicted: string) => checked({ passed: false, agrees: false, predicted });
const YES = { format: 'boolean', answer: 'yes', answerStart: undefined } as const;
const options = (...distractors: string[]) => ({ format: 'multichoice' as const, distractors });

async function offered(more: Partial<Question>) {
  const reviews = new Reviews(scratch());
  return { reviews, review: (await reviews.suggest(suggestion(more), 'one'))! };
}

test.each<[string, Partial<Question>, [string, string, number | undefined, string[]]]>([
  ['late in 1931', {}, ['extractive', 'late in 1931', 38, []]],
  ['in 1931', {}, ['extractive', 'in 1931', 43, []]],
  [' the Bridge ', {}, ['extractive', 'The bridge', 20, []]],
  ['the thirties', {}, ['abstractive', 'the thirties', undefined, []]],
  ['31', {}, ['abstractive', '31', undefined, []]],
  [
    'late',
    { format: 'abstractive', answerStart: undefined },
    ['abstractive', 'late', undefined, []],
  ],
  ['No.', YES, ['boolean', 'no', undefined, []]],
  [
    '1902',
    options('1874', '1902', '1950'),
    ['multichoice', '1902', undefined, ['1874', '1931', '1950']],
  ],
  [
    'spring',
    options('The spring', 'May', 'a spring'),
    ['multichoice', 'The spring', undefined, ['1931', 'May']],
  ],
  ['late', options('1874', '1902'), ['multichoice', 'late', 38, ['1874', '1902']]],
])('"%s" is taken for %j, and undone', async (predicted, more, expected) => {
  const components = { Topic: 'Bridges' };
  const { reviews, review } = await offered({ ...more, components, check: disagreeing(predicted) });
  const { id, question } = review.record;
  const taken = await reviews.decide({ id, status: 'pending', edit: review.readersEdit }, 'one');
  const { format, answer, answerStart, distractors } = taken.record;
  expect([format, answer, answerStart, distractors]).toEqual(expected);
  expect(taken.record).toMatchObject({ question, components, origin: 'edited' });
  expect([taken.check, taken.readersEdit]).toEqual([undefined, undefined]);

  const [undone] = await reviews.undo('one');
  expect({ ...undone, decisions: [] }).toEqual(review);
});

test.each<[string, Partial<Question>]>([
  ['no check', {}],
  ['a pass in other words', { check: checked({ agrees: false, predicted: 'late' }) }],
  [
    'a reader that agrees',
    { check: checked({ passed: false, predicted: 'in 1931', fault: 'broken' }) },
  ],
  ['no answer', { check: disagreeing('') }],
  ['punctuation', { check: disagreeing('…') }],
  ['"unanswerable"', { check: disagreeing('Unanswerable') }],
  ['the same answer', { check: disagreeing('1931.') }],
  ['neither yes nor no', { ...YES, check: disagreeing('perhaps') }],
  ['a relabelled question', { ...YES, check: { ...disagreeing('no'), relabelled: true } }],
  ['no options', { ...options(), check: disagreeing('late') }],
])('there is nothing to take with %s', async (_case, more) => {
  expect((await offered(more)).review).not.toHaveProperty('readersEdit');
});
