// Candidates that are already judged and read, so that the choice alone is under test.
import { expect, test } from 'vitest';
import { Chooser } from '../../server/generation/choice';
import type { Candidate, Tools } from '../../server/generation/pool';
import type { Known } from '../../server/records/question';

const ANY = { worth: 0, isBalanced: true };

function candidate(
  text: string,
  question: string,
  answer: string,
  worth: number,
  passed = true,
): Candidate {
  const kind = /^(yes|no)$/.test(answer) ? 'yes-or-no' : 'short-answer';
  const lead = { passage: { text }, start: 0, end: text.length };
  const check = { passed, reader: 'seq2seq' as const, predicted: answer, agrees: passed };
  return {
    draft: { kind, lead, passage: text, question, answer, score: 0 },
    worth,
    isRead: true,
    check,
  };
}

const chooser = (...known: Known[]) => new Chooser(known, () => '', {} as Tools);
const built = candidate('mill', 'Who built the mill?', 'Ann', 0.9);
const wheel = candidate('mill', 'What is the wheel made of?', 'elm', 0.8);
const ferry = candidate('ferry', 'When does the ferry sail?', 'Tuesday', 0.75);
const failed = candidate('school', 'Who planted the oaks?', 'Tom', 1, false);

test('the best question that passes comes first, and none that is under the bar', async () => {
  const all = [ferry, failed, wheel, built];
  expect(await chooser().best(all, 'extractive', ANY)).toBe(built);
  expect(await chooser().best(all, 'extractive', { ...ANY, worth: 0.95 })).toBeUndefined();
  const once = chooser();
  expect(await once.bestFailed(all, 'extractive')).toBe(failed);
  expect(await once.bestFailed(all, 'extractive')).toBeUndefined();
});

test('a fact is asked once, and a passage with no question goes before a slightly better one', async () => {
  const asked = chooser({
    format: 'extractive',
    passage: 'mill',
    question: 'Which person built the mill?',
    answer: 'Ann',
  });
  expect(await asked.best([built, wheel, ferry], 'extractive', ANY)).toBe(ferry);
  expect(await asked.best([built, wheel], 'extractive', ANY)).toBe(wheel);
});

test('after a yes, a no goes first, until there is nothing else', async () => {
  const asked = chooser({
    format: 'boolean',
    passage: 'oaks',
    question: 'Are they old?',
    answer: 'yes',
  });
  const yes = candidate('mill', 'Does the mill grind barley?', 'yes', 0.9);
  const no = candidate('ferry', 'Does the ferry sail daily?', 'no', 0.6);
  expect(await asked.best([yes, no], 'boolean', ANY)).toBe(no);
  expect(await asked.best([yes], 'boolean', ANY)).toBeUndefined();
  expect(await asked.best([yes], 'boolean', { ...ANY, isBalanced: false })).toBe(yes);
});

test('a multi-choice question needs three options, and each weak one counts against it', async () => {
  const withChances = (open: Candidate, ...chances: number[]): Candidate => ({
    ...open,
    options: chances.map((chance, at) => ({ text: `${at}`, chance })),
  });
  const all = [
    withChances(built, 1, 1),
    withChances(wheel, 1, 1, 0.4),
    withChances(ferry, 0.9, 0.9, 0.9),
  ];
  expect(await chooser().best(all, 'multichoice', ANY)).toBe(all[2]);
  expect(await chooser().best(all.slice(0, 1), 'multichoice', ANY)).toBeUndefined();
});

test('a figure goes first as a multi-choice answer, until the quiz has many', async () => {
  const withChance = (open: Candidate, chance: number): Candidate => ({
    ...open,
    options: ['a', 'b', 'c'].map((text) => ({ text, chance })),
  });
  const year = withChance(candidate('school', 'When did the school open?', '1874', 0.8), 0.9);
  const all = [withChance(wheel, 0.7), year];
  const years = Array.from({ length: 6 }, (_, at): Known => {
    return { format: 'multichoice', passage: `${at}`, question: `Pier ${at}?`, answer: `190${at}` };
  });
  expect(await chooser().best(all, 'multichoice', ANY)).toBe(year);
  expect(await chooser(...years).best(all, 'multichoice', ANY)).toBe(all[0]);
});
