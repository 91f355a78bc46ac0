import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isProse } from '../../server/datasets/read';
import { writeDataset } from '../../server/datasets/write';
import type { Example } from '../../server/records/example';
import { CAFE, fileOf, read } from './files';

const typed = (text: string) => read(fileOf('quiz.txt', text), { columns: true });
const TREE = {
  format: 'multichoice',
  passage: '',
  question: 'Which is a tree?',
  answer: 'elm',
  distractors: ['rye'],
};

describe('a typed quiz', () => {
  test.each([
    'Which is a tree?\nA. rye\nB. elm\nANSWER: B',
    'Which is\na tree?\nA) rye\nB) elm\n\nAnswer: b',
    '1) Which is a tree?\n   (a) rye\n   (b) elm\n   Correct answer: elm',
    '1) Which is a tree?\na. rye\nb. elm *',
    'Q1. Which is a tree?\n\na. rye\n\n*b. elm',
    'Quiz title: Trees\n% *a) rye\nTitle: One\nPoints: 2\n1.  Which is\n    a tree?\na)  rye\n... No.\n*b) elm',
    'GROUP\npick: 1\n1. Which is a tree?\n[ ] rye\n[*] elm\nEND_GROUP\nCOMMENT\n2. Why?\n* So\nEND_COMMENT',
  ])('is read from %j', async (text) => {
    expect(await typed(text)).toMatchObject({ examples: [TREE], problems: [], warnings: [] });
  });

  test("has text2qti's other kinds of question, under their text", async () => {
    const quiz = `Text: ${CAFE}\n\n1. Where is it?\n* Mill Lane\n* the lane\n\n2. When?\n= 1974 +- 1\n\n3. Describe it.\n____\n\n4. How old?\n= [40, 60]\n\n5. Which?\n[*] a\n[*] b`;
    expect(await typed(quiz)).toMatchObject({
      examples: [
        { passage: CAFE, answer: 'Mill Lane', answers: ['the lane'] },
        { passage: CAFE, answer: '1974', answerStart: 32 },
        { question: 'Describe it.' },
      ],
      problems: [{ line: 13 }, { line: 16 }],
    });
  });

  test('tells of a title, a missing letter and a key that names nothing', async () => {
    const quiz =
      'Week 9\n\nWhich is a tree?\nA. rye\nB. elm\nANSWER: B\nWhy?\nA. a\nC. b\nD. c\nANSWER: C\nHow?\nA. a\nB. b\nANSWER: E';
    expect(await typed(quiz)).toMatchObject({
      examples: [TREE],
      problems: [{ line: 7 }, { line: 12 }],
      warnings: [expect.stringContaining('line 1')],
    });
  });

  test.each([
    '1. Mills\n* They grind corn.\n* They need water.\n\n2. Locks\n* They lift boats.',
    `${CAFE.repeat(3)}\n\n1. Which is a tree?\na) rye\n*b) elm`,
    'Mills need:\na) water\nb) corn',
  ])('is not what these notes are: %j', async (text) => {
    expect(await isProse(fileOf('notes.txt', text))).toBe(true);
  });

  test('gives back any questions, in either style', async () => {
    const words = fc
      .array(fc.constantFrom('rye', '3/4', 'J. Reed', '1931.5', 'é', 'x*y', 'a)b'), {
        minLength: 1,
        maxLength: 4,
      })
      .map((list) => `the ${list.join(' ')}`);
    const item = fc.record({
      question: words,
      options: fc.uniqueArray(words, { minLength: 2, maxLength: 6 }),
      key: fc.nat(),
    });
    const property = fc.asyncProperty(
      fc.array(item, { minLength: 1 }),
      fc.boolean(),
      fc.constantFrom('\n', '\n\n'),
      async (items, starred, gap) => {
        const blocks = items.map(({ question, options, key }, number) => {
          const right = key % options.length;
          const lines = options.map((text, at) =>
            starred
              ? `${at === right ? '*' : ''}${'abcdef'[at]}) ${text}`
              : `${'ABCDEF'[at]}. ${text}`,
          );
          return (
            starred
              ? [`${number + 1}. ${question}`, ...lines]
              : [question, ...lines, `ANSWER: ${'ABCDEF'[right]}`]
          ).join('\n');
        });
        expect((await typed(blocks.join(gap))).examples).toMatchObject(
          items.map(({ question, options, key }) => ({
            question,
            answer: options[key % options.length],
            distractors: options.toSpliced(key % options.length, 1),
          })),
        );
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });
});

describe("Anki's notes", () => {
  test('are read by their settings, without HTML or sounds', async () => {
    const notes =
      '#separator:Semicolon\n#html:true\n#guid column:1\n#notetype column:2\n#deck column:3\n#tags column:6\n' +
      '"g#1";Basic;Trees;"Is 1 &lt; 2, <i>or</i> not?[sound:a.mp3]";"It&nbsp;is<br>less";maths easy\n' +
      'g2;Cloze;Trees;{{c1::Elm::a tree}} is {{c2::tall}}.;;\ng3;Basic;Trees;"<img src=""a.png"">";Oak;\n';
    expect(await typed(notes)).toMatchObject({
      examples: [
        {
          id: 'g#1',
          question: 'Is 1 < 2, or not?',
          answer: 'It is\nless',
          columns: { deck: 'Trees', tags: ['maths', 'easy'] },
        },
        { question: '_____ is tall.', answer: 'Elm' },
        { question: 'Elm is _____.', answer: 'tall' },
      ],
      problems: [{ line: 9, outcome: 'skipped' }],
    });
  });

  test.each([
    ['#separator:tab\n#html:false\nWhich tag is bold?\t<b>\n', '<b>'],
    ['Which tag is bold?\t&lt;b&gt;\n', '<b>'],
    ['#html:true\nWhich trees?\t<div>elm</div><div><b>oak<br>ash</b></div>\n', 'elm\noak\nash'],
  ])('%j has the answer %s', async (notes, answer) => {
    expect((await typed(notes)).examples).toMatchObject([{ passage: '', answer }]);
  });
});

describe('a blank passage in a table', () => {
  const passages = async (csv: string) =>
    (await read(fileOf('a.csv', csv))).examples.map(({ passage }) => passage);

  test('is the one above, and a note says so', async () => {
    const csv = `Passage,Question,Answer\n${CAFE},When?,1974\n,Where?,Mill Lane\nditto,How many?,forty\n`;
    expect(await read(fileOf('a.csv', csv))).toMatchObject({
      examples: [{ passage: CAFE }, { passage: CAFE }, { passage: CAFE }],
      problems: [3, 4].map((line) => ({ line, outcome: 'mended' })),
    });
  });

  test('stays blank as optional support, in our own table, and below a broken row', async () => {
    expect(await passages(`question,answer,support\nWhen?,1974,${CAFE}\nWhy?,So,\n`)).toEqual([
      CAFE,
      '',
    ]);
    expect(
      await passages(
        `format,passage,question,answer\nextractive,${CAFE},When?,1974\nabstractive,,Why?,So\n`,
      ),
    ).toEqual([CAFE, '']);
    expect(
      await passages(
        `passage,question,answer\n${CAFE},When?,1974\nRye, a grain,What?,Rye\n,Why?,So\n`,
      ),
    ).toEqual([CAFE, '']);
  });
});

test.each([
  ['ragas', 'a.jsonl'],
  ['deepeval', 'a.json'],
  ['anki', 'a.txt'],
] as const)('an export for %s reads back', async (to, name) => {
  const passage = 'In 1974 it rained <a lot>.\nThe café [sic] opened in 1974 | or so.';
  const examples: Example[] = [
    {
      id: 'a',
      format: 'extractive',
      passage,
      question: 'When?',
      answer: 'café',
      answerStart: 31,
      answers: ['the café'],
      distractors: [],
      split: 'dev',
    },
    {
      id: 'b',
      format: 'multichoice',
      passage: '',
      question: 'What is 1 + 1?',
      answer: '2',
      distractors: ['1'],
    },
    {
      id: 'c',
      format: 'boolean',
      passage,
      question: 'Did it rain?',
      answer: 'yes',
      distractors: [],
    },
  ];
  const file = fileOf(name, '');
  await writeDataset(file, () => examples, { to, force: true });
  expect(await read(file)).toMatchObject({ examples, problems: [], warnings: [] });
});
