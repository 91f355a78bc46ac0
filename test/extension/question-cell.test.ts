import fc from 'fast-check';
import { expect, it } from 'vitest';
import { escaped, questionCellAt } from '../../extension/generation/question-cell';

/** The cursor is at the bar. */
const cellAt = (marked: string, column?: string) =>
  questionCellAt(marked.replace('|', ''), marked.indexOf('|'), column);

it.each([
  ['{"answer":"a","question":"|"}', ''],
  ['{"Question" : "|", "answer": "a"}', ''],
  ['{"question": "Who said \\"|"}', 'Who said \\"'],
])('finds the question in %s', (marked, typed) => {
  expect(cellAt(marked)).toMatchObject({ typed, emptied: marked.replace(`${typed}|`, '') });
});

it.each([
  '{"question": "", "answer": "|"}',
  '{"question": "|Who?"}',
  '{"question": "", "components": {"question": "|"}}',
  '{"passage": "It says \\"question\\": \\"|"}',
  '{"question": "|"',
  '["question", "|"]',
])('finds none in %s', (marked) => {
  expect(cellAt(marked)).toBeUndefined();
});

it('follows the column that the author chose', () => {
  expect(cellAt('{"frage": "|"}', 'frage')).toBeDefined();
  expect(cellAt('{"question": "|"}', 'frage')).toBeUndefined();
});

it('spells any question so that the row stays one line of valid JSON', () => {
  const awkward = fc.constantFrom('"', '\\', '\n', '\r', '\t', '\u2028', '\ud800', '$1', 'é');
  fc.assert(
    fc.property(fc.string({ unit: fc.oneof(awkward, fc.string()) }), (question) => {
      const line = `{"question": "${escaped(question)}"}`;
      expect(JSON.parse(line)).toEqual({ question });
      expect(line).not.toMatch(/[\n\r\u2028\u2029]/);
    }),
    { seed: 5 },
  );
});
