import type { Pair } from '../../backends/backend';
import { orderedOptions } from '../../datasets/writers/option-order';
import type { Tokenizer } from '../../encoding/tokenizer';
import { windowAround } from '../../encoding/window';
import type { Query } from '../../records/question';

const MAX_INPUT_TOKENS = 512;
export const MAX_ANSWER_TOKENS = 64;

/**
 * The paper's unified QA encoding: `Question: … Passage: … Distractor: …`. It has no instruction,
 * as one made no clear difference on 50 rows of each of three formats.
 */
export class QaEncoding {
  constructor(readonly tokenizer: Tokenizer) {}

  refusal(row: Query): string | undefined {
    if (row.passage.trim() === '' && row.format !== 'multichoice') {
      return 'The row has no passage to answer from. Add one.';
    }
    if (!this.tokenizer.seesMostOf(`${row.question} ${row.passage}`)) {
      return (
        "The seq2seq reader cannot see most of the row's letters. Train a masked-LM reader from a " +
        'BERT of this language, such as google-bert/bert-base-chinese.'
      );
    }
    if (this.roomIn(row) <= 0) {
      return `The question and options fill the reader's ${MAX_INPUT_TOKENS} tokens. Shorten them.`;
    }
    return undefined;
  }

  cuts(row: Query): boolean {
    return this.tokenizer.encode(row.passage).length > this.roomIn(row);
  }

  /** A long passage is cut around the question's words. Cutting around the answer would tell it. */
  input(row: Query): string {
    if (!this.cuts(row)) return this.layOut(row, row.passage);
    const asked = {
      ...row,
      format: 'abstractive',
      answer: row.question,
      answerStart: undefined,
    } as const;
    const { start, end } = windowAround(asked, this.tokenizer, this.roomIn(row));
    return this.layOut(row, row.passage.slice(start, end));
  }

  inputIds(row: Query): number[] {
    return this.idsOf(this.input(row));
  }

  lesson(row: Query, answer: string): Pair[] | string {
    const targetIds = this.idsOf(answer);
    if (targetIds.length > MAX_ANSWER_TOKENS) {
      return `The answer takes ${targetIds.length} tokens, and the reader writes ${MAX_ANSWER_TOKENS}. Shorten it.`;
    }
    return [{ inputIds: this.inputIds(row), targetIds }];
  }

  private layOut(row: Query, passage: string): string {
    // The key goes under the same label as the rest, and their order says nothing of which it is.
    const options = row.format === 'multichoice' ? optionsOf(row) : [];
    return [
      `Question: ${row.question}`,
      passage && `Passage: ${passage}`,
      ...options.map((option) => `Distractor: ${option}`),
    ]
      .filter(Boolean)
      .join(' ');
  }

  private roomIn(row: Query): number {
    return MAX_INPUT_TOKENS - this.idsOf(`${this.layOut(row, '')} Passage:`).length;
  }

  private idsOf(text: string): number[] {
    return [...this.tokenizer.encode(text), this.tokenizer.endId];
  }
}

/** All of a row's options, shuffled by its id. */
export function optionsOf(row: Query): string[] {
  return orderedOptions(row, 0);
}
