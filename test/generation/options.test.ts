import { expect, test } from 'vitest';
import { canStandBeside } from '../../server/generation/options';
import { siblingsOf } from '../../server/generation/siblings';

test.each([
  [
    'passive transport',
    'Passive transport is free. Cells spend energy on active transport.',
    ['active transport'],
  ],
  [
    '3 weeks',
    'Staff get 3 weeks of leave, parents 12 weeks, and all 5 days when ill.',
    ['12 weeks'],
  ],
  ['1874', 'It was built in 1874 for 300 pounds, and fell in 1931.', ['1931']],
  ['hypertonic', 'A hypertonic bath shrinks it, and a hypotonic one swells it.', ['hypotonic']],
  ['--dry-run', 'Pass --dry-run to look, or --force to go on.', ['--force']],
  ['APP_HOME', 'It reads APP_HOME, and then APP_CACHE_DIR.', ['APP_CACHE_DIR']],
  ['Lake Orley', 'Lake Orley is deeper than Lake Brack.', ['Lake Brack']],
  [
    'a free port',
    'Either a free port or an open port will do, but not the port.',
    ['an open port'],
  ],
  ['$4 (net)', 'It cost $4 (net), or $9 (net) with a lid.', ['$9 (net)']],
])('the siblings of "%s"', (answer, text, expected) => {
  expect(siblingsOf(answer, text)).toEqual(expect.arrayContaining(expected));
  expect(siblingsOf(answer, text).map((one) => one.toLowerCase())).not.toContain(
    answer.toLowerCase(),
  );
});

test.each([
  ['the United Nations', 'the Red Cross', true],
  ['500 mg', '125 mg', true],
  ['the United Nations', 'the U.N.', false],
  ['oak trees', 'oak tree', false],
  ['oak trees', 'trees', false],
  ['1874', 'long ago', false],
  ['Glasgow', 'a shipyard', false],
  ['peat', 'wood that was washed up on the beach', false],
  ['peat', 'bread', false],
  ['dry peat', 'coal coal', false],
])('beside "%s", may "%s" stand? %s', (answer, option, expected) => {
  expect(canStandBeside({ question: 'What bakes the bread?', answer }, option)).toBe(expected);
});
