import { stringify } from 'csv-stringify/sync';
import { describe, expect, test } from 'vitest';
import { withPassages } from '../../server/datasets/passage-check';
import { readDataset } from '../../server/datasets/read';
import { silent } from '../../server/system/reporter';
import { CAFE, fileOf, jsonLines, read, rows, span, WHEN } from './files';

const [OPENED, SEATS] = ['The café on Mill Lane opened in 1974.', 'It seats forty people.'];
const WRONG = 'In 1980.';
const inTwo = { ...span, passage: `${OPENED}\n${SEATS}` };
const alone = { format: 'abstractive', passage: '', question: WHEN, answer: '1974' };

const chat = (...turns: [string, unknown][]) => ({
  messages: turns.map(([role, content]) => ({ role, content })),
});
const marked = { id: 'r', from_name: 'answer', type: 'labels', value: { start: 32, text: '1974' } };

const SHAPES: Record<string, [row: object, record: object]> = {
  'a question and an answer': [{ question: WHEN, answer: '1974' }, alone],
  flashcards: [{ Front: WHEN, Back: '1974' }, alone],
  'a prompt and a completion': [{ prompt: WHEN, completion: ' 1974' }, alone],
  'a reference answer': [
    { context: CAFE, question: WHEN, answer: WRONG, reference_answer: '1974' },
    span,
  ],
  'a reply beside answers': [
    { context: CAFE, question: WHEN, response: WRONG, answers: ['1974'] },
    span,
  ],
  'a reference that is a book': [
    { passage: CAFE, question: WHEN, answer: '1974', reference: 'p. 9' },
    span,
  ],
  'ragas 0.0': [
    { question: WHEN, contexts: [OPENED, SEATS], answer: WRONG, ground_truths: ['1974'] },
    inTwo,
  ],
  'ragas 0.1': [
    { question: WHEN, contexts: [OPENED, SEATS], answer: WRONG, ground_truth: '1974' },
    inTwo,
  ],
  ragas: [
    {
      user_input: WHEN,
      retrieved_contexts: ['Rye is dark.'],
      reference_contexts: [`<1-hop>\n\n${OPENED}`, `<2-hop>\n\n${SEATS}`],
      response: WRONG,
      reference: '1974',
    },
    inTwo,
  ],
  'ragas with only what was retrieved': [
    { user_input: WHEN, reference_contexts: null, retrieved_contexts: [CAFE], reference: '1974' },
    span,
  ],
  deepeval: [
    {
      name: 'g1',
      input: WHEN,
      actual_output: WRONG,
      expected_output: '1974',
      context: `${OPENED}|${SEATS}`,
    },
    { ...inTwo, id: 'g1' },
  ],
  'deepeval with only what was retrieved': [
    { input: WHEN, expected_output: '1974', context: null, retrieval_context: [CAFE] },
    span,
  ],
  LlamaIndex: [{ query: WHEN, reference_contexts: [CAFE], reference_answer: '1974' }, span],
  Alpaca: [{ instruction: WHEN, input: CAFE, output: '1974', text: 'Below is a task.' }, span],
  'Alpaca with no input': [{ instruction: WHEN, input: '', output: '1974' }, alone],
  'Alpaca with a standing instruction': [
    {
      instruction: 'Answer from the text.',
      input: `Context: ${CAFE}\nQuestion: ${WHEN}`,
      output: '1974',
    },
    span,
  ],
  Dolly: [{ instruction: WHEN, context: CAFE, response: '1974', category: 'closed_qa' }, span],
  'a chat': [chat(['system', CAFE], ['user', WHEN], ['assistant', '1974']), span],
  'a chat with a persona': [
    chat(
      ['system', 'You are a helpful assistant. Be brief.'],
      ['user', WHEN],
      ['assistant', '1974'],
    ),
    alone,
  ],
  'a chat with instructions before the passage': [
    chat(
      ['system', `You are a tutor. Use this text:\n${CAFE}`],
      ['user', WHEN],
      ['assistant', '1974'],
    ),
    span,
  ],
  'a chat with the passage in the prompt': [
    chat(['user', [{ type: 'text', text: `${CAFE}\n\n${WHEN}` }]], ['assistant', '1974']),
    span,
  ],
  'a chat with the question first': [
    chat(['user', `Question: ${WHEN}\nContext: ${CAFE}\nAnswer:`], ['assistant', '1974']),
    span,
  ],
  'a chat with options': [
    chat(['user', `${WHEN}\nA. 1947\nB. 1974`], ['assistant', 'B']),
    { ...alone, format: 'multichoice', distractors: ['1947'] },
  ],
  ShareGPT: [
    {
      conversations: [
        { from: 'human', value: WHEN },
        { from: 'gpt', value: '1974' },
      ],
    },
    alone,
  ],
  CoQA: [
    {
      story: `It was 1974. ${CAFE}`,
      questions: [{ input_text: WHEN, turn_id: 1 }],
      answers: [{ span_start: 35, span_end: 49, input_text: '1974', turn_id: 1 }],
      additional_answers: { 0: [{ input_text: 'in 1974' }], 1: [{ input_text: 'unknown' }] },
    },
    { question: WHEN, answer: '1974', answerStart: 45, answers: ['in 1974'] },
  ],
  'CoQA on Hugging Face': [
    {
      story: CAFE,
      questions: [WHEN],
      answers: { input_text: ['1974'], answer_start: [0], answer_end: [37] },
    },
    span,
  ],
  QuAC: [
    {
      context: `${CAFE} CANNOTANSWER`,
      qas: [
        {
          question: WHEN,
          answers: [
            { text: 'CANNOTANSWER', answer_start: 61 },
            { text: 'in 1974', answer_start: 29 },
          ],
          orig_answer: { text: '1974', answer_start: 32 },
        },
      ],
    },
    { ...span, answers: ['in 1974'] },
  ],
  'QuAC on Hugging Face': [
    {
      background: 'Rye is dark.',
      context: `${CAFE} CANNOTANSWER`,
      turn_ids: ['d#0'],
      questions: [WHEN],
      answers: { texts: [['1974', 'in 1974']], answer_starts: [[32, 29]] },
      orig_answers: { texts: ['1974'], answer_starts: [32] },
    },
    { ...span, id: 'd#0', answers: ['in 1974'] },
  ],
  HotpotQA: [
    {
      _id: 'h',
      question: WHEN,
      answer: '1974',
      supporting_facts: [['Café', 0]],
      context: [
        ['Year', ['1974 was wet.']],
        ['Café', [OPENED, ` ${SEATS}`]],
      ],
    },
    { ...span, id: 'h', passage: `1974 was wet.\n${CAFE}`, answerStart: 46 },
  ],
  'HotpotQA on Hugging Face': [
    {
      question: WHEN,
      answer: '1974',
      supporting_facts: { title: ['Café'], sent_id: [0] },
      context: { title: ['Café'], sentences: [[OPENED, SEATS]] },
    },
    span,
  ],
  'Label Studio': [
    {
      id: 7,
      data: { text: CAFE, question: WHEN },
      annotations: [
        { was_cancelled: true, result: [{ ...marked, value: { start: 4, text: 'café' } }] },
        { result: [{ from_name: 'ease', type: 'choices', value: { choices: ['Easy'] } }, marked] },
      ],
      predictions: [{ result: [{ ...marked, value: { start: 0, text: 'The' } }] }],
    },
    { ...span, id: '7' },
  ],
  'Label Studio with a typed question': [
    {
      data: { text: CAFE },
      annotations: [
        {
          result: [
            marked,
            { id: 'r', from_name: 'question', type: 'textarea', value: { text: [WHEN] } },
          ],
        },
      ],
    },
    span,
  ],
  "Label Studio's short export": [
    {
      text: CAFE,
      question: WHEN,
      answer: [{ start: 32, end: 36, text: '1974', labels: ['Answer'] }],
    },
    span,
  ],
};

describe.each(Object.entries(SHAPES))('%s', (_, [row, record]) => {
  const savings = {
    'rows.jsonl': jsonLines(row),
    'rows.json': JSON.stringify([row], null, 1),
    ...(!('annotations' in row || 'qas' in row) && {
      'rows.csv': stringify([row], { header: true }),
    }),
  };
  test.each(Object.entries(savings))('is read from %s', async (name, content) => {
    const found = await read(fileOf(name, content));
    expect(found).toMatchObject({ examples: [record], problems: [], warnings: [] });
    expect(found.examples[0]!.answers).toEqual((record as { answers?: string[] }).answers);
  });
});

describe("a tested system's reply", () => {
  test.each([
    { user_input: WHEN, retrieved_contexts: [CAFE], response: WRONG },
    { input: WHEN, context: [CAFE], actual_output: WRONG, expected_output: null },
    { question: WHEN, contexts: [CAFE], answer: WRONG, ground_truth: '' },
    { question: WHEN, contexts: [CAFE], answer: WRONG, faithfulness: 0.5 },
    { data: { text: CAFE, question: WHEN }, annotations: [], predictions: [{ result: [marked] }] },
  ])('is no answer even where there is no other: %#', async (row) => {
    const { examples } = await rows([row]);
    expect(examples).toMatchObject([{ passage: CAFE, question: WHEN }]);
    expect(examples[0]!.answer).toBeUndefined();
  });

  test('is kept as a column, and can be asked for', async () => {
    const row = { question: WHEN, context: CAFE, answer: WRONG, ground_truth: '1974' };
    expect((await rows([row], { columns: true })).examples[0]!.columns).toEqual({
      original_answer: WRONG,
    });
    expect((await rows([row], { map: { answer: 'answer' } })).examples[0]!.answer).toBe(WRONG);
  });

  test('is warned of where nothing shows whose the answer is', async () => {
    const { warnings } = await rows([{ question: WHEN, contexts: [CAFE], answer: '1974' }]);
    expect(warnings).toEqual([expect.stringContaining("tested system's reply")]);
  });

  test('is not looked for in our own records', async () => {
    const { examples } = await rows([{ ...span, distractors: [], ground_truth: 'checked' }]);
    expect(examples).toMatchObject([span]);
  });
});

test('an unanswerable question is skipped, and an answer that only looks so is not', async () => {
  const { examples, problems } = await rows([
    { question: WHEN, context: CAFE, ground_truth: 'nan' },
    {
      question: WHEN,
      context: CAFE,
      ground_truth: 'The answer to given question is not present in context',
    },
    { question: WHEN, context: `${CAFE} CANNOTANSWER`, answers: [{ text: 'CANNOTANSWER' }] },
    {
      story: CAFE,
      questions: [{ input_text: 'Why?' }],
      answers: [{ input_text: 'unknown', span_start: -1 }],
    },
    { question: 'What is 0/0?', context: 'It gives NaN.', ground_truth: 'NaN' },
  ]);
  const word = await rows([{ question: 'Who is a gran?', answer: 'nan' }]);
  expect(problems.map(({ line }) => line)).toEqual([1, 2, 3, 4]);
  expect(problems.slice(0, 3).map(({ message }) => message)).toEqual([
    expect.stringContaining('"nan" stands for a missing value'),
    expect.stringContaining('a remark that the passage gives none'),
    expect.stringContaining('marked unanswerable'),
  ]);
  expect([...examples, ...word.examples].map(({ answer }) => answer)).toEqual(['NaN', 'nan']);
});

test("a model's refusal is no gold answer, unless it is an option or goes on to answer", async () => {
  const asked = { question: WHEN, context: CAFE };
  const refusals = [
    '#N/A',
    "I don't know.",
    'Not mentioned in the passage',
    'The given text does not say who built it.',
    'There is no information about this in the context.',
  ];
  const answers = ['The text does not say the day, but it was in 1974.', 'None'];
  const { examples, problems } = await rows(
    [...refusals, ...answers].map((text) => ({ ...asked, ground_truth: text })),
  );
  expect(problems).toHaveLength(refusals.length);
  expect(examples.map(({ answer }) => answer)).toEqual(answers);
  const offered = await rows([{ ...asked, options: refusals, ground_truth: refusals[2] }]);
  expect(offered.examples).toMatchObject([{ answer: refusals[2] }]);
});

test("a row that lacks its gold answer does not take a tested system's reply for it", async () => {
  const tried = { question: WHEN, contexts: [CAFE], answer: WRONG };
  const { examples } = await rows([tried, { ...tried, ground_truth: '1974' }, tried]);
  expect(examples.map(({ answer }) => answer)).toEqual([undefined, '1974', undefined]);
});

test("CoQA's answers go with their turns, in whatever order they are listed", async () => {
  const turns = (...pairs: [number, string][]) =>
    pairs.map(([turn_id, input_text]) => ({ turn_id, input_text }));
  const questions = turns([1, WHEN], [2, 'Why?'], [3, 'Where?']);
  const answers = turns([3, 'Mill Lane'], [1, '1974']);
  const { examples } = await rows([{ story: CAFE, questions, answers }]);
  expect(examples.map(({ answer }) => answer)).toEqual(['1974', undefined, 'Mill Lane']);
});

test('each turn of a chat is a record on the same passage', async () => {
  const turns = chat(
    ['system', CAFE],
    ['user', WHEN],
    ['assistant', null],
    ['tool', '{}'],
    ['assistant', '1974'],
    ['user', 'How many seats?'],
    ['assistant', 'forty'],
  );
  expect((await rows([{ id: 'c', ...turns }])).examples).toMatchObject([
    { ...span, id: 'c-1' },
    { id: 'c-2', passage: CAFE, answer: 'forty' },
  ]);
});

test('chunks keep their ids and columns, and lack nothing', async () => {
  const chunk = {
    chunk_id: 'a#1',
    text: CAFE,
    label: 'food',
    source: 'a.md',
    metadata: { page: 2 },
  };
  const { text: passage, label, ...own } = chunk;
  // Written under its own name, it would be read back as an answer.
  const columns = { ...own, original_label: label };
  const found = await rows([chunk], { map: { passage: 'text' }, columns: true });
  expect(found).toMatchObject({ examples: [{ id: 'a#1', passage, columns }], warnings: [] });
  expect(found.examples[0]!.answer).toBeUndefined();
});

describe('a command that needs passages', () => {
  async function kept(...list: object[]) {
    const file = fileOf('faq.jsonl', jsonLines(...list));
    const [lines, skipped]: [unknown[], unknown[]] = [[], []];
    const reporter = { ...silent, problem: ({ line }: { line?: number }) => skipped.push(line) };
    for await (const row of withPassages(readDataset(file), file, reporter))
      lines.push(row.source?.line);
    return { lines, skipped };
  }

  test('says that a file has none', async () => {
    await expect(kept(alone, alone)).rejects.toThrow(/faq.jsonl: it has questions but no passages/);
  });

  test('leaves out the rows with none, but for multi-choice ones', async () => {
    const choice = { question: WHEN, options: ['1974', '1980'], answer: 'A' };
    expect(await kept(alone, span, alone, choice)).toEqual({ lines: [2, 4], skipped: [1, 3] });
  });
});

test.each([
  'Question,Eins,Zwei,Answer\nWhich is a tree?,rye,elm,B\n',
  'Question,Eins,Zwei,Drei,Answer\nWhich is a tree?,rye,elm,oat,elm\n',
  'Question,Answer\nWhich is a tree? A. rye B. elm,B\n',
])('a key whose options are not found is no answer: %j', async (csv) => {
  await expect(read(fileOf('quiz.csv', csv))).rejects.toThrow(/cannot tell which columns/);
});

test('a column that holds the answers may be the missing passage', async () => {
  const { warnings } = await rows([{ Absatz: OPENED, question: WHEN, answer: '1974' }]);
  expect(warnings).toEqual([expect.stringMatching(/"Absatz".*--map passage=/)]);
});
