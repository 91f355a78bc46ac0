import { expect, test } from 'vitest';
import { findAnswer, findSpan } from '../../server/language/span';

// Brackets mark where the answer stands. With none, it is not in the passage.
test.each([
  ['7 degrees', 'Nights reach -7 degrees, and days [7 degrees].'],
  ['7', 'It is −7, –7, (-7) or [7].'],
  ['5', 'Not 1.5, .5, 5.2, 5,000, 1/5, 5½, 5 1/2, 10^5, 5⁻², 5:30, <5 or 5 million, but [5].'],
  ['$5', 'It went from -$5 to [$5].'],
  ['7 degrees', 'Nights reach -7 degrees.'],
  ['-7', 'Nights reach [−7].'],
  ['10 days', 'It takes 5-[10 days].'],
  ['16', 'It is an F-[16].'],
  ['4 million', 'It cost $[4 million].'],
  ['1871', 'It opened on 3/5/[1871].'],
  ['the mill', 'The mill race feeds [the mill].'],
  ['the mill', '[The Mill] is shut.'],
  ['cat', 'Education is free.'],
  ['', 'Nothing is here.'],
])('finds "%s" in "%s"', (answer, marked) => {
  const start = marked.indexOf('[');
  expect(findAnswer(marked.replace(/[[\]]/g, ''), answer)).toEqual(
    start < 0 ? undefined : { start, end: marked.indexOf(']') - 1 },
  );
});

test('a whole quantity wins over a nearer part of one, which counts only if the row insists', () => {
  const insisting = { near: 1, insideWords: true };
  expect(findSpan('-7 or 7', '7', insisting)).toEqual({ start: 6, text: '7' });
  expect(findSpan('-7 or 8', '7', insisting)).toEqual({ start: 1, text: '7' });
});
