import { describe, expect, test } from 'vitest';
import { isForeign } from '../../server/language/foreign';
import { textsIn, topicsIn } from './texts';

describe('raised and lowered text', () => {
  const htmlOf = (text: string) =>
    text.replace(/\^\{(.*?)\}/g, '<sup>$1</sup>').replace(/_\{(.*?)\}/g, '<sub>$1</sub>');

  test.each([
    ['10^{6}, 10 ^{−3}, 2^{n+1} and 1024^{2}', '10^6, 10^−3, 2^(n+1) and 1024^2'],
    ['9 m^{2}, E = mc^{2} and (a + b)^{2}', '9 m^2, E = mc^2 and (a + b)^2'],
    [
      'Built in 1820^{4} of oak^{5,6} (or elm)^{7}.^{8} Sold^{a}^{†}.',
      'Built in 1820 of oak (or elm). Sold.',
    ],
    [
      'The 19^{th} has Na^{+}, Ca^{2+}, ^{14}C and 1s^{2}2s^{2}',
      'The 19th has Na+, Ca^2+, 14C and 1s^2 2s^2',
    ],
    ['H_{2}O, V_{max}, 101_{2} and 2^{1}/_{2} at 5^{o}C', 'H2O, V_max, 101_2 and 2 1/2 at 5°C'],
  ])('%s', (text, expected) => {
    expect(textsIn('html', htmlOf(text))).toEqual([expected]);
  });
});

describe('a table with no marked header', () => {
  const tableOf = (rows: string) =>
    `<table>${rows
      .split(' / ')
      .map((row) => `<tr><td>${row.replaceAll('|', '<td>')}`)
      .join('')
      .replace(/<td>(\w+=\d) /g, '<td $1>')}</table>`;

  test.each([
    ['Built|1820 / Wheel|9 feet', 'Built: 1820. Wheel: 9 feet.'],
    ['Name|Old Mill / Built|1820 / Wheel|9 feet', 'Name: Old Mill. Built: 1820. Wheel: 9 feet.'],
    ['Grain|Price / Rye|3 / Oats|4', 'Grain: Rye, Price: 3. Grain: Oats, Price: 4.'],
    ['Term|Meaning / Weir|A dam', 'Term: Weir, Meaning: A dam.'],
    ['Grain|1820|1830 / Rye|3|4', 'Grain: Rye, 1820: 3, 1830: 4.'],
    ['Rye|3|4 / Oats|5|6', 'Rye: 3, 4. Oats: 5, 6.'],
    ['colspan=2 Prices / Grain|Price / Rye|3', 'Prices. Grain: Rye, Price: 3.'],
    [
      'rowspan=2 Grain|colspan=2 Price / May|June / Rye|3|4',
      'Grain: Rye, Price May: 3, Price June: 4.',
    ],
    [
      'Mill|Part|Feet / rowspan=2 Old|Wheel|9 / Race|80',
      'Mill: Old, Part: Wheel, Feet: 9. Mill: Old, Part: Race, Feet: 80.',
    ],
  ])('%s', (rows, expected) => {
    expect(textsIn('html', tableOf(rows))).toEqual([expected]);
  });

  test('gives what it holds, if it only frames it', () => {
    const framed = `<table><tr><td>It has one price.${tableOf('Grain|Price / Rye|3')}</table>`;
    expect(textsIn('html', framed)).toEqual(['It has one price.', 'Grain: Rye, Price: 3.']);
  });
});

describe('furniture', () => {
  test.each([
    [
      'It turned[1] until 1931 [2, 3]. It fell.[4][5][citation needed] It rots [@ann, p. 2].',
      'It turned until 1931. It fell. It rots.',
    ],
    [
      'Take [0, 1] or the list [1, 2], x[1], `mill[2]` and press [3].',
      'Take [0, 1] or the list [1, 2], x[1], mill[2] and press [3].',
    ],
  ])('brackets in %j', (text, expected) => {
    expect(textsIn('markdown', text)).toEqual([expected]);
  });

  test.each([
    '## Contents\n\n- Wheels\n\n### Wheels',
    'Wheels . . . . . 3\nStones ........ 12',
    '© 1999 Mill Press',
    '- [Wheels](w.md)\n- [Stones](s.md)\n\n[Next](n.md)',
    '## References\n\nMiller, A. (1999). Mills. Kent.\n\n[2] Old deeds\n\n## Wheels',
    '**Further reading**\n\n- Mills of Kent\n\n## Wheels',
  ])('gives no passage: %j', (text) => {
    expect(textsIn('markdown', `${text}\n\nIt turns.`)).toEqual(['It turns.']);
  });

  test.each([
    [
      '## References\n\nA reference is another name, since 1985.',
      'A reference is another name, since 1985.',
    ],
    ['## Sources\n\nThe river rises in Kent.', 'The river rises in Kent.'],
    ['## Contents\n\n- Two bolts\n- A key', 'Two bolts. A key.'],
    ['It grinds:\n\n- [rye](r.md)\n- [oats](o.md)', 'It grinds: rye. oats.'],
  ])('is not what only looks like it: %j', (text, expected) => {
    expect(textsIn('markdown', text)).toEqual([expected]);
  });

  test('the heading of the contents is no topic', () => {
    expect(topicsIn('markdown', '# Mills\n## Contents\n### Wheels\nIt turns.')).toEqual([
      'Mills: Wheels',
    ]);
  });
});

test.each([
  ['Die Mühle wurde 1820 gebaut.', true],
  ['El molino muele el trigo de los pueblos cercanos.', true],
  ['The café in São Tomé sells crème brûlée.', false],
  ['lamina propria: areolar tissue underlying a mucous membrane', false],
  ['Grain: Rye, Price: 3.', false],
])('whether %j is in another language', (text, expected) => {
  expect(isForeign(text)).toBe(expected);
});
