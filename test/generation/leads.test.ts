import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  figuresOf,
  focusesOf,
  reasonToPassOver,
  stretchesOf,
  textAt,
} from '../../server/generation/drafting/leads';
import { leadsFor } from '../../server/generation/drafting/passages';

const sentence = (words: number, first = 'Boats') => `${first}${' drift'.repeat(words - 1)}.`;

test.each([
  ['Figure 3.', /fragment/],
  ['Installing on older systems', /fragment/],
  ['To start the server on another port, run the following command:', /leads in/],
  ['The steps that an owner must take are listed below.', /leads in/],
])('"%s" is passed over', (text, reason) => {
  expect(reasonToPassOver({ text })).toMatch(reason);
});

test.each(['The museum closes at six.', 'A visitor needs the following: a ticket and a coat.'])(
  '"%s" is asked about',
  (text) => expect(reasonToPassOver({ text })).toBeUndefined(),
);

test('a last sentence that only announces some code is not shown to the model', () => {
  const text = 'The server listens on port 80. To change that, run:';
  expect(stretchesOf({ text }).map((lead) => textAt(lead, lead))).toEqual([
    'The server listens on port 80.',
  ]);
});

test('a stretch that opens with "It" has the sentence before it', () => {
  const [first, second] = [sentence(50), sentence(50, 'It')];
  const lead = stretchesOf({ text: `${first} ${second}` }).at(-1)!;
  expect(textAt(lead, lead)).toBe(`${first} ${second}`);
});

test('stretches hold every word once, and each focus lies within its lead', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 2, max: 200 }), { minLength: 1 }), (lengths) => {
      const passage = { text: lengths.map((words) => sentence(words)).join(' ') };
      const stretches = stretchesOf(passage).map((lead) => textAt(lead, lead));
      expect(stretches.join(' ')).toBe(passage.text);
      for (const stretch of stretches) expect(stretch.split(' ').length).toBeLessThan(150);
      for (const { start, end, focus } of focusesOf(passage)) {
        expect(start <= focus!.start && focus!.end <= end).toBe(true);
      }
    }),
    { seed: 1 },
  );
});

test('the first leads reach over the whole text, and passages with questions come last', () => {
  const passages = Array.from({ length: 40 }, (_, at) => ({ text: `Pier ${at} stands in mud.` }));
  const order = (crowdOn: (passage: { text: string }) => number) =>
    leadsFor('short-answer', passages, crowdOn).map(({ passage }) => passages.indexOf(passage));
  const quarters = order(() => 0).map((at) => Math.floor(at / 10));
  expect(new Set(quarters.slice(0, 6)).size).toBe(4);
  expect(order((passage) => Number(passage !== passages[7]))[0]).toBe(7);
});

test.each([
  ['on 15 August 1914, at last', '15 August 1914'],
  ['on March 3, 1921', 'March 3, 1921'],
  ['in 1874 for 300 pounds', '1874'],
  ['in the 6th century', '6th century'],
  ['for 12 weeks', '12 weeks'],
  ['for $1.5 million', '$1.5 million'],
  ['at 9.8 m/s', '9.8 m/s'],
  ['at 100 °C', '100 °C'],
  ['with 75% of them', '75%'],
  ['with three locks', 'three'],
  ['with 1,500 people', '1,500'],
  ['at −18 °C', undefined],
  ['for < 5 days', undefined],
  ['for 5 to 10 days', undefined],
  ['for 1 ½ days', undefined],
  ['in 1914–18', undefined],
  ['as Figure 3 shows', undefined],
  ['on port 80', undefined],
])('the figure to ask for "%s" is %s', (words, expected) => {
  const [lead] = figuresOf({ text: `Tides turn. The old ferry sailed away ${words}.` });
  expect(lead && textAt(lead, lead.answer!)).toBe(expected);
});

test('figures are asked for only where options are wanted', () => {
  const passages = [{ text: 'The old ferry sailed away in 1874.' }];
  const answers = (forOptions: boolean) =>
    leadsFor('short-answer', passages, () => 0, { forOptions }).map(({ answer }) => answer);
  expect(answers(false)).toEqual([undefined]);
  expect(answers(true)).toEqual([undefined, { start: 29, end: 33 }]);
});
