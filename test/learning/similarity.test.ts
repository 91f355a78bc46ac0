import fc from 'fast-check';
import { expect, it } from 'vitest';
import { similarity } from '../../server/learning/strider/similarity';
import type { Example } from '../../server/records/example';
import reference from '../references/similarity.json';

const ALL_WORDS = { dropStopWords: false };

function examples(rows: string[][]): Example[] {
  return rows.map(([passage = '', answer, question], index) => {
    return { id: `${index}`, format: 'abstractive', passage, answer, question, distractors: [] };
  });
}

it.each(reference.pairs)('equals scikit-learn on $task and $kept', (pair) => {
  const tasks: Record<string, string[][]> = reference.tasks;
  const [task, kept] = [examples(tasks[pair.task]!), examples(tasks[pair.kept]!)];
  expect(similarity(task, kept, ALL_WORDS)).toBeCloseTo(pair.withStopWords, 12);
  expect(similarity(task, kept, { dropStopWords: true })).toBeCloseTo(pair.withoutStopWords, 12);
});

it('is 0 with nothing kept, or nothing but stop words', () => {
  const task = examples([['What was it?']]);
  expect(similarity(task, [], ALL_WORDS)).toBe(0);
  expect(similarity(task, task, { dropStopWords: true })).toBe(0);
});

it('is symmetric, within 0 and 1, and 1 for a task and itself', () => {
  const task = fc.array(fc.tuple(fc.lorem(), fc.lorem()), { minLength: 1 }).map((rows) => {
    return examples([...rows, ['harbour']]);
  });
  const property = fc.property(task, task, (a, b) => {
    const value = similarity(a, b, ALL_WORDS);
    expect(value).toBeGreaterThan(0);
    expect(value).toBeLessThanOrEqual(1);
    expect(similarity(b, a, ALL_WORDS)).toBeCloseTo(value, 12);
    expect(similarity(a, a, ALL_WORDS)).toBe(1);
  });
  fc.assert(property, { seed: 7 });
});
