import { expect, test } from 'vitest';
import type { Example } from '../../../server/records/example';
import { CAFE } from '../files';
import { QUIZ, record, written } from './written';

const own = { split: 'test', source: { file: 'docs/café.md' }, origin: 'human' } as const;
const row: Example = { ...QUIZ[0]!, ...own, columns: { chunk_id: 17, level: 'hard' } };

async function samplesOf(...rows: Example[]) {
  const { text } = await written(rows, 'ragas');
  expect(text).toMatch(/^[ -~\n]+$/);
  return text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

test("a ragas sample has its context, that context's id and the author's columns", async () => {
  expect(await samplesOf(row)).toEqual([
    {
      id: 'short',
      user_input: 'How many seats?',
      reference: 'forty',
      reference_contexts: [CAFE],
      reference_context_ids: ['17'],
      synthesizer_name: 'extractive',
      source_file: 'docs/café.md',
      split: 'test',
      origin: 'human',
      chunk_id: 17,
      level: 'hard',
    },
  ]);
});

test('questions on one passage share its id, and one with options is asked with them', async () => {
  const [first, choice, same, other] = await samplesOf(
    ...QUIZ.with(3, { ...QUIZ[3]!, passage: 'Old.' }),
  );
  expect(first.reference_context_ids).toEqual(same.reference_context_ids);
  expect(first.reference_context_ids).not.toEqual(other.reference_context_ids);
  expect(choice).toMatchObject({
    reference: 'ash',
    reference_contexts: [],
    reference_context_ids: [],
  });
  expect(choice.user_input).toMatch(/^Which tree\?\nA\. \w+\nB\. \w+\nC\. \w+$/);
});

test("ragas's own fields come back from a table's cells as it needs them", async () => {
  const columns = {
    reference_context_ids: "['a', 'b']",
    retrieved_contexts: 'One.',
    synthesizer_name: 'hop',
  };
  expect(await samplesOf(record({ passage: 'One.\nTwo.', answer: 'Two', columns }))).toMatchObject([
    {
      reference_contexts: ['One.', 'Two.'],
      reference_context_ids: ['a', 'b'],
      retrieved_contexts: ['One.'],
      synthesizer_name: 'hop',
    },
  ]);
});

test('a deepeval golden has its name, context, file and metadata', async () => {
  const columns = {
    comments: 'Checked.',
    source_file: 'a.pdf',
    additional_metadata: '{"page": 4}',
  };
  const { text, losses } = await written(
    [row, { ...row, columns }, record({ id: 'open' })],
    'deepeval',
  );
  const [golden, again, ...more] = JSON.parse(text);
  expect(golden).toEqual({
    name: 'short',
    input: 'How many seats?',
    expected_output: 'forty',
    context: [CAFE],
    source_file: 'docs/café.md',
    additional_metadata: {
      context_ids: ['17'],
      split: 'test',
      origin: 'human',
      chunk_id: 17,
      level: 'hard',
    },
  });
  expect(again).toMatchObject({ ...columns, additional_metadata: { page: 4 } });
  expect([more, losses]).toMatchObject([[], [{ firstId: 'open' }]]);
});
