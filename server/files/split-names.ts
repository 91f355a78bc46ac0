// What the name of a file, a folder, a sheet or a cell says of its split.
import type { Split } from '../records/example';

const WORDS: Record<Split, RegExp> = {
  train: /^train(ing)?(set|data)?$/,
  dev: /^(dev|val|valid|validation|eval|evaluation)(set|data)?$/,
  test: /^(test|testing|devtest|heldout|holdout)(set|data)?$/,
};

/** Words that go with a split's name, and add no meaning: "test_set", "dev-v1.1", "train-00000-of-00002". */
const FILLER = /^(set|data|split|part|v|of)$/;

/** The split of a name that says nothing else. */
export function splitNamed(name: string): Split | undefined {
  const [word = '', ...others] = wordsOf(name).filter((each) => !FILLER.test(each));
  return others.length === 0 ? splitOfWord(word) : undefined;
}

/** The split that one word of a longer name stands for. */
export function splitInWords(name: string): Split | undefined {
  const splits = new Set(wordsOf(name).flatMap((word) => splitOfWord(word) ?? []));
  if (splits.has('train')) return splits.size === 1 ? 'train' : undefined;
  return splits.has('test') ? 'test' : [...splits][0];
}

/**
 * The splits that a folder's files and folders name. A word in a longer name counts only beside a
 * train file, or one that differs in that word alone: "chapter-2-unit-test" is a chapter, and
 * "squadTest" beside "train" or "squadDev" is a split.
 */
export function splitsAmong(names: string[], { words }: { words: boolean }): Map<string, Split> {
  const worded = words ? names.filter(splitInWords) : [];
  const restOf = (name: string): string =>
    wordsOf(name)
      .filter((word) => !splitOfWord(word))
      .join(' ');
  const kinds = new Set(worded.map((name) => `${restOf(name)}/${splitInWords(name)!}`));
  const hasTwins = kinds.size > new Set(worded.map(restOf)).size;
  // "strength-training" is a topic.
  const isTrain = (name: string): boolean =>
    (wholeSplitOf(name) ?? (wordsOf(name).includes('train') && 'train')) === 'train';
  const counts = hasTwins || worded.some(isTrain);
  return new Map(
    names.flatMap((name) => {
      const split = wholeSplitOf(name) ?? (counts ? splitInWords(name) : undefined);
      return split ? [[name, split]] : [];
    }),
  );
}

/** MCTest's "mc160.test.tsv" has its split as an extension. */
function wholeSplitOf(name: string): Split | undefined {
  const stem = name.replace(/\.[a-z]\w*(\.gz)?$/i, '');
  return splitNamed(stem) ?? splitOfWord(/\.(\w+)$/.exec(stem)?.[1] ?? '');
}

function wordsOf(name: string): string[] {
  const parted = name
    .normalize('NFKC')
    .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu}{2})(?=[Tt]est|[Dd]ev|[Vv]al|[Tt]rain)/gu, ' ');
  return (
    parted
      .toLowerCase()
      .replace(/\b(h[eo]ld)\P{L}(out)\b/gu, '$1$2')
      .match(/\p{L}+/gu) ?? []
  );
}

function splitOfWord(word: string): Split | undefined {
  return (Object.keys(WORDS) as Split[]).find((split) => WORDS[split].test(word));
}
