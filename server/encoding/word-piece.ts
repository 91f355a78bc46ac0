import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Tokenizer as Library } from '@huggingface/tokenizers';
import * as z from 'zod';
import { InputError } from '../system/errors';
import { readJson } from '../system/json-file';
import type { Range } from './tokenizer';

/** A word, a punctuation mark or a Chinese character, with its pieces. */
export interface Word extends Range {
  ids: readonly number[];
}

/** BERT counts every ASCII symbol as punctuation. */
const ALONE = String.raw`\p{P}!-/:-@\[-\x60{-~\p{Unified_Ideograph}`;
const WORD = new RegExp(String.raw`[${ALONE}]|[^${ALONE}\p{Z}\t\n\r]+`, 'gu');
const MOST_CACHED_WORDS = 200_000;
const REMEDY = "Use the model's own WordPiece tokenizer, as tokenizer.json or vocab.txt.";

const TokenizerFile = z.object({
  normalizer: z.object({ lowercase: z.boolean(), strip_accents: z.boolean().nullish() }),
  model: z.object({ vocab: z.record(z.string(), z.int()) }),
});
const SettingsFile = z.object({
  do_lower_case: z.boolean().optional(),
  strip_accents: z.boolean().nullish(),
});

/** BERT's tokenizer, with the ids of Python transformers. A literal `[MASK]` stays text. */
export class WordPiece {
  readonly startId: number;
  readonly separatorId: number;
  readonly maskId: number;
  readonly size: number;

  private readonly library: Library;
  private readonly cache = new Map<string, readonly number[]>();

  static async load(folder: string): Promise<WordPiece> {
    const [path, settingsPath] = [
      join(folder, 'tokenizer.json'),
      join(folder, 'tokenizer_config.json'),
    ];
    const file = existsSync(path) ? await readJson(path, TokenizerFile, REMEDY) : undefined;
    const settings = existsSync(settingsPath)
      ? await readJson(settingsPath, SettingsFile, REMEDY)
      : {};
    const vocab = file?.model.vocab ?? (await readPieces(join(folder, 'vocab.txt')));
    const missing = ['[CLS]', '[SEP]', '[MASK]', '[UNK]'].find((piece) => !(piece in vocab));
    if (missing) throw new InputError(`The tokenizer in ${folder} has no ${missing}. ${REMEDY}`);
    return new WordPiece(vocab, {
      lowercase: settings.do_lower_case ?? file?.normalizer.lowercase ?? true,
      strip_accents: settings.strip_accents ?? file?.normalizer.strip_accents ?? null,
    });
  }

  private constructor(vocab: Record<string, number>, casing: object) {
    this.startId = vocab['[CLS]']!;
    this.separatorId = vocab['[SEP]']!;
    this.maskId = vocab['[MASK]']!;
    this.size = Object.values(vocab).reduce((size, id) => Math.max(size, id + 1), 0);
    this.library = new Library(
      {
        added_tokens: [],
        normalizer: {
          type: 'BertNormalizer',
          clean_text: true,
          handle_chinese_chars: true,
          ...casing,
        },
        pre_tokenizer: { type: 'BertPreTokenizer' },
        model: { type: 'WordPiece', vocab, unk_token: '[UNK]', continuing_subword_prefix: '##' },
        post_processor: null,
        decoder: { type: 'WordPiece', prefix: '##', cleanup: true },
      },
      {},
    );
  }

  /** A text's words with their places. One that leaves no piece, such as a soft hyphen, is left out. */
  words(text: string): Word[] {
    return [...text.matchAll(WORD)]
      .map(({ 0: word, index }) => ({
        start: index,
        end: index + word.length,
        ids: this.idsOf(word),
      }))
      .filter(({ ids }) => ids.length > 0);
  }

  encode(text: string): number[] {
    return this.words(text).flatMap(({ ids }) => ids);
  }

  decode(ids: readonly number[]): string {
    const visible = ids.filter((id) => id < this.size);
    const text = visible.length === 0 ? '' : this.library.decode(visible);
    return text.replace(/(?<=\p{Unified_Ideograph}) (?=\p{Unified_Ideograph})/gu, '');
  }

  private idsOf(word: string): readonly number[] {
    if (this.cache.size >= MOST_CACHED_WORDS) this.cache.clear();
    const ids = this.cache.get(word) ?? this.library.encode(word).ids;
    this.cache.set(word, ids);
    return ids;
  }
}

async function readPieces(path: string): Promise<Record<string, number>> {
  const pieces = (await readFile(path, 'utf8')).replace(/\r?\n$/, '').split(/\r?\n/);
  return Object.fromEntries(pieces.map((piece, id) => [piece, id]));
}
