import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkOf } from '../../server/answering/check/ruling';
import type { Answered } from '../../server/answering/reader';
import { scoreAnswers } from '../../server/answering/scores';
import { answerF1, isExactMatch, nearestOption } from '../../server/metrics/answers';
import { sentenceBleu } from '../../server/metrics/score';

const row = (
  format: Answered['format'],
  answer: string,
  predicted: string,
  extra = {},
): Answered => ({
  id: '',
  format,
  passage: '',
  question: 'Which?',
  distractors: [],
  reader: 'seq2seq',
  answer,
  predicted,
  ...extra,
});

describe('answer measures', () => {
  test.each([
    ['The Eiffel Tower.', 'eiffel  tower', 1],
    ['in 1914', '1914', 2 / 3],
    ['no no no', 'no', 0.5],
    ['北京大学', '北京', 2 / 3],
    ['Paris', 'Rome', 0],
    ['-7 degrees', '7 degrees', 0.5],
    ['−7 degrees', '-7 degrees', 1],
    ['1.5', '15', 0],
    ['.5', '5', 0],
    ['1/2', '12', 0],
    ['10^6', '106', 0],
    ['<5', '>5', 0],
    ['5-10', '510', 0],
    ['5-10', '5–10', 1],
    ['$1,200.', '1200', 1],
    ['F-16', 'F16', 1],
  ])('F1 of "%s" against "%s"', (predicted, answer, f1) => {
    expect(answerF1(predicted, answer)).toBeCloseTo(f1);
    expect(isExactMatch(predicted, answer)).toBe(f1 === 1);
  });

  test('F1 is symmetric, within bounds, and 1 for a text against itself', () => {
    const text = fc
      .array(fc.constantFrom('a', 'cat', 'Dog,', '7', '北'))
      .map((words) => words.join(' '));
    const property = fc.property(text, text, (a, b) => {
      const f1 = answerF1(a, b);
      return f1 === answerF1(b, a) && f1 >= 0 && f1 <= 1 && answerF1(a, a) === 1;
    });
    fc.assert(property, { seed: 1 });
  });

  test('the nearest option is none where nothing overlaps, or two tie', () => {
    const options = ['a red ball', 'a blue ball', '-2', '+2'];
    const nearest = ['the blue one', 'ball', 'kite', '+2'].map((text) =>
      nearestOption(text, options),
    );
    expect(nearest).toEqual(['a blue ball', undefined, undefined, '+2']);
  });

  test('sentence BLEU adds one to the counts of longer n-grams', () => {
    // 3 of 4 words, then (1 + 1) / (3 + 1), (0 + 1) / (2 + 1) and (0 + 1) / (1 + 1).
    expect(sentenceBleu('who built it?', ['Who built that?'])).toBeCloseTo(100 * (1 / 16) ** 0.25);
    expect(sentenceBleu('where', ['Who built that?'])).toBe(0);
  });
});

test('each format gets its own scores, and a row its best gold answer', () => {
  const scores = scoreAnswers([
    row('extractive', 'Rome', 'Roma', { answers: ['roma'] }),
    row('extractive', '1914', 'in 1914'),
    row('abstractive', 'he was ill', 'he was ill'),
    row('multichoice', 'a red ball', 'red', { distractors: ['a kite'] }),
    row('multichoice', 'a red ball', 'kite', { distractors: ['a kite'] }),
    row('boolean', 'no', 'yes'),
    row('boolean', 'yes', 'yes', { answer: undefined }),
  ]);
  expect(scores).toEqual([
    {
      format: 'extractive',
      rows: 2,
      accuracy: 50,
      f1: expect.closeTo(250 / 3),
      mean: expect.closeTo(200 / 3),
    },
    { format: 'abstractive', rows: 1, accuracy: 100, rougeL: 100 },
    { format: 'multichoice', rows: 2, accuracy: 50 },
    { format: 'boolean', rows: 1, accuracy: 0 },
  ]);
});

test.each([
  [row('extractive', 'Gatun Lake', 'the lake'), { agrees: true }],
  [row('extractive', '1904', '1914'), { agrees: false }],
  [row('multichoice', 'a red ball', 'a blue ball'), { agrees: false }],
  [row('boolean', 'no', 'no', { question: 'Is there no lock?' }), { agrees: true }],
  [
    row('extractive', 'France', 'France', { question: "Who was France's builder?" }),
    { agrees: true, givesAway: true },
  ],
  [row('extractive', 'Ann', 'Ann', { question: 'Who met Anna?' }), { agrees: true }],
])('the check of a row: %#', (answered, expected) => {
  expect(checkOf(answered)).toEqual({
    passed: expected.agrees && !('givesAway' in expected),
    reader: 'seq2seq',
    predicted: answered.predicted,
    ...expected,
  });
});
