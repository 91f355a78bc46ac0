import fc from 'fast-check';
import { expect, it } from 'vitest';
import { standingOf } from '../../server/authoring/sources/standing';
import type { Format } from '../../server/records/example';

const PASSAGE =
  'The mill at Orley shut in 1931 after a long strike. Its wheel, built by Thomas Reed, is 18 m wide.';

type Asked = [question: string, answer: string, format?: Format];
const WHEN: Asked = ['When did the mill shut?', '1931'];
const WHAT: Asked = ['What shut in 1931?', 'The mill at Orley'];
const WHO: Asked = ['Who built the wheel?', 'Thomas Reed'];
const WIDTH: Asked = ['How wide is the wheel?', '18 m'];
const WHY: Asked = ['Why did the mill shut?', 'because of a strike', 'abstractive'];
const WHY_AT_LENGTH: Asked = [WHY[0], 'The workers went on a long strike', 'abstractive'];
const NO: Asked = ['Did the mill shut in 1932?', 'no', 'boolean'];

function after([question, answer, format = 'extractive']: Asked, now: string) {
  const standing = standingOf({ format, passage: PASSAGE, question, answer }, now);
  if (standing.answer)
    expect(now.startsWith(standing.answer.text, standing.answer.start)).toBe(true);
  return [standing.verdict, standing.answer?.text];
}

it.each<[Asked, string, string, string, string?]>([
  [WHEN, '1931', '1932', 'fallen', '1932'],
  [WHAT, '1931', '1932', 'fallen', 'The mill at Orley'],
  [WHO, '1931', '1932', 'untouched', 'Thomas Reed'],
  [WHY, '1931', '1932', 'reworded', undefined],
  [NO, '1931', '1932', 'fallen', undefined],
  [NO, '18 m', '19 m', 'untouched', undefined],
  [WIDTH, '18 m', '18 ft', 'fallen', '18 ft'],
  [WIDTH, '18 m', '118 m', 'fallen', '118 m'],
  [WHO, 'Thomas Reed', 'Ann Holt', 'fallen', 'Ann Holt'],
  [WHY, 'strike', 'drought', 'fallen', undefined],
  [WHY_AT_LENGTH, 'a long strike', 'a lengthy strike', 'reworded', undefined],
  [WHEN, 'shut in', 'did not shut in', 'fallen', '1931'],
  [WHEN, 'The mill at Orley shut in 1931', "In 1931, Orley's mill closed", 'reworded', '1931'],
  [
    WHEN,
    'shut in 1931 after a long strike.',
    'shut in 1950. A strike began in 1931.',
    'fallen',
    undefined,
  ],
  [WHO, ' Its wheel, built by Thomas Reed, is 18 m wide.', '', 'fallen', undefined],
  [WHO, 'The mill', 'Orley lies on the Brack. The mill', 'untouched', 'Thomas Reed'],
])('%j, once "%s" is "%s": %s', (asked, old, young, verdict, answer) => {
  expect(after(asked, PASSAGE.replace(old, young))).toEqual([verdict, answer]);
});

it('no other year leaves the answer standing, and each is the one to ask about', () => {
  const years = fc.integer({ min: 1, max: 99_999 }).filter((year) => year !== 1931);
  fc.assert(
    fc.property(years, (year) => {
      expect(after(WHEN, PASSAGE.replace('1931', String(year)))).toEqual(['fallen', String(year)]);
    }),
    { seed: 1 },
  );
});
