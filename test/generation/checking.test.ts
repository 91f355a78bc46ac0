import { afterAll, describe, expect, test } from 'vitest';
import { passes } from '../../server/answering/check';
import { Readers } from '../../server/answering/readers';
import { ranked, relabelled } from '../../server/answering/round-trip';
import { Asked } from '../../server/generation/asked';
import { ofTheKind } from '../../server/generation/distractors';
import { withCheckedOptions } from '../../server/generation/options';
import type { Question } from '../../server/generation/question';
import { Balance, falsified } from '../../server/generation/yes-no';
import { SMALL_MODEL } from '../../server/options';
import { silent } from '../../server/reporter';
import { scratch } from '../support/scratch';

const passage = 'France began the Panama Canal in 1881. The United States took over in 1904.';
const asking = (question: string, answer: string, extra: Partial<Question> = {}): Question => ({
  id: '',
  format: 'extractive',
  passage,
  question,
  answer,
  distractors: [],
  score: 0,
  truncated: false,
  ...extra,
});

describe('with flan-t5-small as the reader', async () => {
  const readers = await Readers.open({ project: scratch(), model: SMALL_MODEL, device: 'cpu' });
  afterAll(() => readers.close());
  const good = 'When did the United States take over?';

  test('a wording that leads back to its answer beats likelier ones', async () => {
    const list = ['What happened in 1904?', 'When did France begin the canal?', good];
    const [order] = await ranked([list.map((text) => asking(text, '1904'))], readers, silent);
    expect(order!.map(({ question }) => question)).toEqual(list.toReversed());
    expect(order!.map(({ check }) => check?.predicted)).toEqual(['1904', '1881', undefined]);
  });

  test("a yes/no question that the reader answers the other way takes the reader's answer", async () => {
    const wrong = asking('Did France begin the Panama Canal?', 'no', { format: 'boolean' });
    const row = relabelled((await ranked([[wrong]], readers, silent))[0]![0]!);
    expect(row).toMatchObject({ answer: 'yes', check: { agrees: false, relabelled: true } });
    expect(passes(row.check)).toBe(false);
  });

  test('a distractor that the reader takes for the answer is dropped', async () => {
    const check = { reader: 'seq2seq', predicted: 'France', agrees: true } as const;
    const question = asking('Who began the Panama Canal?', 'the first builder', {
      format: 'multichoice',
      check,
    });
    const candidates = ['France', 'Peru', 'Chile', 'Spain', 'Japan', 'Italy'];
    const given = await withCheckedOptions(question, candidates, readers, silent);
    expect(given.distractors).toHaveLength(3);
    expect(given.distractors).not.toContain('France');

    const unnoticed = { ...question, check: { ...check, predicted: 'the first builder' } };
    expect(
      (await withCheckedOptions(unnoticed, candidates, readers, silent)).distractors,
    ).not.toContain('France');
  });

  test('the model makes up the distractors that the document lacks', async () => {
    const question = asking(good, '1904', { format: 'multichoice' });
    const { distractors } = await withCheckedOptions(question, [], readers, silent);
    expect(distractors).toEqual(Array(3).fill(expect.stringMatching(/\d{4}/)));
    expect(distractors.join()).not.toContain('1904');
  });
});

test("a model's guess must be of the answer's kind, and is spelled like a name beside one", () => {
  expect(ofTheKind('Marie Curie', ['john of gaunt', '1903', '.'])).toEqual(['John of Gaunt']);
});

test('a question is made false by its amount, or else by a name that takes the same article', () => {
  const changed = (...texts: string[]) =>
    falsified(
      texts.map((text) => asking(text, 'no')),
      `${passage} Spain gave up.`,
    ).map(({ question }) => question);
  expect(changed('Did France begin it?', 'Did France begin it in 1881?')).toEqual([
    'Did France begin it in 1904?',
  ]);
  expect(changed('Did France begin it?')).toEqual(['Did Spain begin it?']);
  expect(changed('Is it long?')).toEqual([]);
});

test('yes/no topics ask for the answer that is behind', () => {
  const yes = asking('Is it?', 'yes', { format: 'boolean' });
  const topics = new Balance([yes, yes]).levelled(Array(4).fill({ example: yes }));
  expect(topics.map(({ example }) => example.answer)).toEqual(['no', 'no', 'yes', 'no']);
});

test.each([
  [asking('when did FRANCE begin the canal', '1904'), true],
  [asking('In what year did France begin the Panama Canal?', 'in 1881'), true],
  [asking('Where did France begin the canal?', 'Panama'), false],
  [asking('When did France begin the canal?', '1881', { passage: 'Another.' }), true],
  [asking('When did France begin the canal?', '1859', { passage: 'Another.' }), false],
])('a repeat of an earlier question: %#', (question, expected) => {
  const asked = new Asked([asking('When did France begin the canal?', '1881')]);
  expect(asked.hasNearly(question)).toBe(expected);
});
