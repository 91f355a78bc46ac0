import { afterAll, describe, expect, test } from 'vitest';
import { Checker } from '../../server/answering/check/checker';
import { ranked } from '../../server/answering/check/round-trip';
import { checkOf } from '../../server/answering/check/ruling';
import { Asked } from '../../server/generation/asked';
import { doubtOf } from '../../server/records/check';
import { SMALL_MODEL } from '../../server/records/options';
import type { Question } from '../../server/records/question';
import type { Verdict } from '../../server/starter/judge';
import { silent } from '../../server/system/reporter';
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

describe('with the small starter as reader and judge', async () => {
  const checker = await Checker.open(
    { project: scratch(), model: SMALL_MODEL, device: 'cpu', threads: 1 },
    silent,
  );
  afterAll(() => checker.readers.close());
  const good = 'When did the United States take over the Panama Canal?';

  test('a wording that leads back to its answer beats likelier ones', async () => {
    const list = ['What happened in 1904?', 'When did France begin the canal?', good];
    const [order] = await ranked([list.map((text) => asking(text, '1904'))], checker, silent);
    expect(order!.map(({ question }) => question)).toEqual(list.toReversed());
    expect(order!.map(({ check }) => check?.predicted)).toEqual(['1904', '1881', undefined]);
  });

  test('a key that differs from the passage in its number alone does not pass', async () => {
    const doses = { passage: 'Cats get 20 mg. The usual dose for dogs is 80 mg.' };
    const rows = ['20 mg', '80 mg'].map((key) =>
      asking('What is the usual dose for dogs?', key, doses),
    );
    expect(await checker.check(rows, silent)).toMatchObject([
      { predicted: '80 mg', agrees: false, passed: false },
      { predicted: '80 mg', agrees: true, passed: true },
    ]);
  });
});

describe('the ruling', () => {
  const verdict = (shares: Partial<Verdict>) => ({
    ...{ good: 0, wrong: 0, broken: 0, vague: 0, trivial: 0 },
    ...shares,
  });
  const read = (row: Question, predicted: string) => ({
    ...row,
    reader: 'seq2seq' as const,
    predicted,
  });
  const year = asking('When did France begin the canal?', '1881');
  const reason = asking('Why did France stop?', 'Fever killed its workers', {
    format: 'abstractive',
  });

  test.each([
    [{ good: 1 }, true, undefined],
    [{ vague: 0.5, trivial: 0.5 }, true, undefined],
    [{ wrong: 0.9, broken: 0.1 }, false, 'wrong'],
    [{ wrong: 0.1, broken: 0.9 }, false, 'broken'],
  ])(
    'asks whether a question is right and sound, and not what it is worth: %j',
    (shares, passed, fault) => {
      const check = checkOf(read(year, '1881'), verdict(shares));
      expect([check.passed, check.fault]).toEqual([passed, fault]);
      expect(doubtOf(check) === undefined).toBe(passed);
    },
  );

  test('lets a sure judge pass an answer in other words, but never one that conflicts', () => {
    const sure = verdict({ good: 1 });
    expect(checkOf(read(reason, 'disease'), sure)).toMatchObject({ passed: true, agrees: false });
    expect(checkOf(read(reason, 'disease'), verdict({ good: 0.4, wrong: 0.6 })).passed).toBe(false);
    expect(checkOf(read(reason, 'disease')).passed).toBe(false);
    expect(checkOf(read({ ...year, format: 'abstractive' }, '1904'), sure).passed).toBe(false);
  });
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

test.each([
  [
    'another format',
    asking('Did France begin the canal in 1881?', 'yes', { format: 'boolean' }),
    true,
  ],
  ['the other way round', asking('Which country began the canal in 1881?', 'France'), true],
  ['another fact', asking('Who took over in 1904?', 'The United States'), false],
])('a fact that is asked again, unless it was rejected: %s', (_, question, expected) => {
  const earlier = asking('When did France begin the canal?', '1881');
  expect(new Asked([earlier]).covers(question)).toBe(expected);
  expect(new Asked([{ ...earlier, rejected: true }]).covers(question)).toBe(false);
});
