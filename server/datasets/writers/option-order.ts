import { createHash } from 'node:crypto';
import type { Example } from '../../records/example';
import { Random } from '../../system/random';
import { letterOf, refersToOthers } from '../rows/options';

/**
 * A row's options as a student should see them. The seed and the row's id fix the order, so adding
 * a question to a quiz leaves the others as they were.
 */
export function orderedOptions(
  { id, answer, distractors, answerPlace }: Example,
  seed: number,
): string[] {
  const right = answer === undefined ? [] : [answer];
  const wrong = distractors.filter((text) => text !== answer);
  const options = [...wrong, ...right];
  if (!options.some(refersToOthers)) {
    const hash = createHash('sha256').update(`${seed} ${id}`).digest();
    return new Random(hash.readInt32LE()).shuffled(options);
  }
  if (answerPlace !== undefined) return wrong.toSpliced(answerPlace, 0, ...right);
  return [...options.filter((text) => !refersToOthers(text)), ...options.filter(refersToOthers)];
}

/** "A. elm", "B. ash" and so on, by their texts. A row that offers no choice has none. */
export function letteredOptions(example: Example, seed: number): [text: string, line: string][] {
  const options = example.format === 'multichoice' ? orderedOptions(example, seed) : [];
  return options.length > 1 ? options.map((text, at) => [text, `${letterOf(at)}. ${text}`]) : [];
}
