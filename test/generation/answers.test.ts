import fc from 'fast-check';
import { expect, it } from 'vitest';
import { proposeAnswers } from '../../server/generation/answers';

const LIGHTHOUSE = `The lighthouse at Cape Morrow was designed by Dr. T. K. Vašíček in
Feb. 1874, and cost $12,000. Its iron tower stands 31.5 m above the
shore. The keepers left in 1962 because an electric lamp needed no
care. Today the Harbour Trust shows the lighthouse to visitors.`;

const textsIn = (passage: string) => proposeAnswers(passage).map(({ text }) => text);

it.each([
  ['name', 'Dr. T. K. Vašíček'],
  ['name', 'Cape Morrow'],
  ['date', 'Feb. 1874'],
  ['date', '1962'],
  ['number', '$12,000'],
  ['number', '31.5 m'],
  ['phrase', 'iron tower'],
  ['clause', 'because an electric lamp needed no\ncare'],
])('proposes the %s "%s"', (kind, text) => {
  expect(proposeAnswers(LIGHTHOUSE)).toContainEqual(expect.objectContaining({ kind, text }));
});

it.each([
  ['−89 °C', 'The air at Vostok fell to −89 °C. Nobody went outside.'],
  ['World War I', 'The harbour was closed during World War I by the navy.'],
  ['Vitamin A', 'Carrots are rich in Vitamin A and in fibre.'],
])('proposes the whole of "%s"', (text, passage) => {
  expect(textsIn(passage)).toContain(text);
});

it('ends no sentence at a hard wrap, a title or an initial', () => {
  const { sentence } = proposeAnswers(LIGHTHOUSE).find(({ text }) => text === 'Feb. 1874')!;
  expect(sentence).toEqual({ start: 0, end: LIGHTHOUSE.indexOf(' Its') });
});

it('spreads its first proposals over sentences and kinds', () => {
  const first = proposeAnswers(LIGHTHOUSE).slice(0, 7);
  expect(new Set(first.map(({ sentence }) => sentence.start)).size).toBe(4);
  expect(new Set(first.map(({ kind }) => kind)).size).toBeGreaterThanOrEqual(3);
});

it('proposes a thing once, however it is written', () => {
  const texts = textsIn('Mara Lind built two boats. Later Lind sold the boat, and Mara retired.');
  expect(texts.filter((text) => /Mara|Lind/.test(text))).toEqual(['Mara Lind']);
  expect(texts.filter((text) => /boat/.test(text))).toHaveLength(1);
});

it('tells an opening capital from a name, and keeps a unit with its number', () => {
  const kinds = proposeAnswers('Water boils at 100 °C.').map(({ text, kind }) => [text, kind]);
  expect(kinds).toContainEqual(['100 °C', 'number']);
  expect(kinds.map(([, kind]) => kind)).not.toContain('name');
});

it.each(['', ' \n', '?!', 'Harbour Lights', 'It is so today.[3]'])(
  'finds nothing in %j',
  (text) => {
    expect(textsIn(text)).toEqual([]);
  },
);

it('always points at its own text, inside its sentence, and repeats itself exactly', () => {
  const pieces = [
    ...LIGHTHOUSE.split(/(?<= )/),
    '\r\n',
    '\n\n',
    '\u00a0',
    '😀',
    '𐐀',
    '北京',
    '’s ',
    '-',
  ];
  const piece = fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary', maxLength: 2 }));
  const property = fc.property(
    fc.string({ unit: piece, maxLength: 60, size: 'max' }),
    (passage) => {
      const proposals = proposeAnswers(passage);
      for (const { text, start, sentence } of proposals) {
        expect(passage.slice(start, start + text.length)).toBe(text);
        expect(text).toMatch(/^\S(.*\S)?$/s);
        expect(sentence.start <= start && start + text.length <= sentence.end).toBe(true);
      }
      expect(new Set(proposals.map(({ text }) => text)).size).toBe(proposals.length);
      expect(proposeAnswers(passage)).toEqual(proposals);
    },
  );
  fc.assert(property, { seed: 13, numRuns: 300 });
});
