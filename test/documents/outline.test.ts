import fc from 'fast-check';
import { expect, test } from 'vitest';
import { passagesOf } from '../../server/documents/passages';
import { fileOf, read } from '../datasets/files';

const topicsOf = (text: string, markdown = true) =>
  passagesOf(text, { layout: markdown ? 'markdown' : 'text' }).map(({ topic }) => topic);
const textsOf = (text: string, markdown = true) =>
  passagesOf(text, { layout: markdown ? 'markdown' : 'text' }).map((passage) => passage.text);

test('a passage has the title and the two nearest headings above it', () => {
  const blocks = [
    ['', undefined],
    ['Mills\n=====', 'Mills'],
    ['Wheels\n---', 'Mills: Wheels'],
    ['### Overshot', 'Mills: Wheels: Overshot'],
    ['#### Buckets', 'Mills: Overshot: Buckets'],
    ['## MILLS', 'Mills'],
    ['<h2 id="s">Stones</h2>', 'Mills: Stones'],
    ['> ## An aside', 'Mills: Stones'],
    ['```\n# a comment\n```', 'Mills: Stones'],
    ['# Bakeries', 'Bakeries'],
  ];
  const text = blocks.map(([heading]) => `${heading!}\n\nIt turns.`).join('\n\n');
  expect(topicsOf(text)).toEqual(blocks.map(([, topic]) => topic));
});

test.each([
  ['---\ntitle: Mills\n---', 'Mills: Wheels'],
  ['\ufeff---\r\nTitle: "Mills: a \\"life\\"" # draft\r\n---', 'Mills: a "life": Wheels'],
  ["---\ntitle: >-\n  The miller's\n  year\ntags: [a]\n---", "The miller's year: Wheels"],
  ["+++\ntitle = 'Mills'\n+++", 'Mills: Wheels'],
  ['---\nseo:\n  title: Buy flour\n---', 'Wheels'],
  ['---\ntitle: Mills\n---\n# Watermills', 'Watermills: Wheels'],
])('the title in %j', (head, topic) => {
  expect(topicsOf(`${head}\n\n## Wheels\n\nIt turns.`)).toEqual([topic]);
});

test.each([
  ['5.2 The *mill* `race` {#race}', 'The mill race'],
  ['[Sluices](s.md)   {: #s data-type="title"}', 'Sluices'],
  ['Chapter 3: Weirs', 'Weirs'],
  ['IV. Weirs:', 'Weirs'],
  ['Chapter 3', undefined],
  ['Part of a wheel', 'Part of a wheel'],
  ['12 mills of Kent', '12 mills of Kent'],
  ['3.5 metre wheels', '3.5 metre wheels'],
  ['1931: The end', '1931: The end'],
])('the heading %j names %j', (heading, topic) => {
  expect(topicsOf(`## ${heading}\n\nIt turns.`)).toEqual([topic]);
});

test('a topic is one short line, whatever the headings', () => {
  const heading = fc.tuple(fc.integer({ min: 1, max: 6 }), fc.lorem({ maxCount: 40 }));
  fc.assert(
    fc.property(fc.array(heading, { minLength: 1 }), (headings) => {
      const lines = headings.map(([level, words]) => `${'#'.repeat(level)} ${words}`);
      expect(topicsOf([...lines, 'It turns.'].join('\n'))[0]).toMatch(/^\S.{0,161}$/);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('plain text has the headings that can be told, and no captions', () => {
  const text = 'Mills\n\n2.1 Wheels\n\nIt turns.\n\nFigure 2\n\nIt creaks.\n\nStones\n\nIt grinds.';
  expect(topicsOf(text, false)).toEqual(['Mills: Wheels', 'Mills: Wheels', 'Mills: Stones']);
  expect(topicsOf('Rye\n\nIt is dark.\n\nOats\n\nIt is pale.', false)).toEqual(['Rye', 'Oats']);
});

test('a document read as rows has its topics as a component', async () => {
  const { examples } = await read(fileOf('a.md', '# Mills\n\nIt turns.'));
  expect(examples).toMatchObject([{ passage: 'It turns.', components: { Topic: 'Mills' } }]);
});

test.each([
  ['A **weir**{: data-type="term"} holds water.\n{: #p1 .note}', ['A weir holds water.']],
  ['Print with {:.2f} or `{: .x}`.', ['Print with {:.2f} or {: .x}.']],
  ['> [!NOTE]\n> It floods.\n\n> [!TIP]\n>\n> Oil it.', ['It floods.', 'Oil it.']],
  [':::tip Spring\nIt floods.\n:::', ['It floods.']],
  ['!!! note "Spring"\n    It floods.', ['It floods.']],
])('the markup in %j is left out', (text, expected) => {
  expect(textsOf(text)).toEqual(expected);
});

const LONG = 'The miller ground whatever the farms along the valley brought to him in autumn';
test.each([
  [`${LONG}:\n\n- rye\n- oats`, [`${LONG}: rye. oats.`]],
  ['Two grains keep well.\n\n- Rye\n- Oats', ['Two grains keep well. Rye. Oats.']],
  ['It costs:\n\n| Grain | Price |\n|-|-|\n| Oats | 3 |', ['It costs: Grain: Oats, Price: 3.']],
  [`${LONG}.\n\n- Rye`, [`${LONG}.`, 'Rye.']],
  ['Run:\n\n```\ngrind\n```\n\n- Rye', ['Run:', 'Rye.']],
  ['It ends.\n\n# Grains:\n\n- Rye', ['It ends.', 'Rye.']],
])('a list stays with its lead-in, and only with that: %j', (text, expected) => {
  expect(textsOf(text)).toEqual(expected);
});

test('a lead-in and its list have one range', () => {
  expect(passagesOf('It turns.\n\nBring:\n\n* Rye\n* Oats\n', { layout: 'text' })[1]).toEqual({
    text: 'Bring: Rye. Oats.',
    source: { file: '-', line: 3, start: 11, end: 31 },
  });
});
