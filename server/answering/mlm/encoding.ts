import type { Pair } from '../../backends/backend';
import type { Word, WordPiece } from '../../encoding/word-piece';
import { STOP_WORDS } from '../../language/stop-words';
import type { Query } from '../../records/question';
import { type Excerpt, excerptsOf } from './excerpts';

/** l_max: the masks, and so the most tokens in an answer. */
export const MASKS = 32;
/** Attention's cost grows with the square of this, and few passages need more. */
const WINDOW_TOKENS = 384;
/** About three sentences. The first such excerpt holds 92% of SQuAD's answers, in half the tokens. */
const EXTRACTIVE_TOKENS = 96;

/** One pass: `[CLS] masks [SEP] question [SEP] excerpt [SEP]`. */
export interface Window {
  inputIds: number[];
  excerpt: Excerpt;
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

  /** Windows that cover the passage, the likeliest to hold the answer first. */
  windows({ passage, question, format }: Query): Window[] {
    const { tokenizer } = this;
    const lead = this.lead(question);
    const most = this.roomBeside(lead);
    const usual = format === 'extractive' ? Math.min(EXTRACTIVE_TOKENS, most) : most;
    const asked = tokenizer
      .words(question)
      .filter(({ start, end }) => !STOP_WORDS.has(question.slice(start, end).toLowerCase()));
    return excerptsOf(passage, tokenizer.words(passage), asked, { usual, most }).map((excerpt) => {
      const ids = excerpt.flat().flatMap((word) => word.ids);
      return { inputIds: [...lead, ...ids.slice(0, most), tokenizer.separatorId], excerpt };
    });
  }

  /**
   * The target is the answer and then `[SEP]`. Each window that is read before the answer's has
   * `[SEP]` alone.
   */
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
    const holds = (run: Word[]): boolean =>
      span !== undefined && run[0]!.start <= span[0]!.start && span.at(-1)!.end <= run.at(-1)!.end;
    const found = windows.findIndex(({ excerpt }) => excerpt.some(holds));
    if (found >= 0) {
      const before = windows.slice(0, found).map((window) => pair(window, []));
      return [...before, pair(windows[found]!, answerIds)];
    }
    // Nothing says which window has the evidence, so the likeliest one stands for them all.
    const wanted = new Set([...tokenizer.encode(row.question), ...answerIds]);
    const hits = windows.map(({ excerpt }) => {
      const ids = excerpt.flat().flatMap((word) => word.ids);
      return new Set(ids.filter((id) => wanted.has(id))).size;
    });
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
