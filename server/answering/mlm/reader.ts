import type { Predictor } from '../../backends/backend';
import { openMaskedLm } from '../../models/masked-lm';
import type { Query } from '../../records/question';
import type { AnswerDecoding, Reader, ReaderModel } from '../reader';
import { bestSpan, freeAnswer, type Masks, mayBeElsewhere, type Scored } from './decoding';
import { MASKS, MlmEncoding, type Window } from './encoding';

/** The rows of one run. Each brings back 4 MB of scores or more. */
const BATCH_ROWS = 8;
/** A target that has every mask predicted. */
const ALL_MASKS = new Array<number>(MASKS).fill(0);

/** BERT as a reader: one pass over a window, and the masks spell the answer. */
export async function openMlmModel(folder: string): Promise<ReaderModel> {
  const { network, weights, tokenizer } = await openMaskedLm(folder);
  const encoding = new MlmEncoding(tokenizer, network.config.positions);
  return {
    kind: 'mlm',
    folder,
    identity: folder,
    network,
    weights,
    refusal: (row) => encoding.refusal(row),
    cuts: () => false,
    lesson: (row, answer) => encoding.lesson(row, answer),
    open: async (backend, { decoding }) =>
      new MlmReader(encoding, await backend.predictor(network, weights), decoding),
  };
}

interface Reading extends Scored {
  text: string;
}

class MlmReader implements Reader {
  constructor(
    private readonly encoding: MlmEncoding,
    private readonly predictor: Predictor,
    private readonly decoding: AnswerDecoding | undefined,
  ) {}

  async answer(rows: readonly Query[], onProgress?: (done: number) => void): Promise<string[]> {
    const answers: string[] = [];
    while (answers.length < rows.length) {
      answers.push(...(await this.search(rows.slice(answers.length, answers.length + BATCH_ROWS))));
      onProgress?.(answers.length);
    }
    return answers;
  }

  close(): Promise<void> {
    return this.predictor.dispose();
  }

  /** Each row's best answer that is not empty, of its windows up to the first that seems to hold one. */
  private async search(rows: readonly Query[]): Promise<string[]> {
    const { separatorId } = this.encoding.tokenizer;
    const searches = rows.map((row) => ({
      row,
      unread: this.encoding.windows(row),
      best: { text: '', score: -Infinity },
    }));
    for (;;) {
      const open = searches.filter(({ unread }) => unread.length > 0);
      if (open.length === 0) return searches.map(({ best }) => best.text);
      const outputs = await this.predictor.predict(
        open.map(({ unread }) => ({ inputIds: unread[0]!.inputIds, targetIds: ALL_MASKS })),
      );
      for (const [at, search] of open.entries()) {
        const logProbabilities = outputs[at]!;
        const masks = {
          logProbabilities,
          vocabulary: logProbabilities.length / MASKS,
          separatorId,
        };
        const reading = this.read(search.row, search.unread.shift()!, masks);
        if (!reading?.text) continue;
        if (reading.score > search.best.score) search.best = reading;
        if (!mayBeElsewhere(masks)) search.unread = [];
      }
    }
  }

  private read(row: Query, { excerpt }: Window, masks: Masks): Reading | undefined {
    if ((this.decoding ?? (row.format === 'extractive' ? 'span' : 'free')) === 'free') {
      const { ids, score } = freeAnswer(masks);
      return { text: this.encoding.tokenizer.decode(ids), score };
    }
    const span = bestSpan(masks, excerpt);
    return span && { text: row.passage.slice(span.start, span.end), score: span.score };
  }
}
