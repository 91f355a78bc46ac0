// How an answer or an option is read, whatever the shape of its row.
import { expect, test } from 'vitest';
import { CAFE, fileOf, read, rows, span, WHEN } from './files';

test.each([
  ['Will Reed owns how many mills?', '1', '1'],
  ['Will it rain?', '1', 'yes'],
  ['Will Ann know what to do?', 'Yes', 'yes'],
  ['Name the gas.', 'NO', 'NO'],
  ['In Python what is not True?', 'False', 'False'],
  ['Of the mills which shut, was any sold?', 'No', 'no'],
  ['Rye, which is dark, is a fruit.', 'False', 'no'],
])('"%s" with %s has the answer %s', async (question, answer, expected) => {
  expect((await rows([{ passage: CAFE, question, answer }])).examples[0]!.answer).toBe(expected);
});

test.each([
  [['A. A. Reed', 'B. Miller'], [], 'A. A. Reed'],
  [['A. Reed', 'B. Miller'], [], 'Reed'],
  [['A. J. Reed', 'B. K. Miller'], [], 'J. Reed'],
  [['A. Reed', 'B. Miller'], ['ash', 'elm'], 'A. Reed'],
  [['A. 12 m', 'B. 14 m'], ['ash', 'elm'], '12 m'],
])('of %j, beside the options %j, the first is %s', async (options, others, expected) => {
  const lists = others.length > 0 ? [options, others] : [options];
  const { examples } = await rows(
    lists.map((list) => ({ question: 'Which?', options: list, answer: 'A' })),
  );
  expect(examples[0]!.answer).toBe(expected);
});

test.each([
  ['a.csv', `\`\`\`csv\npassage,question,answer\n${CAFE},${WHEN},1974\n\`\`\`\n`],
  ['a.json', `\n\`\`\`json\n${JSON.stringify([span])}\n\`\`\``],
  ['a.jsonl', `{"passage": "${CAFE}", "question": "${WHEN}", "answer": "1974", "f1": NaN}`],
  ['a.csv', `passage,question,answer\n${CAFE},${WHEN},1974.0\n`],
  ['a.csv', `Input,Expected Output,Context\n${WHEN},"1,974",${CAFE}\n`],
])('what a chat, Python or a spreadsheet leaves in %s changes nothing: %#', async (name, text) => {
  expect((await read(fileOf(name, text))).examples).toMatchObject([span]);
});
