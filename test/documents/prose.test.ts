import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readProse } from '../../server/datasets/documents';
import { isProse } from '../../server/datasets/read';
import { passagesOf } from '../../server/documents/passages';
import { CAFE, fileOf, folderOf, read } from '../datasets/files';

const textsOf = async (path: string) => (await readProse(path)).map(({ text }) => text);

test('Markdown gives its words, with ranges in the original', async () => {
  const opening =
    'Mr. A. B. Miller built the **mill** in\r\n1820, as [the deed](deeds/1.md) shows.';
  const list = '- Rye is dark\r\n- Wheat is `pale`.';
  const table = '| Grain | Price |\r\n|---|---|\r\n| Oats | 3 |';
  const markdown = [
    '---\r\ndraft: true\r\n---',
    '# Mills',
    opening,
    '```\r\ngrind --all\r\n```',
    '<!-- Ask Jo. -->',
    '![A wheel](w.png)',
    list,
    table,
  ].join('\r\n\r\n');
  const passages = await readProse(fileOf('notes.md', markdown));
  expect(
    passages.map(({ text, source }) => [
      text,
      markdown.slice(source?.start, source?.end),
      source?.line,
    ]),
  ).toEqual([
    ['Mr. A. B. Miller built the mill in 1820, as the deed shows.', opening, 7],
    ['Rye is dark. Wheat is pale.', list, 18],
    ['Grain: Oats, Price: 3.', table, 21],
  ]);
});

test('Markdown keeps what only looks like a tag', async () => {
  const file = fileOf('a.md', 'A <EM>full</EM> List<Object> is saved as <name>.<b></b>');
  expect(await textsOf(file)).toEqual(['A full List<Object> is saved as <name>.']);
});

test.each([
  [
    'a heading and hard wraps',
    'Mills\n\nThe wheel\nturns.\n\nIt creaks.',
    ['The wheel turns.', 'It creaks.'],
  ],
  ['a formula', 'E = mc2\n\nIt is famous.', ['E = mc2', 'It is famous.']],
  [
    'what a colon announces',
    'Bring:\n\nrye flour\n\nIt keeps.',
    ['Bring:', 'rye flour', 'It keeps.'],
  ],
  ['a verse', 'Grey stone\nwhite flour\n\nSo it goes.', ['Grey stone white flour', 'So it goes.']],
  ['a few words alone', 'the old mill', ['the old mill']],
  ['a list', '* Rye\n* Oats', ['Rye. Oats.']],
  ['a paragraph a line', `${CAFE.repeat(3)}\nIt creaks.`, [CAFE.repeat(3), 'It creaks.']],
  ['what looks like markup', 'If x < y, write </s> or *z*.', ['If x < y, write </s> or *z*.']],
  ['wrapped Chinese', '他住在\n北京。', ['他住在北京。']],
  ['nothing', ' \n---\n', []],
])('plain text with %s', (_, text, expected) => {
  expect(passagesOf(text, { layout: 'text' }).map((passage) => passage.text)).toEqual(expected);
});

test("a selection's ranges count from the start of its file", () => {
  expect(passagesOf('\n It creaks. ', { layout: 'text', file: 'a.txt', offset: 100 })).toEqual([
    { text: 'It creaks.', source: { file: 'a.txt', start: 102, end: 112 } },
  ]);
});

test('ranges are in order and inside the text, whatever it is', () => {
  const pieces = fc.constantFrom(
    '\n',
    '\r\n',
    '\n\n',
    '- ',
    '> ',
    '# ',
    '```',
    '|',
    '[',
    '](',
    ')',
    '*',
    '<b>',
    'word ',
    '. ',
    '😀',
    '---',
  );
  fc.assert(
    fc.property(fc.string({ unit: pieces, maxLength: 40 }), fc.boolean(), (text, markdown) => {
      const edges = passagesOf(text, { layout: markdown ? 'markdown' : 'text' }).flatMap(
        ({ source }) => [source!.start!, source!.end!],
      );
      const all = [0, ...edges, text.length];
      expect(all).toEqual(all.toSorted((a, b) => a - b));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  ['a.md', 'It is 10<sup>8</sup> years old.'],
  ['a.md', '<p>It is 10<sup>8</sup> years old.</p>'],
])('a power is not read as more digits: %s %#', async (name, content) => {
  expect(await textsOf(fileOf(name, content))).toEqual(['It is 10^8 years old.']);
});

test('a folder of documents is prose, in the order of their names', async () => {
  const folder = folderOf({
    '10.md': 'Ten.',
    '2.txt': 'Question, answer\nis a game, played at home, by all.\nIt is old.',
    'run.py': 'print(1)',
  });
  expect(await isProse(folder)).toBe(true);
  expect(await textsOf(folder)).toEqual([expect.stringMatching(/^Question.*old\.$/), 'Ten.']);
  expect((await read(folder)).examples[1]).toMatchObject({ passage: 'Ten.', distractors: [] });
});

test('a damaged document, a dangling link and stray JSON keep no folder shut', async () => {
  const folder = folderOf({
    'a.md': CAFE,
    'b.docx': 'PK\x03\x04cut',
    'c.json': '{"theme": "dark"}',
  });
  symlinkSync(join(folder, 'gone'), join(folder, 'd.txt'), 'junction');
  const warnings: string[] = [];
  expect(await isProse(folder)).toBe(true);
  const passages = await readProse(folder, { onWarning: (message) => warnings.push(message) });
  expect(passages).toMatchObject([{ text: CAFE }]);
  expect(warnings).toEqual(
    ['b.docx', 'c.json', 'd.txt'].map((name) => expect.stringContaining(name)),
  );
});
