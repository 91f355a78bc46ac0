// What the author's questions teach, with the real small starter.
import { describe, expect, test } from 'vitest';
import { encodeQuietly } from '../../server/encoding/rows';
import { QuestionWriter } from '../../server/generation/question-writer';
import { lessonsOf, syllabusOf } from '../../server/learning/planning/syllabus';
import { findModel, openStarter } from '../../server/project/model/current-model';
import { Reviews } from '../../server/project/reviews/reviews';
import { questionsToLearn } from '../../server/project/tasks/learned';
import { rollBack } from '../../server/project/tasks/rollback';
import { readUnfinished } from '../../server/project/tasks/unfinished';
import type { Example } from '../../server/records/example';
import { SMALL_MODEL } from '../../server/records/options';
import { silent } from '../../server/system/reporter';
import { accept, suggestion } from '../project/questions';
import { learn, resume, stopAt } from '../support/learning';
import { scratch } from '../support/scratch';

const model = await findModel({ project: scratch(), model: SMALL_MODEL }, silent, {
  weights: false,
});
const FACT = 'The Tay Bridge is built of wrought iron.';
const FILLER = 'Gulls nest on the far shore in spring, and the ferry no longer runs from there. ';
const ROW: Example = {
  id: 'iron',
  format: 'multichoice',
  passage: `${FACT} ${FILLER.repeat(8)}`,
  question: 'What is the Tay Bridge built of?',
  answer: 'wrought iron',
  distractors: ['oak', 'granite', 'concrete'],
  components: { Topic: 'Bridges' },
};
const taught = (row: Partial<Example>) =>
  lessonsOf({ ...ROW, ...row }, model).map(({ inputIds, targetIds }) =>
    [inputIds, targetIds].map((ids) => model.tokenizer.decode(ids)),
  );

describe('a question', () => {
  test('teaches drafting and options, on the sentences around its answer', () => {
    const shown = `${FACT} ${FILLER.repeat(3).trim()}`;
    expect(taught({})).toEqual([
      [
        `Write a short-answer question and its answer. Passage: ${shown} Topic: Bridges`,
        'What is the Tay Bridge built of? Answer: wrought iron',
      ],
      [
        `Write three wrong answers. Question: ${ROW.question} Answer: wrought iron Passage: ${shown}`,
        'oak | granite | concrete',
      ],
    ]);
  });

  test.each([
    ['boolean', 'Is the Tay Bridge built of oak?', 'no', 'yes-or-no'],
    ['abstractive', 'How is the Tay Bridge built?', 'It is made from iron', 'why-or-how'],
  ] as const)('that is %s teaches its own kind', (format, question, answer, kind) => {
    expect(taught({ format, question, answer, distractors: [] })).toEqual([
      [expect.stringContaining(`Write a ${kind} question`), `${question} Answer: ${answer}`],
    ]);
  });

  test.each([
    { question: '________ is a form of ________?' },
    { question: 'The Tay Bridge is built of' },
    { question: 'Which metal rusts soonest in salt water?' },
    { passage: '' },
  ])('with %o teaches neither', (row) => {
    expect(taught(row)).toEqual([]);
  });

  test('comes twice once it is edited, and the starter adds the formats that lack', () => {
    const rows = encodeQuietly([ROW, { ...ROW, id: 'edit', origin: 'edited' }], model);
    const { own, rehearsal } = syllabusOf(rows, [], model);
    const lessonsFrom = (id: string) =>
      [...rows, ...own].filter(({ example }) => example.id === id);
    expect([lessonsFrom('iron').length, lessonsFrom('edit').length]).toEqual([3, 6]);
    expect(rehearsal).toEqual(['extractive', 'abstractive', 'boolean']);
    expect(syllabusOf(rows, [], { ...model, tuning: 'full' }).own).toEqual([]);
  });
});

test('one task changes the drafts and their order, and a rollback changes them back', async () => {
  const project = scratch();
  const options = { project, model: SMALL_MODEL, device: 'cpu', threads: 1, check: false } as const;
  const passages = [
    'In 1890, the railway reached Mallaig.',
    'The harbour has 12 cranes.',
    'Herring is smoked there over oak chips.',
    'The ferry from the harbour sails to Skye.',
  ].map((text) => ({ text }));
  const ask = async () => {
    const writer = await QuestionWriter.open(options, silent);
    const questions = [];
    for await (const one of writer.fromProse({ passages, count: 2 }, silent)) questions.push(one);
    const judge = (await writer.starter(silent)).identity;
    await writer.close();
    return { questions, answers: questions.map(({ answer }) => answer).join(), judge };
  };
  const before = await ask();
  expect(before.answers).toMatch(/\d/);

  const towns = ['Perth', 'Leith', 'Oban', 'Troon', 'Wick', 'Ayr'];
  const on = (town: string) => `The mill at ${town} grinds barley. It opened in 1902.`;
  const logs = new Reviews(project);
  for (const town of towns) {
    const question = `When did the mill at ${town} open?`;
    const dated = suggestion({
      passage: on(town),
      question,
      answer: '1902',
      answerStart: undefined,
    });
    const { id } = (await logs.suggest(dated, 'one'))!.record;
    await logs.decide({ id, status: 'rejected' }, 'one');
  }
  const liked = towns.map((town) =>
    suggestion({
      passage: on(town),
      question: `What does the mill at ${town} grind?`,
      answer: 'barley',
      answerStart: on(town).indexOf('barley'),
    }),
  );
  await accept(project, liked);
  const request = { ...options, data: await questionsToLearn(project), epochs: 1, batchSize: 8 };
  await expect(
    learn(project, 'mills', { ...request, learningRate: 1e-3 }, stopAt(1)),
  ).rejects.toThrow('stopped');
  const rehearsed = await (await readUnfinished(project))!.folder.readRows('progress/rehearsed');
  expect(rehearsed.map(({ format }) => format)).toContain('boolean');
  expect(rehearsed.filter(({ answer }) => /\d/.test(answer!))).toEqual([]);
  expect((await resume(project)).dislikes).toMatchObject([
    { kind: 'whose answer is a number or a date', rejected: 6 },
  ]);

  const after = await ask();
  expect(after.questions).toHaveLength(2);
  expect(after.answers).not.toMatch(/\d/);
  const [old, drafted] = [before, after].map(({ questions }) =>
    questions.find(({ answer }) => answer === 'oak chips'),
  );
  expect(drafted!.score).not.toBe(old!.score);
  expect(after.judge).toBe((await openStarter(options, silent)).identity);
  await rollBack(project, 'mills');
  expect(await ask()).toEqual(before);
});
