import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Proposal } from '../../server/generation/answers';
import { proposeDistractors } from '../../server/generation/distractors';

function proposals(kind: Proposal['kind'], ...texts: string[]): Proposal[] {
  return texts.map((text) => ({ text, kind, start: 0, sentence: { start: 0, end: 0 } }));
}

const DOCUMENT = [
  ...proposals('name', 'Oslo', 'Lind', 'Mara Lind', 'Jonas\nBerg', "Berg's"),
  ...proposals('date', '1874', 'March 1931', '1962'),
  ...proposals('number', '40%', '12 m', 'three'),
  ...proposals('phrase', 'the iron tower'),
];

it("takes the answer's kind, the most alike first, and no two of one thing", () => {
  expect(proposeDistractors({ text: 'Mara Lind' }, DOCUMENT, 3)).toEqual(['Jonas Berg', 'Oslo']);
});

it.each([
  ['name', 'Dvořák', 'Antonin DVORAK'],
  ['name', 'the United Nations', 'U.N.'],
  ['phrase', 'a ferry', 'the ferries'],
  ['number', '3', 'three'],
  ['number', '12000', '12,000'],
  ['date', '1931', 'March 1931'],
] as const)('never offers for the %s "%s" its variant "%s"', (kind, text, variant) => {
  expect(proposeDistractors({ text, kind }, proposals(kind, variant), 50)).not.toContain(variant);
});

it("prefers the document's own values in the same unit, then nearby ones", () => {
  expect(proposeDistractors({ text: '1931' }, DOCUMENT, 3)).toEqual([
    '1874',
    '1962',
    expect.stringMatching(/^19[23]\d$/),
  ]);
  expect(proposeDistractors({ text: '31 m' }, DOCUMENT, 2)).toEqual([
    '12 m',
    expect.stringMatching(/^\d+ m$/),
  ]);
});

it.each([
  ['the 1920s', /^the 1[89]\d0s$/],
  ['1914–18', /^19\d\d–\d\d$/],
  ['$3.5 million', /^\$\d\.\d million$/],
  ['12,000', /^\d+,000$/],
  ['98%', /^\d\d%$/],
  ['the 19th century', /^the (1\dth|20th|21st) century$/],
  ['27 February', /^(1\d|2[0-8]) February$/],
  ['100%', /^\d\d%$/],
  ['twenty-five', /^(thirty|forty|fifty|sixty|seventy|eighty|ninety)-five$/],
  ['two hours', /^(?!one)[a-z]+ hours$/],
  ['nine', /^[a-z]+$/],
  ['Monday', /^[A-Z][a-z]+day$/],
])('writes values near "%s" in its form', (text, form) => {
  const options = proposeDistractors({ text }, [], 3);
  expect(options).toEqual(Array(3).fill(expect.stringMatching(form)));
});

it('tells World War I from World War II', () => {
  const wars = proposals('name', 'World War II');
  expect(proposeDistractors({ text: 'World War I', kind: 'name' }, wars, 1)).toEqual([
    'World War II',
  ]);
});

it('takes the end of 2020-03 for a month', () => {
  const options = proposeDistractors({ text: '2020-03', kind: 'date' }, [], 3);
  expect(options).toEqual(Array(3).fill(expect.stringMatching(/^20\d\d-03$/)));
});

it('moves no past year into the future', () => {
  const now = new Date().getFullYear();
  const years = proposeDistractors({ text: String(now) }, [], 3).map(Number);
  expect(years.map((year) => year < now)).toEqual([true, true, true]);
});

it.each(['10–20', '1914–18'])('keeps the range %s in order', (text) => {
  const ranges = proposeDistractors({ text }, [], 4).map((range) => range.split('–').map(Number));
  expect(ranges.map(([from, to]) => from % 100 < to)).toEqual([true, true, true, true]);
});

it('gives any number three other positive values, the same each time', () => {
  const property = fc.property(fc.nat(1e7), fc.nat(2), (units, decimals) => {
    const answer = { text: (units / 10 ** decimals).toFixed(decimals), kind: 'number' } as const;
    const options = proposeDistractors(answer, [], 3);
    expect(new Set([answer.text, ...options].map(Number)).size).toBe(4);
    expect(Math.min(...options.map(Number))).toBeGreaterThan(0);
    expect(proposeDistractors(answer, [], 3)).toEqual(options);
  });
  fc.assert(property, { seed: 17 });
});
