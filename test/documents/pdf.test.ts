import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readProse } from '../../server/datasets/documents';
import { fileOf } from '../datasets/files';
import { type Ink, pdfOf } from '../../harness/office-files';

const read = (...pages: Ink[][]) => readProse(fileOf('a.pdf', pdfOf(...pages)));
const textsOf = async (...pages: Ink[][]) => (await read(...pages)).map(({ text }) => text);
/** Lines one under another. */
const down = (lines: string[], y = 700, x = 72, size = 10): Ink[] =>
  lines.map((text, at) => [y - 1.2 * size * at, text, x, size]);
const across = (y: number, cells: string[], font = 'F'): Ink[] =>
  cells.flatMap((text, at): Ink[] => (text ? [[y, text, 72 + 110 * at, 10, font]] : []));
const raised = (text: string, rise = 4) => `) Tj /F 7 Tf ${rise} Ts (${text}) Tj /F 10 Tf 0 Ts (`;
/** Moves back by thousandths of an em. */
const back = (distance: number) => `) Tj [${distance}] TJ (`;

const MILL = ['The mill at Harle ground rye for the whole of the', 'valley until the flood came.'];

describe('paragraphs', () => {
  test('run on across pages, without the footers', async () => {
    expect(
      await textsOf(
        [
          ...down(['The mill stood be-', 'side the river.']),
          ...down(['Its wheel was', 'made of'], 660),
          [40, 'Mills, page 1'],
        ],
        [
          [700, 'oak and iron.'],
          [40, 'Mills, page 2'],
        ],
      ),
    ).toEqual(['The mill stood beside the river.', 'Its wheel was made of oak and iron.']);
  });

  test('a scan is refused', () => expect(read([])).rejects.toThrow(/OCR/));

  test('headings give topics, by their size, their font or their place', async () => {
    const passages = await read([
      [760, 'Mills', 72, 18],
      [712, 'Wheels', 72, 10, 'B'],
      ...down(MILL),
      [640, 'Stones', 72, 14],
      [615, 'Dressing'],
      ...down(MILL, 590),
    ]);
    expect(passages.map(({ topic }) => topic)).toEqual([
      'Mills: Wheels',
      'Mills: Stones: Dressing',
    ]);
  });

  test.each([
    ['a well-', 'known mill', 'a well-known mill'],
    ['forty-', 'two sacks', 'forty-two sacks'],
    ['in 1820-', '1831 alone', 'in 1820-1831 alone'],
    ['a 12-', 'foot wheel', 'a 12-foot wheel'],
    ['the Anglo-', 'Saxon mill', 'the Anglo-Saxon mill'],
    ['an X-', 'ray of it', 'an X-ray of it'],
    ['pre-', 'and post-war rye', 'pre- and post-war rye'],
    ['its day-', 'to-day work', 'its day-to-day work'],
    ['a water-', 'powered saw', 'a water-powered saw'],
    ['the machin-', 'ery inside', 'the machinery inside'],
    ['two note-', 'books in all', 'two notebooks in all'],
    ['rye with-', 'out husks', 'rye without husks'],
    ['the Har-', 'lesby road', 'the Harlesby road'],
    ['a mill-pond, the mill-', 'pond of Harle', 'a mill-pond, the mill-pond of Harle'],
    ['a sackbarrow, the sack-', 'barrow of Harle', 'a sackbarrow, the sackbarrow of Harle'],
    ['a count that fell to', '12. Nobody knew why', 'a count that fell to 12. Nobody knew why'],
    ['a count that fell to', '1. Nobody knew why', 'a count that fell to 1. Nobody knew why'],
    ['a frost that reached', '- 5 degrees', 'a frost that reached - 5 degrees'],
  ])("a line's end: %s / %s", async (first, second, whole) => {
    expect(await textsOf(down([`We saw ${first}`, `${second}.`]))).toEqual([`We saw ${whole}.`]);
  });

  test.each([
    [['1. Open the sluice', '2. Wait for the', 'wheel']],
    [['\\267 Open the sluice', '\\267 Wait for the', 'wheel']],
  ])('a list stays with its lead-in: %j', async (items) => {
    expect(await textsOf(down(['To start the mill:', ...items]))).toEqual([
      'To start the mill: Open the sluice. Wait for the wheel.',
    ]);
  });

  test('a displayed value stays in its sentence, and a scattered formula is marked', async () => {
    const sum: Ink[] = [
      [610, 'The toll in all is'],
      [570, 'T =', 200],
      [558, 'i=1', 220, 7],
      [582, 'n', 224, 7],
      [570, 't', 240],
    ];
    expect(
      await textsOf([...down(MILL, 760), ...sum, [520, 'Its wheel measured:'], [490, '4 m', 200]]),
    ).toEqual([MILL.join(' '), 'The toll in all is [equation]', 'Its wheel measured: 4 m']);
  });

  test('a caption inside a sentence comes after it, and code is left out', async () => {
    expect(
      await textsOf(
        [[100, MILL[0]!]],
        [
          [600, 'Figure 2: The wheel was of oak.'],
          [560, MILL[1]!],
          [530, 'grind --fine rye', 72, 10, 'C'],
        ],
      ),
    ).toEqual([MILL.join(' '), 'The wheel was of oak.']);
  });

  test('any wrapping of a paragraph, over any pages, gives it back', async () => {
    const word = fc.constantFrom('rye', 'the', 'mill', '12.', '1,200', '-5', '3.5', 'two-ton', '7');
    await fc.assert(
      fc.asyncProperty(fc.array(word, { maxLength: 60 }), fc.nat(20), async (words, extra) => {
        const text = `The miller wrote of ${words.join(' and ')} at last.`.replace('  ', ' ');
        const lines = text.match(new RegExp(`\\S.{0,${45 + extra}}(?= |$)`, 'g'))!;
        const pages = [lines.slice(0, 3), lines.slice(3)].filter((page) => page.length > 0);
        expect((await textsOf(...pages.map((page) => down(page)))).join(' ')).toBe(text);
      }),
      { seed: 1, numRuns: 40 },
    );
  });
});

describe('signs', () => {
  test.each([
    [`It is 10${raised('8')} years old.`, 'It is 10^8 years old.'],
    [`It is 10${raised('-3')} m${raised('2')} wide.`, 'It is 10^-3 m^2 wide.'],
    [`It shut in 1931${raised('4')} for good.${raised('5,6')}`, 'It shut in 1931 for good.'],
    [`It gave off CO${raised('2', -2)} all day.`, 'It gave off CO2 all day.'],
    [`The caf\\302${back(444)}e was Bj\\310${back(444)}orn's.`, 'The café was Björn’s.'],
    [`A fac${back(416)}\\313${back(-83)}ade fell.`, 'A façade fell.'],
    [`The na\\310${back(305)}\\365ve one left.`, 'The naïve one left.'],
    ['The \\256rst \\257our was grey.', 'The first flour was grey.'],
    ['It\\302s the miller\\302s own.', 'It´s the miller´s own.'],
    [`Add 2${back(-120)}${raised('1')}${back(389)}${raised('2', -3.5)} cups.`, 'Add 2 1/2 cups.'],
  ])('%s', async (line, text) => {
    expect(await textsOf([[700, line]])).toEqual([text]);
  });

  test("a font's unnamed ligatures, dashes and soft hyphens are read", async () => {
    const line = 'The \\034rst mill took 3-4 days, or 5\\0256 at -2 degrees.';
    expect(await textsOf([[700, line, 72, 10, 'T']])).toEqual([
      'The first mill took 3-4 days, or 5–6 at -2 degrees.',
    ]);
  });

  test.each([
    [22, 'Its side is √(x + 1) feet.'],
    [5, 'Its side is √x + 1 feet.'],
  ])('a root covers what a bar of %d points does', async (length, text) => {
    const line: Ink[] = [
      [700, 'Its side is'],
      [700, '\\326', 115.5, 10, 'S'],
      `121 709 ${length} 0.4 re f`,
      [700, 'x', 121, 10, 'B'],
      [700, '+ 1', 129],
      [700, 'feet.', 146, 10, 'B'],
    ];
    expect(await textsOf(line)).toEqual([text]);
  });

  test('a large first letter starts its word', async () => {
    expect(
      await textsOf([[688, 'T', 72, 30], ...down(['he mill was built', 'of stone.'], 700, 92)]),
    ).toEqual(['The mill was built of stone.']);
  });

  test.each<[string, Ink[]]>([
    ['line', [...down(['It took 100 sacks.']), ...down(['It took 100 sacks.'], 699.6, 72.4)]],
    ['word', [[700, `It took 100${back(1640)}100 sacks.`]]],
    ['letter', [[700, `It took 1${back(540)}10${back(540)}00${back(540)}0 sacks.`]]],
  ])('a %s that is drawn twice is read once', async (_, inks) => {
    expect(await textsOf(inks)).toEqual(['It took 100 sacks.']);
  });
});

describe('columns', () => {
  const left = [
    'The mill was built in 1790. It stood on the',
    'east bank, where the stream ran fast and',
    'deep, and its wheel was turned by the',
  ];
  const right = ['water of two ponds. Both were dug by the', 'first miller and his three sons.'];
  const [one, two] = [down(left), down(right, 700, 320)];
  test.each<[string, Ink[]]>([
    ['in turn', [...one, ...two]],
    ['across', [one[0]!, two[0]!, one[1]!, two[1]!, one[2]!]],
    ['with a footnote between', [...one, [600, '1 The deed says 1791.', 72, 7], ...two]],
    [
      'with a starred note',
      [...one, ...down(['* The deed, which is', 'lost.'], 600, 72, 8), ...two],
    ],
    ['with a note in full size', [...one, ...two, [600, `${raised('1')}The deed says 1791.`]]],
  ])('are read one after the other when drawn %s', async (_, inks) => {
    expect(await textsOf(inks)).toEqual([[...left, ...right].join(' ')]);
  });

  test('text that is drawn last is read in its place', async () => {
    expect(await textsOf([...down(MILL, 600), [700, 'Harle had one mill.']])).toEqual([
      'Harle had one mill.',
      MILL.join(' '),
    ]);
  });
});

describe('furniture', () => {
  const facts = ['The wheel is oak.', 'The roof is slate.', 'The floor is elm.'];
  const headed = (header: (page: number) => Ink[]) =>
    textsOf(...facts.map((fact, at): Ink[] => [...header(at + 1), [700, fact]]));

  test.each<[string, (page: number) => Ink[]]>([
    ['a title', () => [[760, 'Mills of Harle']]],
    ['a count', (page) => [[40, `Page ${page} of 3`]]],
    ['a number', (page) => [[40, `- ${page + 16} -`, 300]]],
    ['a changing title', (page) => across(760, [['Wheel', 'Roof', 'Floor'][page - 1]!, `${page}`])],
    ['two lines', (page) => down(['Harle Press', `Spring 2020, ${page + 40}`], 50)],
    ['a copyright line', (page) => (page === 2 ? [[40, 'Copyright 2020 Harle Press']] : [])],
    ['a slanted watermark', () => ['BT /F 50 Tf .8 .6 -.6 .8 90 500 Tm (For review) Tj ET']],
    ['a level watermark', () => [[690, 'Harle Press', 72, 50]]],
    ['a stamp', () => ['BT /F 12 Tf 0 1 -1 0 30 300 Tm (Received by the library in May) Tj ET']],
  ])('%s on the pages is left out', async (_, header) => {
    expect(await headed(header)).toEqual(facts);
  });

  test.each<[(page: number) => string, string]>([
    [(page) => `Built: ${1790 + page}`, 'Built: 1792. The roof is slate.'],
    [(page) => `Price: ${page * 7} pence`, 'Price: 14 pence. The roof is slate.'],
    [(page) => `Sacks of ${page + 4} stone.`, 'Sacks of 6 stone.'],
    [(page) => `It took ${page + 1} days.`, 'It took 3 days.'],
  ])('lines that only look alike stay %#', async (line, second) => {
    expect(await headed((page) => [[750, line(page)]])).toContain(second);
  });

  test.each([
    [45, 8, 1],
    [45, 10, 1],
    [400, 8, 1],
    [45, 8, 5],
  ])('line numbers at %d, in %d points, every %d lines, are left out', async (x, size, step) => {
    const lines = Array.from(
      { length: 11 },
      (_, at) => `${at % 2 ? 'and' : 40 + at * at} sacks of rye that went up the hill`,
    );
    const inks = lines.flatMap((text, at): Ink[] => [
      ...((at + 1) % step ? [] : [[700 - 12 * at, `${at + 1}`, x, size] satisfies Ink]),
      [700 - 12 * at, text],
    ]);
    expect(await textsOf(inks)).toEqual([lines.join(' ')]);
  });

  test('line numbers that are typed with their lines are left out, but quantities are not', async () => {
    const lines = [
      ...MILL,
      'The miller sold what was left of it for the sum of',
      '9 pounds and a cart.',
    ];
    expect(await textsOf(down(lines.map((text, at) => `${at + 1} ${text}`)))).toEqual([
      MILL.join(' '),
      lines.slice(2).join(' '),
    ]);
    expect(await textsOf(down(['1 cup of rye', '2 eggs', '3 spoons of honey']))).toEqual([
      '1 cup of rye 2 eggs 3 spoons of honey',
    ]);
  });

  test('references are left out whole, however they wrap', async () => {
    const entry = (y: number): Ink[] => [
      [y, 'Orr, P. \\(1990\\). The mills of the Harle valley and their owners.'],
      [y - 12, 'Harle Local History Society.', 90],
    ];
    expect(
      await textsOf([...down(MILL), [640, 'References', 72, 14], ...entry(615), ...entry(591)]),
    ).toEqual([MILL.join(' ')]);
  });

  test('contents are left out, but a price list is not', async () => {
    const contents: Ink[] = [
      [740, 'Contents', 72, 16],
      ...across(700, ['Wheels', '2']),
      ...across(688, ['Stones', '9']),
    ];
    const dotted = down(['Wheels .......... 2', 'Stones .......... 9']);
    expect(await read(contents, dotted, down(MILL, 600))).toEqual([
      { text: MILL.join(' '), source: expect.anything() },
    ]);
    expect(
      await textsOf(down(['A sack of rye .......... 9', 'A sack of oats .......... 4'])),
    ).toEqual([expect.stringMatching(/rye: 9.*oats: 4/)]);
  });
});

describe('tables', () => {
  const rows = [
    ['Grain', 'Sacks', 'Price'],
    ['Rye', '1', '-2.5'],
    ['Oats', '2', '40'],
  ];
  const text = 'Grain: Rye, Sacks: 1, Price: -2.5. Grain: Oats, Sacks: 2, Price: 40.';
  const byRows = (cells: string[][], y = 700) =>
    cells.flatMap((row, at) => across(y - 14 * at, row));

  test.each<[string, Ink[][]]>([
    ['by rows', [byRows(rows)]],
    [
      'by columns',
      [
        [0, 1, 2].flatMap((at) =>
          down(
            rows.map((row) => row[at]!),
            700,
            72 + 90 * at,
          ),
        ),
      ],
    ],
    ['over two pages', [byRows(rows.slice(0, 2)), byRows(rows.slice(2))]],
    ['with its header on each page', [byRows(rows.slice(0, 2)), byRows([rows[0]!, rows[2]!])]],
  ])('a table that is drawn %s', async (_, pages) => {
    expect(await textsOf(...pages)).toEqual([text]);
  });

  test.each(['Table 1: Sales in May', 'Sales in May'])(
    'an empty cell moves no other, and "%s" joins its table',
    async (title) => {
      const table = byRows([...rows, ['Malt', '', '7']]);
      expect(await textsOf([[725, title], ...table])).toEqual([
        `Sales in May. ${text} Grain: Malt, Price: 7.`,
      ]);
    },
  );

  test('a first column that counts is neither line numbers nor footnotes', async () => {
    const cells = [
      ['Step', 'Work', 'Hours'],
      ['1', 'Dry', '5'],
      ['2', 'Grind', '3'],
    ];
    const small = byRows(cells, 600).map((ink) => [ink[0], ink[1], ink[2], 8] as Ink);
    expect(await textsOf([...down([...MILL, ...MILL, ...MILL]), ...small])).toContain(
      'Step: 1, Work: Dry, Hours: 5. Step: 2, Work: Grind, Hours: 3.',
    );
  });

  test('cells wrap', async () => {
    const table = [
      ...across(700, ['Part', 'Use'], 'B'),
      ...down(['Great spur', 'wheel'], 684),
      ...down(['Drives both of the', 'stones above'], 684, 182),
      ...across(656, ['Hopper', 'Holds the grain']),
    ];
    expect(await textsOf(table)).toEqual([
      'Part: Great spur wheel, Use: Drives both of the stones above. Part: Hopper, Use: Holds the grain.',
    ]);
  });
});

test('a fraction that ends a justified line keeps both halves', async () => {
  const line = 'The wheel turned on 1 day in 2, and the race was';
  const texts = await textsOf([
    [700, line],
    [704, '3', 294, 7],
    [696.5, '4', 294, 7],
    [688, line.toLowerCase(), 83.5],
  ]);
  expect(texts.join(' ')).toContain('was 3/4 the');
});

test('a table in a short second column keeps its header', async () => {
  const right = (y: number, cells: string[]): Ink[] =>
    cells.map((text, at) => [y, text, 330 + 70 * at]);
  const texts = await textsOf([
    ...down(Array.from({ length: 4 }, () => MILL).flat()),
    ...down([...MILL, 'Its tolls were these, in pence.'], 700, 320),
    ...right(664, ['Grain', 'Summer', 'Winter']),
    ...right(652, ['Rye', '3', '5']),
    ...right(640, ['Oats', '2', '6']),
  ]);
  expect(texts.at(-1)).toContain('Grain: Rye, Summer: 3, Winter: 5.');
});
