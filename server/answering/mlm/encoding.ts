import type { Pair } from '../../backends/backend';
import type { Word, WordPiece } from '../../encoding/word-piece';
import type { Query } from '../../records/question';

/** l_max: the masks, and so the most tokens in an answer. */
export const MASKS = 32;
/** Attention's cost grows with the square of this, and few passages need more. */
const WINDOW_TOKENS = 384;
/** Any answer that the masks can hold lies whole in some window, with context to spare. */
const OVERLAP_TOKENS = 96;

/** One pass: `[CLS] masks [SEP] question [SEP] words [SEP]`. */
export interface Window {
  inputIds: number[];
  words: Word[];
}

/** How a masked language model sees a row. */
export class MlmEncoding {
  private readonly longest: number;

  constructor(
    readonly tokenizer: WordPiece,
    positions: number,
  ) {
    this.longest = Math.min(WINDOW_TOKENS, positions);
  }

  refusal({ passage, question }: Query): string | undefined {
    if (this.tokenizer.words(passage).length === 0) {
      return 'The row has no passage, which the masked-LM reader needs. Use the seq2seq reader.';
    }
    if (this.roomBeside(this.lead(question)) < 2 * MASKS) {
      return 'The question leaves the masked-LM reader no room for the passage. Shorten it.';
    }
    return undefined;
  }

  /** Overlapping windows that cover the passage. */
  windows({ passage, question }: Query): Window[] {
    const lead = this.lead(question);
    const room = this.roomBeside(lead);
    const overlap = Math.min(OVERLAP_TOKENS, Math.floor(room / 2));
    const all = this.tokenizer.words(passage);
    const windows: Window[] = [];
    for (let first = 0; first < all.length;) {
      const words = all.slice(
        first,
        first + Math.max(1, countWithin(all.slice(first, first + room), room)),
      );
      const ids = words.flatMap((word) => word.ids).slice(0, room);
      windows.push({ inputIds: [...lead, ...ids, this.tokenizer.separatorId], words });
      if (first + words.length === all.length) break;
      first += Math.max(1, words.length - countWithin(words.toReversed(), overlap));
    }
    return windows;
  }

  /** The target is the answer and then `[SEP]`. A window without the answer has `[SEP]` alone. */
  lesson(row: Query, answer: string): Pair[] | string {
    const { tokenizer } = this;
    const span = spanOf(row, answer, tokenizer);
    const answerIds = span ? span.flatMap(({ ids }) => ids) : tokenizer.encode(answer);
    if (answerIds.length > MASKS) {
      return (
        `The answer takes ${answerIds.length} tokens, and the masked-LM reader spells ${MASKS}. ` +
        'Shorten it, or use the seq2seq reader.'
      );
    }
    const pair = ({ inputIds }: Window, ids: number[]): Pair => ({
      inputIds,
      targetIds: [...ids, tokenizer.separatorId].slice(0, MASKS),
    });
    const windows = this.windows(row);
    if (span) {
      const holds = ({ words }: Window): boolean =>
        words[0]!.start <= span[0]!.start && span.at(-1)!.end <= words.at(-1)!.end;
      return windows.map((window) => pair(window, holds(window) ? answerIds : []));
    }
    // Nothing says which window has the evidence, so the likeliest one stands for them all.
    const wanted = new Set([...tokenizer.encode(row.question), ...answerIds]);
    const hits = windows.map(
      ({ words }) => new Set(words.flatMap(({ ids }) => ids).filter((id) => wanted.has(id))).size,
    );
    return [pair(windows[hits.indexOf(Math.max(...hits))]!, answerIds)];
  }

  private lead(question: string): number[] {
    const { startId, maskId, separatorId } = this.tokenizer;
    const masks = new Array<number>(MASKS).fill(maskId);
    return [startId, ...masks, separatorId, ...this.tokenizer.encode(question), separatorId];
  }

  private roomBeside(lead: number[]): number {
    return this.longest - lead.length - 1;
  }
}

/** The words that an extractive answer touches. */
function spanOf(row: Query, answer: string, tokenizer: WordPiece): Word[] | undefined {
  const from = row.format === 'extractive' ? (row.answerStart ?? row.passage.indexOf(answer)) : -1;
  if (from < 0) return undefined;
  const words = tokenizer.words(row.passage);
  const span = words.filter(({ start, end }) => end > from && start < from + answer.length);
  return span.length > 0 ? span : undefined;
}

/** How many of the first words fit in `tokens`. */
function countWithin(words: readonly Word[], tokens: number): number {
  const tooMany = words.findIndex(({ ids }) => (tokens -= ids.length) < 0);
  return tooMany < 0 ? words.length : tooMany;
}
