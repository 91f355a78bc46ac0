import { createHash } from 'node:crypto';
import type { Example, Split } from './example';

type Keyed = Pick<Example, 'passage' | 'question'>;

/**
 * The same for every copy of a passage, whatever its case, spacing and punctuation. Projects hold
 * rows out by this key, so changing it would let old test passages into training.
 */
export function passageKey({ passage, question }: Keyed): string {
  const text = passage.trim() === '' ? (question ?? '') : passage;
  const normalised = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '');
  return createHash('sha256').update(normalised).digest('hex').slice(0, 16);
}

/** The split of a row whose dataset names none: 80% train, 10% dev, 10% test, by passage. */
export function carvedSplit(example: Keyed): Split {
  const tenth = parseInt(passageKey(example).slice(0, 8), 16) % 10;
  return tenth < 8 ? 'train' : tenth === 8 ? 'dev' : 'test';
}

const SPLIT_NAMES = new Map<string, Split>([
  ['train', 'train'],
  ['training', 'train'],
  ['dev', 'dev'],
  ['val', 'dev'],
  ['valid', 'dev'],
  ['validation', 'dev'],
  ['test', 'test'],
]);

export function splitNamed(name: string): Split | undefined {
  return SPLIT_NAMES.get(name.toLowerCase());
}

/** The split that a file's place names: its nearest such folder, else one word of its own name. */
export function splitOfPlace(folders: string[], name: string): Split | undefined {
  const words = new Set(name.split(/\P{L}+/u).flatMap((word) => splitNamed(word) ?? []));
  const ofName = words.size === 1 ? [...words][0] : undefined;
  return folders.map(splitNamed).findLast(Boolean) ?? ofName;
}
