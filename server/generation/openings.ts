import type { Encoder } from '../encoding/rows';
import type { Format } from '../records/example';

/** The tokens that a question of this format may begin with, where the encoding names its words. */
export function openingsOf(format: Format, { encoding, tokenizer }: Encoder): number[] | undefined {
  const tokens = (encoding.instructions[format].openings ?? [])
    .map((word) => tokenizer.encode(word))
    // The first piece of a longer word would let other words in.
    .flatMap((ids) => (ids.length === 1 ? ids : []));
  return tokens.length > 0 ? tokens : undefined;
}
