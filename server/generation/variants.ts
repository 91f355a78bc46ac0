import { STOP_WORDS } from '../language/stop-words';

/** The numbers that prose spells out, by value. */
export const NUMBER_WORDS = `zero one two three four five six seven eight nine ten eleven twelve
  thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty`.split(/\s+/);

/** The words that carry an answer's meaning, with no case, accents or plural endings. */
export function keyWords(text: string): Set<string> {
  const plain = text
    // The "I" of "World War I" is no stop word.
    .replace(/(?<=\p{Lu}\p{Ll}+ )I\b/gu, '1')
    .normalize('NFKD')
    .toLowerCase()
    .replace(/\p{M}|['’]s\b|(?<=\d),(?=\d{3})|(?<=\b\p{L})\.(?=\p{L}\b)/gu, '');
  const words: string[] = plain.match(/\d+(\.\d+)?|\p{L}+/gu) ?? [];
  const meaningful = words.filter((word) => !STOP_WORDS.has(word));
  return new Set((meaningful.length > 0 ? meaningful : words).map(stem));
}

export function isNumeric(text: string): boolean {
  return [...keyWords(text)].some((word) => /^\d/.test(word));
}

/** Whether two answers may name the same thing: one has all the key words of the other. */
export function areVariants(a: ReadonlySet<string>, b: ReadonlySet<string>): boolean {
  return shared(a, b) >= Math.max(1, Math.min(a.size, b.size));
}

/** Whether two answers have most of their key words in common. */
export function areNearDuplicates(a: ReadonlySet<string>, b: ReadonlySet<string>): boolean {
  return (2 * shared(a, b)) / (a.size + b.size) > 0.6;
}

/** A pattern for some words, however they are spaced. */
export function anywhere(text: string): string {
  const words = text.trim().split(/\s+/);
  return words.map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')).join('\\s+');
}

/** The same, but not as part of longer words. It needs the `u` flag. */
export function wholeWords(text: string): string {
  return `(?<![\\p{L}\\p{N}])${anywhere(text)}(?![\\p{L}\\p{N}])`;
}

/** Whether a text has some whole words, in any letter case. */
export function holds(text: string, words: string): boolean {
  return new RegExp(wholeWords(words), 'iu').test(text);
}

export function shared(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return [...a].filter((word) => b.has(word)).length;
}

function stem(word: string): string {
  if (NUMBER_WORDS.includes(word)) return String(NUMBER_WORDS.indexOf(word));
  return word.length > 3 ? word.replace(/(ies|y|es|e|(?<!s)s)$/, '') : word;
}
