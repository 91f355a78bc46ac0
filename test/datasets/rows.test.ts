import { describe, expect, test } from 'vitest';
import {
  AmbiguousKeyError,
  type ReadOptions,
  UnknownColumnsError,
} from '../../server/datasets/read';
import { passageKey, splitOfKey } from '../../server/datasets/splits';
import { CAFE, fileOf, jsonLines, read } from './files';

const rows = (list: object[], options?: ReadOptions) =>
  read(fileOf('rows.jsonl', jsonLines(...list)), options);

describe('formats and spans', () => {
  const passage = 'No rain fell in 1921. Education stopped, and the well failed in 1921 too.';

  test.each<[string, object, object, RegExp?]>([
    ['the given one of two spans', { answer: '1921', answerStart: 64 }, { answerStart: 64 }],
    [
      'the nearest span to a wrong offset',
      { answer: '1921', answer_start: 60 },
      { answerStart: 64 },
      /at 64, not at 60/,
    ],
    [
      "the passage's letter case",
      { answer: 'education' },
      { answer: 'Education', answerStart: 22 },
      /as the passage spells it/,
    ],
    ['no span inside a word', { answer: 'cat' }, { format: 'abstractive' }],
    [
      'no span inside a number',
      { passage: 'It is 3.5 m, not 5.', answer: '5' },
      { answerStart: 17 },
    ],
    [
      'thousands among options',
      { options: '900, 1,000, 12,500', answer: 'B' },
      { answer: '1,000', distractors: ['900', '12,500'] },
    ],
    [
      'a passage as a list, beside a list of questions',
      { passage: ['One.', 'Two.', 'Three.'], questions: ['Which?'] },
      { passage: expect.stringMatching(/One.*Three/s), question: 'Which?' },
    ],
    [
      'a claimed span that is not there',
      { answer: 'snow', answer_start: 3 },
      { format: 'abstractive' },
      /not in the passage/,
    ],
    ['"No" as a span', { answer: 'No', answer_start: 0 }, { format: 'extractive' }],
    [
      '"No" as a verdict',
      { answer: 'No', question: 'Did it rain?' },
      { format: 'boolean', answer: 'no' },
    ],
    [
      'true and false as options',
      { options: ['True', 'False'], answer: 'B' },
      { format: 'boolean', answer: 'no', distractors: [] },
    ],
    ['a yes/no question with no answer', { question: 'did it rain' }, { format: 'boolean' }],
    ['code points', { passage: '😀😀 a b a', answer: 'a', answer_start: 7 }, { answerStart: 9 }],
    [
      'padding',
      { passage: '  a b a', answer: ' a ', answer_start: 5 },
      { passage: 'a b a', answerStart: 4 },
    ],
    [
      'accents typed apart',
      { passage: 'Zoe\u0308 met Zoe\u0308.', answer: 'Zoë', answer_start: 9 },
      { passage: 'Zoë met Zoë.', answerStart: 8 },
    ],
    ['Chinese', { passage: '他住在北京市。', answer: '北京' }, { answerStart: 3 }],
    [
      'a repeated option',
      { options: ['a well', 'a well'], answer: 'A' },
      { format: 'multichoice', distractors: [] },
      /repeats the answer/,
    ],
  ])('%s', async (_, fields, expected, note) => {
    expect(await rows([{ passage, ...fields }])).toMatchObject({
      examples: [expected],
      problems: note ? [{ outcome: 'mended', line: 1, message: expect.stringMatching(note) }] : [],
    });
  });

  test('a format can be forced, where the row allows it', async () => {
    const list = [
      { passage, answer: 'the well' },
      { passage, answer: 'drought' },
    ];
    expect((await rows(list, { format: 'abstractive' })).examples).toMatchObject([
      { format: 'abstractive' },
      { format: 'abstractive' },
    ]);
    expect((await rows(list, { format: 'extractive' })).problems).toMatchObject([
      { line: 2, outcome: 'skipped' },
    ]);
  });

  test('unusable rows are reported with line and cause, and are fatal when strict', async () => {
    const good = jsonLines({ passage, answer: '1921' });
    const bad = jsonLines(
      { passage, is_impossible: true },
      { passage, answers: { text: [] } },
      { answer: 'a' },
      7,
      { passage: { a: 1 } },
    );
    const file = fileOf('rows.jsonl', `{"passage": "cut\n${good}${bad}${good}`);
    const { examples, problems } = await read(file);
    expect(examples).toHaveLength(2);
    expect(problems.map(({ line, message }) => `${line} ${message}`)).toEqual(
      [
        /^1 .*not valid JSON/,
        /^3 .*impossible/,
        /^4 .*impossible/,
        /^5 .*no passage/,
        /^6 .*not an object/,
        /^7 .*is an object/,
      ].map((cause) => expect.stringMatching(cause)),
    );
    await expect(read(file, { strict: true })).rejects.toThrow(/rows\.jsonl:1: /);
  });
});

describe('answer keys', () => {
  const keyed = (keys: unknown[], options = ['ash', 'elm', 'oak']) =>
    keys.map((answer) => ({ question: 'Which?', options, answer }));
  const answers = async (list: object[], options?: ReadOptions) =>
    (await rows(list, options)).examples.map(({ answer }) => answer);

  test('a later row settles where counting starts', async () => {
    expect(await answers(keyed([1, 2, 0]))).toEqual(['elm', 'oak', 'ash']);
    expect(await answers(keyed([1, 2, 3]))).toEqual(['ash', 'elm', 'oak']);
    expect(await answers(keyed([...Array<number>(300).fill(1), 3]))).toContain('ash');
  });

  test('a file that never settles it is refused, naming the flag', async () => {
    const error = await rows(keyed([1, 2])).catch((error: unknown) => error);
    expect(error).toBeInstanceOf(AmbiguousKeyError);
    expect(String(error)).toMatch(/:1: .*"elm" \(--key from-0\) or "ash" \(--key from-1\)/);
    expect(await answers(keyed([1, 2]), { key: 'from-1' })).toEqual(['ash', 'elm']);
  });

  test('numbers as options are told from numbers as keys', async () => {
    const sums = keyed([2], ['2', '4', '8']);
    expect(await answers([...sums, ...keyed(['oak'])])).toEqual(['2', 'oak']);
    expect(await answers([...sums, ...keyed([3])])).toEqual(['4', 'oak']);
    await expect(rows(sums)).rejects.toThrow(/--key text/);
  });

  test('a key that names no option, or several, costs only its row', async () => {
    const { examples, problems } = await rows(keyed([3, 3, 0, 'D', 'A,B', ['A', 'B']]));
    expect(examples).toHaveLength(2);
    expect(problems.map(({ line }) => line)).toEqual([3, 4, 5, 6]);
  });

  test('a blank option cannot be the correct one', async () => {
    const options = [{ text: '', correct: true }, { text: 'elm' }];
    const { problems } = await rows([...keyed(['A']), { question: 'Which?', options }]);
    expect(problems).toMatchObject([{ line: 2, message: expect.stringContaining('is blank') }]);
  });

  test('a blank option keeps its letter', async () => {
    expect(await answers(keyed(['C'], ['ash', '', 'oak']))).toEqual(['oak']);
  });
});

describe('columns', () => {
  const german = () =>
    fileOf('de.csv', `Liste\nAbsatz;Frage;Antwort;Thema\n${CAFE};Wann?;1974;Mühlen\n`);

  test('near spellings are taken, with a warning', async () => {
    const { examples, warnings } = await read(
      fileOf('a.csv', `Pasage,Qeustion,Anwser\n${CAFE},When?,1974\n`),
    );
    expect(examples).toMatchObject([{ passage: CAFE, question: 'When?', answer: '1974' }]);
    expect(warnings).toHaveLength(3);
  });

  test('unknown ones are offered for a map', async () => {
    const error = await read(german()).catch((error: unknown) => error);
    expect(error).toBeInstanceOf(UnknownColumnsError);
    expect(error).toMatchObject({ columns: ['Absatz', 'Frage', 'Antwort', 'Thema'] });
    const map = { passage: 'absatz', question: 'Frage', answer: 'Antwort', components: 'Thema' };
    expect((await read(german(), { map })).examples).toMatchObject([
      { question: 'Wann?', answerStart: 32, components: { Thema: 'Mühlen' } },
    ]);
    await expect(read(german(), { map: { passage: 'Text' } })).rejects.toThrow(UnknownColumnsError);
  });

  test('a table without a header is mapped by number', async () => {
    const { examples } = await read(fileOf('a.csv', `When?,1974,${CAFE}\n`), {
      map: { passage: '3', question: '1', answer: '2' },
    });
    expect(examples).toMatchObject([{ passage: CAFE, question: 'When?', answer: '1974' }]);
  });

  test('a name may be repeated', async () => {
    const { examples } = await read(
      fileOf('a.csv', 'Question,Option,Option,Option,Key\nWhich?,ash,elm,oak,C\n'),
    );
    expect(examples).toMatchObject([{ answer: 'oak', distractors: ['ash', 'elm'] }]);
  });

  test('numbered pairs give a record each', async () => {
    const header = 'Passage,Question 1,Answer 1,Question 2,Answer 2,Question 3,Answer 3';
    const { examples } = await read(
      fileOf('a.csv', `${header}\n${CAFE},When?,1974,Where?,Mill Lane,,\n`),
    );
    expect(examples).toMatchObject([
      { passage: CAFE, question: 'When?', answer: '1974' },
      { passage: CAFE, question: 'Where?', answer: 'Mill Lane' },
    ]);
  });

  test('a later row with a name of its own is pointed out', async () => {
    const row = { passage: CAFE, question: 'When?' };
    const { warnings } = await rows([
      { ...row, answer: '1974' },
      { ...row, Antwort: '1974' },
    ]);
    expect(warnings).toEqual([expect.stringMatching(/line 2 has no answer column.*"Antwort"/)]);
  });

  test('a passage above a list of rows belongs to each, and one below is warned of', async () => {
    const data = [{ question: 'Which?', options: ['ash', 'elm'], answer: 'A' }];
    const open = (document: object) => read(fileOf('a.json', JSON.stringify(document, null, 1)));
    expect((await open({ passage: CAFE, data })).examples).toMatchObject([{ passage: CAFE }]);
    expect((await open({ data, passage: CAFE })).warnings).toEqual([
      expect.stringContaining('Move it above'),
    ]);
  });

  test('a column that may be the missing passage is pointed out', async () => {
    const { warnings } = await rows([
      { Absatz: CAFE.repeat(3), question: 'When?', options: ['a', 'b'], key: 'a' },
    ]);
    expect(warnings).toEqual([expect.stringMatching(/"Absatz".*--map passage=/)]);
  });

  test('a column that may be the missing answer is pointed out', async () => {
    const { warnings } = await rows([{ passage: CAFE, question: 'When?', Antwort: '1974' }]);
    expect(warnings).toEqual([expect.stringMatching(/"Antwort".*--map answer=/)]);
  });
});

test('a split is found among other words, and an unknown one is warned of once', async () => {
  const splits = ['Test set.', 'ｄｅｖ', '', 'holdout', 'tset', 'trian'];
  const row = { passage: CAFE, question: 'When?', answer: '1974' };
  const { examples, warnings } = await rows(splits.map((split) => ({ ...row, split })));
  expect(examples.map(({ split }) => split ?? 'none').join()).toBe('test,dev,none,test,none,none');
  expect(warnings).toEqual([expect.stringContaining('line 5 has the split "tset"')]);
});

test('an unknown format is warned of once, and inferred', async () => {
  const row = { passage: CAFE, question: 'When?', answer: '1974', format: 'cloze' };
  expect(await rows([row, row])).toMatchObject({
    examples: [{ format: 'extractive' }, { format: 'extractive' }],
    warnings: [expect.stringContaining('line 1 has the format "cloze"')],
  });
});

describe('carved splits', () => {
  test('the key is fixed for ever, and ignores case, spacing and punctuation', () => {
    // printf ryeisdark | sha256sum
    expect(passageKey({ passage: ' Rye is\nDARK. ', question: 'Why?' })).toBe('f3584642d5f60465');
    expect(passageKey({ passage: '', question: 'Rye is dark?' })).toBe('f3584642d5f60465');
  });

  test('passages fall 80, 10 and 10 in a hundred', () => {
    const splits = Array.from({ length: 10_000 }, (_, at) =>
      splitOfKey(passageKey({ passage: `Mill ${at}` })),
    );
    const share = (split: string) =>
      splits.filter((other) => other === split).length / splits.length;
    expect(Math.abs(share('dev') - 0.1)).toBeLessThan(0.01);
    expect(Math.abs(share('test') - 0.1)).toBeLessThan(0.01);
  });
});

test.each(['Total,,5', 'Grand total:,1974,5', ',Totals,'])('%s is no row', async (last) => {
  const csv = `question,answer,points\nWhat is a sum called?,Total,5\n${last}\n`;
  const { examples, warnings } = await read(fileOf('rows.csv', csv));
  expect(examples).toMatchObject([{ answer: 'Total' }]);
  expect(warnings).toContainEqual(expect.stringContaining('line 3 is a total'));
});

test.each(['1.974E+03', '1\u00a0974', '１９７４'])('%s is found as a number', async (answer) => {
  const { examples } = await rows([{ passage: CAFE, question: 'When?', answer }]);
  expect(examples).toMatchObject([{ answer: '1974', answerStart: 32 }]);
});

test('a count of 0 is not a no, however its question opens', async () => {
  const row = { passage: 'Do Re won 0 games.', question: 'Do Re won how many games?', answer: 0 };
  expect((await rows([row])).examples).toMatchObject([{ format: 'extractive', answer: '0' }]);
});
