import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const WORDS = `Answer Passage Distractor Question Style cloze Write question answer with this the a an
  of in on at to and is was are were did does do it for by from that yes no What Who When Where Why
  How Which Is The what who when where why how which many name year city river bridge harbour`;
/** The real T5 cannot see these either. */
const UNSEEN = '<\\^{}~`';

/** Writes a T5-style tokenizer.json of under 256 ids: pad 0, end 1, unknown 2, two extra ids. */
export function writeTinyTokenizer(folder: string): void {
  const characters = Array.from({ length: 94 }, (_, index) => String.fromCharCode(33 + index));
  const vocab: [string, number][] = [
    ...scored(['<pad>', '</s>', '<unk>'], 0),
    ...scored(['▁'], -2),
    ...scored(
      characters.filter((character) => !UNSEEN.includes(character)),
      -6,
    ),
    ...scored(
      WORDS.split(/\s+/).map((word) => `▁${word}`),
      -4,
    ),
    ...scored(['ing', 'ed', 'er', 'th', 'on', 'an', 'es', 're'], -7),
    ...scored(['<extra_id_1>', '<extra_id_0>'], 0),
  ];
  const flags = { single_word: false, lstrip: false, rstrip: false, normalized: false };
  const metaspace = { type: 'Metaspace', replacement: '▁', prepend_scheme: 'always', split: true };
  const definition = {
    version: '1.0',
    added_tokens: vocab.flatMap(([content, score], id) =>
      score === 0 ? [{ id, content, special: true, ...flags }] : [],
    ),
    normalizer: { type: 'NFKC' },
    pre_tokenizer: { type: 'Sequence', pretokenizers: [{ type: 'WhitespaceSplit' }, metaspace] },
    post_processor: null,
    decoder: metaspace,
    model: { type: 'Unigram', unk_id: 2, vocab },
  };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'tokenizer.json'), JSON.stringify(definition));
}

function scored(pieces: string[], score: number): [string, number][] {
  return pieces.map((piece) => [piece, score]);
}
