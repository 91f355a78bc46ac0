import type { PlacedExample } from '../../datasets/read';
import type { Range, Tokenizer } from '../../encoding/tokenizer';
import { encodeExample, type PartKind, TooLongError } from '../../encoding/unified';
import type { Encoding } from '../../records/encoding';
import type { Format, Split } from '../../records/example';

export interface Encoder {
  tokenizer: Tokenizer;
  encoding: Encoding;
}

/** A stretch of text that is one token, or lies between two. */
export interface Piece {
  text: string;
  token?: 'known' | 'unknown';
}

/** One row as the model sees it, cut into pieces for showing. */
export interface InspectedRow {
  id: string;
  format: Format;
  split?: Split;
  file: string;
  line?: number;
  /** Why the row cannot be encoded. What follows is then empty. */
  failure?: string;
  input: { kind: PartKind; pieces: Piece[] }[];
  target: Piece[];
  /** With the end token. */
  tokens: { input: number; target: number };
  /** The passage's text on either side of the window. */
  cut: { before: string; after: string };
  targetTruncated: boolean;
  unknown: string[];
}

export function inspectRow(
  { example, file, line }: PlacedExample,
  { tokenizer, encoding }: Encoder,
): InspectedRow {
  const place = { id: example.id, format: example.format, split: example.split, file, line };
  try {
    const { input, target, parts, inputIds, targetIds, cut, targetTruncated, unknown } =
      encodeExample(example, tokenizer, encoding);
    const textOf = ({ start, end }: Range): string => input.slice(start, end);
    return {
      ...place,
      input: parts.map((part) => ({ kind: part.kind, pieces: piecesOf(textOf(part), tokenizer) })),
      target: piecesOf(target, tokenizer),
      tokens: { input: inputIds.length, target: targetIds.length },
      cut,
      targetTruncated,
      unknown,
    };
  } catch (error) {
    if (!(error instanceof TooLongError)) throw error;
    return {
      ...place,
      failure: error.message,
      input: [],
      target: [],
      tokens: { input: 0, target: 0 },
      cut: { before: '', after: '' },
      targetTruncated: false,
      unknown: [],
    };
  }
}

/** The pieces spell the text exactly. Tokens that share a character ("ﬁ") share a piece. */
function piecesOf(text: string, tokenizer: Tokenizer): Piece[] {
  const pieces: Piece[] = [];
  let spelled = 0;
  for (const { id, start, end } of tokenizer.tokens(text)) {
    if (start > spelled) pieces.push({ text: text.slice(spelled, start) });
    spelled = Math.max(spelled, start);
    if (end <= spelled) continue;
    const token = id === tokenizer.unknownId ? 'unknown' : 'known';
    pieces.push({ text: text.slice(spelled, end), token });
    spelled = end;
  }
  if (spelled < text.length) pieces.push({ text: text.slice(spelled) });
  return pieces;
}
