import { expect, test } from 'vitest';
import { kindsOf, likingFor } from '../../server/generation/ranking/taste';
import { dislikesIn } from '../../server/learning/planning/dislikes';
import type { Review } from '../../server/project/reviews/state';
import { Random } from '../../server/system/random';

const OPENINGS = ['What is', 'Who was', 'Why did', 'How many', 'Where do you', 'When does the'];
const WORDS = 'the of in not a to bridge river Paris build cross old span he this can'.split(' ');
const ANSWERS = ['1931', 'two years', 'Ada Reed', 'steel', 'to carry the trains', 'iron and oak'];
const FIGURE = 'whose answer is a number or a date';

/** Seeded questions of many kinds, decided by a rule. */
function decided(count: number, seed: number, rejects: (row: Review['record']) => boolean) {
  const random = new Random(seed);
  const any = <Each>(all: Each[]) => all[random.below(all.length)]!;
  return Array.from({ length: count }, (_, at): Review => {
    const words = Array.from({ length: 3 + random.below(10) }, () => any(WORDS));
    const record = {
      id: `${at}`,
      format: any(['extractive', 'abstractive', 'multichoice'] as const),
      passage: 'The bridge crosses the river.',
      question: `${any(OPENINGS)} ${words.join(' ')}?`,
      answer: any(ANSWERS),
      distractors: [],
      origin: 'model' as const,
    };
    const status = rejects(record) ? 'rejected' : 'accepted';
    const decisions: Review['decisions'] = [
      { id: '', at: new Date(at).toISOString(), by: '', status },
    ];
    return { set: 'one', status, record, truncated: false, decisions };
  });
}
const isFigure = ({ answer }: { answer?: string }) => /1931|two/.test(answer!);
const kindsIn = (reviews: Review[]) => dislikesIn(reviews).map(({ kind }) => kind);

test.each([
  ['14 May', FIGURE, true],
  ['in March', 'whose answer is a date', true],
  ['they may march', FIGURE, false],
  ['someone', FIGURE, false],
  ['the Bank of England', 'whose answer is a name', true],
  ['because it rained', 'whose answer starts "because"', true],
  ['two bridges', 'whose answer repeats one of their words', true],
  ['--restart', 'whose answer is code', true],
])('a question with the answer "%s" is one %s: %s', (answer, kind, is) => {
  expect(kindsOf({ question: 'Which bridge?', answer, passage: '' }).includes(kind)).toBe(is);
});

test("no kind holds the author's own words", () => {
  const kinds = kindsOf({ question: 'Zebras owe what to Quux?', answer: 'zinc', passage: '' });
  expect(kinds.join()).not.toMatch(/zebra|owe|quux|zinc/i);
});

test('two rules are both found, and only their questions lose worth', () => {
  const isWhy = ({ question }: { question: string }) => question.startsWith('Why');
  const reviews = decided(60, 1, (row) => isFigure(row) || isWhy(row));
  const dislikes = dislikesIn(reviews);
  const figures = reviews.filter(({ record }) => isFigure(record)).length;
  expect(dislikes).toMatchObject([
    { kind: FIGURE, decided: figures, rejected: figures },
    { kind: 'that start "why"' },
  ]);
  for (const { record, status } of reviews) {
    const liking = likingFor({ ...record, answer: record.answer! }, dislikes);
    if (status === 'accepted') expect(liking).toBe(1);
    else expect(liking).toBeLessThan(0.1);
  }
});

test('a rule shows through other rejections, and chance alone seldom passes for one', () => {
  const found = { rule: 0, chance: 0 };
  for (let seed = 0; seed < 100; seed++) {
    const coin = new Random(1000 + seed);
    const noisy = decided(60, seed, (row) => isFigure(row) || coin.fraction() < 0.4);
    found.rule += Number(kindsIn(noisy).includes(FIGURE));
    found.chance += Number(kindsIn(decided(60, seed, () => coin.fraction() < 0.5)).length > 0);
  }
  expect(found.rule).toBeGreaterThan(90);
  expect(found.chance).toBeLessThan(8);
});

test('a rejected format is not blamed on what its questions share', () => {
  const reviews = decided(60, 2, ({ format }) => format === 'multichoice');
  for (const { record } of reviews) if (record.format === 'multichoice') record.answer = '1931';
  expect(kindsIn(reviews)).toEqual([]);
});

test('an edit turns down what it takes out', () => {
  const reviews = decided(40, 3, () => false).map((review, at): Review => {
    const record = { ...review.record, question: review.record.question.replaceAll('this', 'a') };
    const suggestion = { ...record, question: record.question.replace('?', ' this?') };
    return at % 4
      ? { ...review, record }
      : { ...review, suggestion, record: { ...record, origin: 'edited' } };
  });
  expect(kindsIn(reviews)).toEqual(['that say "this"']);
});

test.each([{ outdated: true }, { status: 'disputed' }, { check: { passed: false } }])(
  'a question that is %o says nothing of taste',
  (mark) => {
    const reviews = decided(60, 4, isFigure);
    expect(kindsIn(reviews)).toEqual([FIGURE]);
    const marked = reviews.map((each) =>
      each.status === 'rejected' ? { ...each, ...mark } : each,
    );
    expect(kindsIn(marked as Review[])).toEqual([]);
  },
);
