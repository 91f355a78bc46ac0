import { afterAll, describe, expect, test } from 'vitest';
import { listener } from '../../harness/tasks';
import { QuestionWriter } from '../../server/generation/question-writer';
import type { ProseRequest } from '../../server/generation/request';
import { FORMATS } from '../../server/records/example';
import { SMALL_MODEL } from '../../server/records/options';
import type { Question } from '../../server/records/question';
import { silent } from '../../server/system/reporter';
import { ISLAND } from '../editor/island';
import { scratch } from '../support/scratch';

const CANAL =
  'France began the Panama Canal in 1881, but gave up because fever killed thousands of workers. ' +
  'The United States took over in 1904. Three sets of locks lift ships 26 metres to Gatun Lake. ' +
  'The canal opened in 1914, ten years after 1904.';

const writer = await QuestionWriter.open(
  { project: scratch(), model: SMALL_MODEL, device: 'cpu', threads: 1 },
  silent,
);
afterAll(() => writer.close());

async function ask(text: string, request: Partial<ProseRequest> = {}) {
  const { reporter, warnings } = listener();
  const questions = [];
  for await (const question of writer.fromProse({ passages: [{ text }], ...request }, reporter)) {
    questions.push(question);
  }
  return { questions, warnings };
}

describe('real flan-t5-small, on prose', () => {
  test('writes distinct questions in all four formats, each of which passes', async () => {
    const passages = Object.values(ISLAND).map((text) => ({ text, topic: 'Skerry Island' }));
    const { questions } = await ask('', { passages, formats: [...FORMATS], count: 8 });
    expect(new Set(questions.map(({ question }) => question)).size).toBe(8);
    expect(new Set(questions.map(({ passage }) => passage)).size).toBeGreaterThan(3);
    for (const { check, components } of questions) {
      expect([check!.passed, components]).toEqual([true, { Topic: 'Skerry Island' }]);
    }
    expect(new Set(questions.map(({ format }) => format))).toEqual(new Set(FORMATS));
    for (const {
      format,
      passage,
      question,
      answer,
      answerStart,
      distractors,
      origin,
    } of questions) {
      expect(origin).toBe('model');
      expect(distractors).toHaveLength(format === 'multichoice' ? 3 : 0);
      if (format === 'extractive') expect(passage.startsWith(answer!, answerStart)).toBe(true);
      if (format === 'boolean')
        expect(`${answer} ${question}`).toMatch(
          /^(yes|no) (is|are|was|were|do|did|can|could|ha|w)/i,
        );
    }
  });

  test('checks every question, and keeps yes and no both', async () => {
    const passages = [
      'Visitors cannot bring dogs to the locks of the Panama Canal. Children may enter the museum ' +
        'without a ticket. The museum does not open on Mondays.',
      'Unlike most canals, the Panama Canal does not use sea water. Its locks are filled from ' +
        'Gatun Lake, and they need no pumps.',
    ].map((text) => ({ text }));
    const { questions } = await ask('', { passages, formats: ['boolean'], count: 4 });
    expect(new Set(questions.map(({ answer }) => answer))).toEqual(new Set(['yes', 'no']));
    for (const { answer, check } of questions) {
      expect(check).toMatchObject({ reader: 'seq2seq', predicted: answer, passed: true });
    }
  });

  test('asks about other answers than the known ones, and rewords a known question', async () => {
    const { questions: known } = await ask(CANAL, { count: 1 });
    const { questions } = await ask(CANAL, { count: 2, known });
    expect(new Set([...known, ...questions].map(({ answer }) => answer)).size).toBe(3);

    const [{ answer, question }] = known as [Question];
    const again = await ask(CANAL, { answer: { text: answer! }, known });
    expect(again.questions[0]!.question).not.toBe(question);
    expect(again.questions[0]!.answer).toBe(answer);
  });

  test('asks nothing about text that it cannot see, and names the remedy', async () => {
    const { questions, warnings } = await ask('北京是中国的首都，建于1045年。');
    expect(questions).toEqual([]);
    expect(warnings).toEqual([expect.stringMatching(/cannot see most of the letters.*--model/)]);
  });

  test('warns of text that is not English', async () => {
    const { warnings } = await ask('Le moulin a été construit en 1820 et il tourne encore.', {
      count: 1,
    });
    expect(warnings[0]).toMatch(/^This text is not English.*for English only/);
  });

  test('asks about a given answer, at the place that is given', async () => {
    const start = CANAL.lastIndexOf('1904');
    const { questions } = await ask(CANAL, { answer: { text: '1904', start } });
    expect(questions).toMatchObject([{ format: 'extractive', answer: '1904', answerStart: start }]);
    expect(questions[0]!.question).toMatch(/(United States|canal).*\?$/i);
  });

  test.each([
    ['gatun lake', { format: 'extractive', answer: 'Gatun Lake' }],
    ['disease', { format: 'abstractive', answerStart: undefined }],
    ['Yes', { format: 'boolean', answer: 'yes' }],
  ])('finds the format that the answer "%s" has', async (text, expected) => {
    expect((await ask(CANAL, { answer: { text } })).questions).toMatchObject([expected]);
  });

  test('says why one fact gives fewer questions than were wanted', async () => {
    const { questions, warnings } = await ask('Margaret Holt built the lighthouse in 1874.', {
      count: 10,
    });
    expect(questions.length).toBeGreaterThan(0);
    expect(warnings).toEqual([expect.stringContaining(`Wrote ${questions.length} of 10`)]);
  });

  test('lists what it cannot see, and spells a name as the passage does', async () => {
    const { questions, warnings } = await ask('Leoš Janáček was born in 1854.', {
      answer: { text: '1854' },
    });
    expect(warnings).toEqual([expect.stringContaining('š č')]);
    expect(questions[0]!.question).toContain('Janáček');
  });

  test.each([
    ['The tank at Brack holds 10^4 litres of oil.', 'The tank at Brack', '10^4'],
    ['The baker adds 2½ cups of milk to the dough.', 'The baker', '2½'],
  ])('offers no wording of "%s" with another quantity', async (passage, text, quantity) => {
    const [best] = (await ask(passage, { answer: { text }, beams: 8 })).questions;
    const numbers = [best!, ...best!.alternatives!].flatMap(
      ({ question }) => question.match(/\d\S*/g) ?? [],
    );
    expect(new Set(numbers)).toEqual(new Set([quantity]));
  });

  test('reports a passage that was cut', async () => {
    const long = `${'The river is wide. '.repeat(150)}${CANAL}`;
    const { questions, warnings } = await ask(long, { answer: { text: '1914' }, beams: 1 });
    expect(questions).toMatchObject([{ passage: long, truncated: true }]);
    expect(questions[0]!.question).toMatch(/canal/i);
    expect(warnings).toEqual([expect.stringContaining('only a window')]);
  });

  test.each([
    [' \n', {}, /no prose/],
    [CANAL, { answer: { text: ' ' } }, /answer is empty/],
    [CANAL, { answer: { text: 'Suez' }, formats: ['extractive'] }, /does not hold it/],
    [CANAL, { answer: { text: '1904' }, formats: ['boolean'] }, /give "yes" or "no"/],
  ] as [string, Partial<ProseRequest>, RegExp][])(
    'refuses a request that makes no sense: %#',
    async (text, request, message) => {
      await expect(ask(text, request)).rejects.toThrow(message);
    },
  );
});
