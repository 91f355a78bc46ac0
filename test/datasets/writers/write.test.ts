import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse as parseGift } from 'gift-pegjs';
import { describe, expect, test } from 'vitest';
import { writeDataset, writeSplits } from '../../../server/datasets/write';
import { orderedOptions } from '../../../server/datasets/writers/option-order';
import { type Example, SPLITS } from '../../../server/records/example';
import {
  OUTPUT_LAYOUTS,
  type OutputLayout,
  outputLayoutOf,
} from '../../../server/records/output-layouts';
import { scratch } from '../../support/scratch';
import { CAFE, fileOf, folderOf, jsonLines, read, without } from '../files';
import { record, written } from './written';

describe('what is written is read back', () => {
  const awkward = fc.constantFrom(
    ...'ab A1 0é😀中"\',;\t\n\\=~#{}:%*[]<>&-+@|/()',
    '\\n',
    '->',
    '//',
    '[html]',
    '%50%',
    '####',
  );
  const text = fc
    .string({ unit: awkward, minLength: 1, maxLength: 12 })
    .map((words) => words.trim() || 'x');
  const several = fc.uniqueArray(text, { minLength: 2, maxLength: 5 });
  const extractive = fc.tuple(text, text, text).map(([before, answer, after]) => ({
    format: 'extractive' as const,
    passage: `${before} ${answer} ${after}`,
    answer,
    answerStart: before.length + 1,
    distractors: [],
  }));
  const anyFormat = fc.oneof(
    extractive,
    fc.record({
      format: fc.constant('abstractive' as const),
      passage: text,
      answer: text,
      distractors: fc.constant([]),
    }),
    fc.record({
      format: fc.constant('boolean' as const),
      passage: text,
      answer: fc.constantFrom('yes', 'no'),
      distractors: fc.constant([]),
    }),
    fc
      .tuple(fc.oneof(text, fc.constant('')), several)
      .map(([passage, [answer, ...distractors]]) => ({
        format: 'multichoice' as const,
        passage,
        answer,
        distractors,
      })),
  );
  const optional = fc.record(
    {
      references: several,
      answers: fc.constant(['another answer']),
      components: fc.dictionary(text, text, { minKeys: 1, maxKeys: 2, noNullPrototype: true }),
      split: fc.constantFrom(...SPLITS),
      origin: fc.constantFrom('model' as const, 'edited' as const, 'human' as const),
      reviewer: text,
      source: fc.record({ file: text.map((name) => `./${name}`), start: fc.nat(), end: fc.nat() }),
    },
    { requiredKeys: ['source'] },
  );
  const sorted = (examples: Example[]) =>
    examples.map((example) => ({ ...example, distractors: example.distractors.toSorted() }));
  const metadata = ['references', 'answers', 'source'] as const;

  test.each<[OutputLayout, fc.Arbitrary<Partial<Example>>, (keyof Example)[]]>([
    ['jsonl', anyFormat, []],
    ['csv', anyFormat, []],
    ['squad', extractive, [...metadata]],
    ['gift', anyFormat, [...metadata]],
  ])('%s', async (to, formats, lost) => {
    const examples = fc
      .array(fc.tuple(text, text, formats, optional), { minLength: 1, maxLength: 4 })
      .map((rows) =>
        rows.map(([id, question, parts, more], at) =>
          record({ id: `${id}_${at}`, question, ...parts, ...more }),
        ),
      );
    await fc.assert(
      fc.asyncProperty(examples, async (given) => {
        const back = await read((await written(given, to)).file);
        expect(back.problems).toEqual([]);
        const order = to === 'jsonl' ? (list: Example[]) => list : sorted;
        expect(without(order(back.examples), ...lost)).toEqual(without(order(given), ...lost));
      }),
      { seed: 1, numRuns: Number(process.env.UQG_PROPERTY_RUNS ?? 150) },
    );
  });

  test('JSON Lines keeps even the spaces at the ends', async () => {
    const example = record({
      passage: ' a\r\n',
      answer: ' a',
      answerStart: 0,
      question: 'What? ',
      source: { file: 'a' },
    });
    const { examples } = await read((await written([example], 'jsonl')).file);
    expect(without(examples)).toEqual([example]);
  });
});

test('SQuAD counts code points, and reports the rows that it cannot hold', async () => {
  const span = record({ passage: '😀 a b a', answer: 'a', answerStart: 7 });
  const { text, losses } = await written(
    [span, { ...span, id: 'q2' }, record({ id: 'q3', format: 'boolean', answer: 'no' })],
    'squad',
  );
  const answers = [{ text: 'a', answer_start: 6 }];
  expect(JSON.parse(text).data).toMatchObject([
    { paragraphs: [{ qas: [{ answers }, { answers }] }] },
  ]);
  expect(losses).toEqual([
    { rows: 1, firstId: 'q3', message: expect.stringContaining('only extractive') },
  ]);
});

test("SQuAD gathers a file's questions, and a passage's, from wherever they stand", async () => {
  const row = (id: string, file: string, passage: string, more = {}) =>
    record({ id, passage, answer: 'mill', source: { file }, ...more });
  const { text, rows, losses } = await written(
    [
      row('1', 'a/notes.md', 'A mill.'),
      row('2', 'b/notes.md', 'One mill.'),
      row('unasked', 'a/notes.md', 'No mill.', { question: undefined }),
      row('3', 'a/notes.md', 'The mill.'),
      row('unanswered', 'c.md', 'A mill.', { answer: undefined }),
      row('4', 'a/notes.md', 'A mill.', { split: 'dev', columns: { context: 'exam' } }),
    ],
    'squad',
  );
  const last = { id: '4', split: 'dev', original_context: 'exam' };
  expect(JSON.parse(text).data).toMatchObject([
    {
      title: 'notes.md',
      paragraphs: [
        { context: 'A mill.', qas: [{ id: '1' }, last] },
        { context: 'The mill.', qas: [{ id: '3' }] },
      ],
    },
    { paragraphs: [{ qas: [{ id: '2' }] }] },
  ]);
  expect([rows, losses]).toMatchObject([4, [{ rows: 2, firstId: 'unasked' }]]);
});

test('rows that failed the check are counted, if they are written', async () => {
  const checked = (id: string, passed: boolean, more = {}) => ({
    ...record({ id, answer: '1974', ...more }),
    check: { passed },
  });
  const rows = [
    checked('a', true),
    checked('b', false, { format: 'abstractive' }),
    checked('c', false),
  ];
  for (const to of OUTPUT_LAYOUTS) {
    expect((await written(rows, to)).failed).toEqual(
      to === 'squad' ? { rows: 1, firstId: 'c' } : { rows: 2, firstId: 'b' },
    );
  }
});

test.each([
  ['a.GIFT.txt', 'gift'],
  ['a.gift', 'gift'],
  ['a.ragas.jsonl', 'ragas'],
  ['ragas.jsonl', 'jsonl'],
  ['a.deepeval.json', 'deepeval'],
  ['a.zip', 'qti'],
  ['a.txt', undefined],
])('the name %s asks for %s', (name, to) => expect(outputLayoutOf(name)).toBe(to));

describe('options', () => {
  const trees = record({
    format: 'multichoice',
    answer: 'ash',
    distractors: ['elm', 'oak', 'yew'],
  });

  test('are shuffled evenly, by seed', () => {
    const places = (seed: number) =>
      Array.from({ length: 400 }, (_, id) =>
        orderedOptions({ ...trees, id: `${id}` }, seed).indexOf('ash'),
      );
    expect(places(1)).toEqual(places(1));
    expect(places(1)).not.toEqual(places(2));
    for (const place of [0, 1, 2, 3])
      expect(places(1).filter((at) => at === place).length).toBeGreaterThan(70);
  });

  test.each(['All of the above', 'none of these', 'Both A and C'])(
    'keep their order beside "%s"',
    async (last) => {
      const options = ['elm', 'ash', 'oak', last];
      const { examples } = await read(
        fileOf('a.jsonl', jsonLines({ question: 'Which?', options, answer: 'B' })),
      );
      const again = await read((await written(examples, 'jsonl')).file);
      for (const seed of [1, 2, 3])
        expect(orderedOptions(again.examples[0]!, seed)).toEqual(options);
      expect((await written(examples, 'gift')).losses).toMatchObject([
        { message: expect.stringContaining('shuffling') },
      ]);
    },
  );
});

test('an independent parser finds a fair Moodle question for each format', async () => {
  const { text, losses } = await written(
    [
      record({
        format: 'multichoice',
        question: 'Is 1 = {1}: ~?',
        answer: 'a#b',
        distractors: ['c=d'],
      }),
      record({ format: 'boolean', answer: 'no' }),
      record({ answer: 'The café', answers: ['Mill Lane.'] }),
      record({ answer: 'café on Mill Lane opened' }),
      record({ format: 'abstractive', answer: 'Age' }),
      record({ format: 'multichoice', answer: 'a -> b', distractors: ['b -> a'] }),
      record({ id: 'unasked', question: undefined }),
    ],
    'gift',
  );
  const globalFeedback = { text: `Passage: ${CAFE}` };
  const option = (words: string, isCorrect = true) =>
    expect.objectContaining({ isCorrect, text: expect.objectContaining({ text: words }) });
  expect(parseGift(text)).toMatchObject([
    {
      type: 'MC',
      stem: { text: 'Is 1 = {1}: ~?' },
      choices: expect.arrayContaining([option('a#b'), option('c=d', false)]),
      globalFeedback,
    },
    { type: 'TF', isTrue: false, globalFeedback },
    {
      type: 'Short',
      choices: expect.arrayContaining(
        ['The café', 'café', 'a café', 'Mill Lane'].map((words) => option(words)),
      ),
      globalFeedback,
    },
    { type: 'Essay' },
    {
      type: 'Essay',
      globalFeedback: { text: expect.stringMatching(/Answer: Age\s+Passage: The café/) },
    },
    { type: 'MC' },
  ]);
  expect(losses).toMatchObject([{ firstId: 'unasked' }]);
});

describe('splits', () => {
  const many = (split?: Example['split']) =>
    Array.from({ length: 200 }, (_, at) =>
      record({
        id: `q${at}`,
        format: 'abstractive',
        passage: `Mill ${at % 100}.`,
        answer: 'x',
        split,
      }),
    );

  test('keep each passage in one file, and are counted on the card', async () => {
    const out = scratch();
    const { splits } = await writeSplits(out, () => many(), { to: 'jsonl' });
    const { examples } = await read(out);
    expect(examples).toHaveLength(200);
    expect(new Set(examples.map(({ passage, split }) => passage + split)).size).toBe(100);
    for (const split of SPLITS) {
      expect(splits[split]).toBeGreaterThan(0);
      expect(readFileSync(join(out, 'README.md'), 'utf8')).toContain(
        `| ${split}.jsonl | 0 | ${splits[split]} | 0 | 0 |`,
      );
    }
  });

  test('of a quiz are read back by their names, and replace those of another layout', async () => {
    const out = scratch();
    await writeSplits(out, () => many(), { to: 'ragas' });
    await writeSplits(out, () => many(), { to: 'gift' });
    expect(readdirSync(out).sort()).toEqual([
      'README.md',
      'dev.gift.txt',
      'test.gift.txt',
      'train.gift.txt',
    ]);
    expect((await read(out)).examples.filter(({ split }) => split)).toHaveLength(200);
    await expect(writeSplits(out, () => many(), { to: 'qti' })).rejects.toThrow(/Write it whole/);
  });

  test('carve only the split that is missing', async () => {
    const examples = [...many('train'), record({ id: 'held', split: 'test' })];
    const { splits } = await writeSplits(scratch(), () => examples, { to: 'csv' });
    expect(splits.test).toBe(1);
    expect(splits.dev).toBeGreaterThan(0);
  });

  test.each(['README.md', 'dev.jsonl'])("never replace the author's own %s", async (name) => {
    const out = folderOf({ [name]: 'Mine.' });
    await expect(writeSplits(out, () => many(), { to: 'jsonl' })).rejects.toThrow(name);
    expect(readdirSync(out)).toEqual([name]);
  });

  test('leave an earlier export whole if no row fits', async () => {
    const out = scratch();
    const span = record({ answer: '1974', answerStart: 32, split: 'train' });
    await writeSplits(out, () => [span, { ...span, split: 'dev' }, { ...span, split: 'test' }], {
      to: 'squad',
    });
    const files = () => readdirSync(out).map((name) => readFileSync(join(out, name), 'utf8'));
    const before = files();
    await expect(writeSplits(out, () => many(), { to: 'squad' })).rejects.toThrow(
      /only extractive/,
    );
    expect(files()).toEqual(before);
  });
});

test.each<[OutputLayout, Partial<Example>, string]>([
  ['qti', { split: 'test' }, '"split"'],
  ['qti', { columns: { level: 2 } }, 'columns of your own'],
  ['gift', { references: ['Which?'] }, '"references"'],
  ['gift', { columns: { note: 'see [1]' } }, 'does not fit in a tag'],
  ['anki', { columns: { note: 'long '.repeat(20) } }, 'does not fit in a tag'],
  ['ragas', { format: 'abstractive', passage: '' }, 'context is empty'],
])('%s reports what it loses of %j', async (to, fields, lost) => {
  const { losses } = await written(
    [record({ passage: 'rye and rye', answer: 'rye', ...fields })],
    to,
  );
  expect(losses).toMatchObject([{ message: expect.stringContaining(lost) }]);
});

test('an export in which no row fits leaves the old file alone', async () => {
  const out = folderOf({ 'a.json': 'old' });
  await expect(
    writeDataset(join(out, 'a.json'), () => [record({ format: 'boolean', answer: 'no' })], {
      to: 'squad',
      force: true,
    }),
  ).rejects.toThrow(/only extractive/);
  expect(readdirSync(out).map((name) => readFileSync(join(out, name), 'utf8'))).toEqual(['old']);
});
