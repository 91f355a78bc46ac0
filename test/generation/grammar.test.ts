import { expect, test } from 'vitest';
import { fitted, misusesDo } from '../../server/generation/drafting/grammar';

const passage = 'Ann founded the ruined mill in 1874. Its stones are called runners.';

test.each([
  ['In what year did Ann founded the mill?', true],
  ['Why do its stones be called runners?', true],
  ['In what year did Ann found the ruined mill?', false],
  ['Did Ann have the ruined mill?', false],
  ['Who founded the mill?', false],
  ['Do its stones have to be called runners?', false],
])('does "%s" misuse "do"? %s', (question, expected) => {
  expect(misusesDo({ question, passage })).toBe(expected);
});

test.each([
  ['1874', 'In what year'],
  ['44 BC', 'In what year'],
  ['c. 965', 'In what year'],
  ['May 1874', 'When'],
  ['the 6th century', 'When'],
])('"%s" answers "%s"', (answer, opening) => {
  expect(fitted('In what year was it built?', answer)).toBe(`${opening} was it built?`);
});
