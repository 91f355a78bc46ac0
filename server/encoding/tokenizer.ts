import { Tokenizer as Library } from '@huggingface/tokenizers';
import { readVocabulary, type Vocabulary } from './vocabulary';

/** A stretch of a text, in UTF-16 units. */
export interface Range {
  start: number;
  end: number;
}

export interface Token extends Range {
  id: number;
}

/**
 * T5 deletes a vertical tab, where JavaScript sees a space. The library overflows the stack on a
 * very long word, hence the bound.
 */
const WORD = /[\S\v]{1,20000}/gu;
const CHARACTER = /\P{M}\p{M}*|\p{M}+/gu;
const LETTER = /\p{L}\p{M}*/gu;
/** SentencePiece's sign for the start of a word. */
const WORD_START = '▁';
const MOST_CACHED_WORDS = 200_000;

/**
 * T5's tokenizer, with the ids of Python transformers. No token crosses a space, so texts joined by
 * a space encode to their ids joined, and each distinct word is worked out once. The library
 * normalises by NFKC and not by SentencePiece's table, so a rare character such as U+0085 differs.
 */
export class Tokenizer {
  readonly endId: number;
  readonly unknownId: number;
  /** Padding, end, unknown and the extra ids: nothing that a question should hold. */
  readonly specialIds: number[];
  /** The number of tokens. A model's embedding may have more rows. */
  readonly size: number;

  private readonly library: Library;
  private readonly special: ReadonlySet<number>;
  private readonly words = new Map<string, readonly number[]>();

  static async load(folder: string): Promise<Tokenizer> {
    return new Tokenizer(await readVocabulary(folder));
  }

  private constructor({ definition, endId, tidySpaces }: Vocabulary) {
    const { added_tokens: added, model } = definition;
    this.endId = endId;
    this.unknownId = model.unk_id;
    this.specialIds = added.filter(({ special }) => special).map(({ id }) => id);
    this.special = new Set(this.specialIds);
    this.size = added.reduce((size, { id }) => Math.max(size, id + 1), model.vocab.length);

    // No word holds a space, so a special token respelled with one can never be read from text.
    const vocab = model.vocab.map(([piece, score], id) => [
      this.special.has(id) ? `${piece} ` : piece,
      score,
    ]);
    // Like transformers, split at spaces whatever the file says: FLAN-T5's own file does not.
    const metaspace = { type: 'Metaspace', replacement: WORD_START, prepend_scheme: 'always' };
    this.library = new Library(
      {
        normalizer: definition.normalizer ?? null,
        added_tokens: added.filter(({ special }) => !special),
        model: { ...model, type: 'Unigram', vocab },
        pre_tokenizer: {
          type: 'Sequence',
          pretokenizers: [{ type: 'WhitespaceSplit' }, metaspace],
        },
        post_processor: null,
        decoder: metaspace,
      },
      { clean_up_tokenization_spaces: tidySpaces },
    );
  }

  /** The ids of a text, with no end token. A literal `</s>` or `<extra_id_0>` stays text. */
  encode(text: string): number[] {
    const ids: number[] = [];
    for (const word of text.match(WORD) ?? []) {
      for (const id of this.encodeWord(word)) ids.push(id);
    }
    return ids;
  }

  /** The text of some ids, without special tokens or the embedding's spare rows. */
  decode(ids: readonly number[]): string {
    const visible = ids.filter((id) => id < this.size && !this.special.has(id));
    return visible.length === 0 ? '' : this.library.decode(visible);
  }

  /** The distinct characters of a text that the model cannot see, in order of appearance. */
  unknown(text: string): string[] {
    const isUnknown = (part: string): boolean => this.encodeWord(part).includes(this.unknownId);
    const words = (text.match(WORD) ?? []).filter(isUnknown);
    return [...new Set(words.flatMap((word) => word.match(CHARACTER) ?? []))].filter(isUnknown);
  }

  /** Whether the model can see at least half of a text's letters. */
  seesMostOf(text: string): boolean {
    const unseen = new Set(this.unknown(text));
    if (unseen.size === 0) return true;
    const letters = text.match(LETTER) ?? [];
    return 2 * letters.filter((letter) => unseen.has(letter)).length <= letters.length;
  }

  /** The tokens of `encode(text)`, each with its place. A bare word start has an empty range. */
  tokens(text: string): Token[] {
    return [...text.matchAll(WORD)].flatMap(({ 0: word, index }) => this.placeTokens(word, index));
  }

  private encodeWord(word: string): readonly number[] {
    let ids = this.words.get(word);
    if (!ids) {
      if (this.words.size >= MOST_CACHED_WORDS) this.words.clear();
      ids = this.library.encode(word).ids;
      this.words.set(word, ids);
    }
    return ids;
  }

  private placeTokens(word: string, offset: number): Token[] {
    // Pieces spell the normalised word ("ﬁ" is "fi"), so note where each of its units came from.
    const origins: Range[] = [];
    for (const { 0: character, index } of word.matchAll(CHARACTER)) {
      const origin = { start: offset + index, end: offset + index + character.length };
      const normalised = this.library.normalizer?.normalize(character) ?? character;
      for (let unit = normalised.replace(/\s/g, '').length; unit > 0; unit--) origins.push(origin);
    }
    const { ids, tokens: pieces } = this.library.encode(word);
    const wordEnd = offset + word.length;
    let spelled = 0;
    return pieces.map((piece, index) => {
      const length = piece.replaceAll(WORD_START, '').length;
      const start = origins[spelled]?.start ?? wordEnd;
      spelled += length;
      const end = length === 0 ? start : (origins[spelled - 1]?.end ?? wordEnd);
      return { id: ids[index]!, start, end };
    });
  }
}
