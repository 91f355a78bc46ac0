import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readProse } from '../../server/datasets/documents';
import { passagesOf } from '../../server/documents/passages';
import type { TextLayout } from '../../server/records/read-options';
import { InputError } from '../../server/system/errors';
import { fileOf } from '../datasets/files';
import { originalsIn, textsIn, topicsIn } from './texts';

const notebookOf = (...cells: [kind: string, source: string | string[]][]) =>
  JSON.stringify({ cells: cells.map(([cell_type, source]) => ({ cell_type, source })) }, null, 1);

/** One paragraph in each kind of text. */
const KINDS: [TextLayout, string, (words: string) => string][] = [
  ['text', 'a.txt', (words) => words],
  ['markdown', 'a.md', (words) => `# Mills\n\n${words}`],
  ['mdx', 'a.mdx', (words) => `<Tip>\n${words}\n</Tip>`],
  ['html', 'a.HTM', (words) => `<p>${words}</p>`],
  ['html', 'saved.txt', (words) => `<!DOCTYPE html><p>${words}</p>`],
  ['rst', 'a.rst', (words) => `.. note:: ${words}`],
  ['latex', 'a.tex', (words) => `\\section{Mills} ${words}`],
  ['notebook', 'a.ipynb', (words) => notebookOf(['markdown', words])],
  ['subtitles', 'a.srt', (words) => `1\n00:00:01,000 --> 00:00:02,000\n${words}`],
  ['subtitles', 'captions.txt', (words) => `WEBVTT\n\n00:01.000 --> 00:02.000\n${words}`],
];

describe.each(KINDS)('%s as %s', (layout, name, make) => {
  test('is known from its file', async () => {
    expect(await readProse(fileOf(name, make('It turns.')))).toMatchObject([{ text: 'It turns.' }]);
  });

  test("leaves out a terminal's colours and padding", () => {
    expect(textsIn(layout, make('It \x1b[32mturns\x1b[0m.\0'))).toEqual(['It turns.']);
  });

  test('keeps every quantity', () => {
    const forms = [
      '#',
      '-#',
      '−#.#',
      '#/#',
      '#-#',
      '#–#',
      '#,#',
      '#*#',
      '±#',
      '# °C',
      '#½',
      '(#)',
      '#:#',
    ];
    const quantity = fc
      .tuple(fc.constantFrom(...forms), fc.nat(3000))
      .map(([form, value]) => form.replaceAll('#', String(value)));
    fc.assert(
      fc.property(fc.array(quantity, { minLength: 1 }), (quantities) => {
        const words = `It is ${quantities.join(' or ')} wide.`;
        expect(textsIn(layout, make(words))).toEqual([words]);
      }),
      { seed: 1, numRuns: 25 },
    );
  });

  test('gives ranges in order and inside the text, or a clear error, whatever it holds', () => {
    const pieces = String.raw`word|. |1|{|}|[|]|$|*|<p>|</p>|<td>|<table>|<Tip>|</Tip>|<li>|&|\\|\item|\begin{tabular}|\end{a}|\def\a|\a|\ref|.. |::|- |+--+|==  ==|!!! a|:a: |0:1 --> 0:2|  `;
    const unit = fc.constantFrom(...pieces.split('|'), '|', '\n', '\n\n', '\r\n');
    fc.assert(
      fc.property(fc.string({ unit, maxLength: 40 }), (junk) => {
        const text = make(junk);
        const sources = passagesOf(text, { layout }).map(({ source }) => source!);
        const starts = sources.map(({ start }) => start!);
        expect(starts).toEqual(starts.toSorted((a, b) => a - b));
        expect(
          sources.filter(
            ({ start, end }) => !(0 <= start! && start! <= end! && end! <= text.length),
          ),
        ).toEqual([]);
      }),
      { seed: 1, numRuns: 100 },
    );
  });
});

test.each([
  ['markdown', 'a'.repeat(5_000_001), /over 5 MB/],
  ['markdown', `${'>'.repeat(600)} a`, /over 500 levels/],
  ['html', '<b>'.repeat(600), /over 500 levels/],
  ['latex', '{'.repeat(600), /over 500 levels/],
  ['rst', `${'- '.repeat(600)}a`, /over 500 levels/],
  ['html', '<table><td colspan=2000000>a', /over 1,000,000 cells/],
  ['notebook', '{"cells": [', /not valid JSON/],
  ['notebook', '{"worksheets": []}', /no list of cells/],
] as const)('a refusal names the file and the cause: %s %#', (layout, text, cause) => {
  const read = () => passagesOf(text, { layout, file: 'mills' });
  expect(read).toThrow(InputError);
  expect(read).toThrow(new RegExp(`^mills: .*${cause.source}`));
});

test("a notebook gives its Markdown, with ranges in the file's own text", () => {
  const notebook = notebookOf(
    ['markdown', ['# Mills\n', '\n', 'It is "old".\n', 'It turns.']],
    ['code', 'It is code.'],
    ['markdown', []],
    ['markdown', 'It stops.'],
  );
  expect(textsIn('notebook', notebook)).toEqual(['It is "old". It turns.', 'It stops.']);
  expect(topicsIn('notebook', notebook)).toEqual(['Mills', 'Mills']);
  expect(originalsIn('notebook', notebook)).toEqual([
    expect.stringMatching(/^It is \\"old.*turns\.$/s),
    'It stops.',
  ]);
});

describe('subtitles', () => {
  test('give what is said, once', () => {
    const captions = `WEBVTT\nKind: captions\n\nNOTE Check\nthis.\n\nintro\n00:01.000 --> 00:02.000 line:0
<v Ann>[Music] It was <i>built</i> in\n\n00:02.000 --> 00:03.000\nIt was built in\n1820\n
3\n00:03.000 --> 00:04.000\n{\\an8}by Ann &amp; Jo.\n- Was it\n-5 then?`;
    expect(textsIn('subtitles', captions)).toEqual([
      'It was built in 1820 by Ann & Jo. Was it -5 then?',
    ]);
  });

  test('are cut into passages at pauses, and never inside a sentence', () => {
    const half = 'the wheel turns all day long and the stones grind what the farms bring in';
    const cues = [0, 5, 10, 15, 20, 25, 30, 35].map(
      (at) => `0:${at} --> 0:${at + 1}\n${half}${at % 10 ? '.' : ''}`,
    );
    expect(textsIn('subtitles', cues.join('\n\n'))).toEqual(
      Array(2).fill(`${half} ${half}. ${half} ${half}.`),
    );
  });
});

test.each([
  [
    'The price fell to\n7. It then rose to\n8. Nobody bought.',
    ['The price fell to 7. It then rose to 8. Nobody bought.'],
  ],
  [
    'Do this:\n1. Oil it up to mark\n7. Then wait.\n2. Dust it',
    ['Do this: Oil it up to mark 7. Then wait. Dust it.'],
  ],
  ['It is 9\n- 4 feet wide.', ['It is 9 - 4 feet wide.']],
  [
    'A well-\nknown mill of 1820-\n1931, pre-\nand post-war.',
    ['A well-known mill of 1820-1931, pre- and post-war.'],
  ],
  ['Mills\n=====\nIt turns.', ['It turns.']],
])('a wrap in plain text changes nothing: %j', (text, expected) => {
  expect(textsIn('text', text)).toEqual(expected);
});
