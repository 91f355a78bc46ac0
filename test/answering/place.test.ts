import { expect, test } from 'vitest';
import { placeOfAnswer } from '../../server/answering/one-question';

test.each([
  [
    'The chapel was built in 1931. A fire destroyed the school in |1931.',
    'When did the school burn in a fire?',
    '1931',
  ],
  [
    'The chapel was built in |1931. A fire destroyed the school in 1931.',
    'When was the chapel built?',
    '1931',
  ],
  ['The ferry took 140 cars, and later |40.', 'How many cars did the ferry take later?', '40'],
  ['The ferry sails.', 'Who?', 'Holt'],
])('%s', (marked, question, answer) => {
  const at = marked.includes('|') ? marked.indexOf('|') : undefined;
  expect(placeOfAnswer(marked.replace('|', ''), question, answer)).toBe(at);
});
