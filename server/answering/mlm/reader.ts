import type { Predictor } from '../../backends/backend';
import { openMaskedLm } from '../../models/masked-lm';
import type { Query } from '../../records/question';
import type { AnswerDecoding, Reader, ReaderModel } from '../reader';
import { bestSpan, freeAnswer, type Masks, type Scored } from './decoding';
import { MASKS, MlmEncoding, type Window } from './encoding';

/** The windows of one run. Each brings back 4 MB of scores or more. */
const BATCH_WINDOWS = 8;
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

  /** Each row's best answer that is not empty, of all its windows'. */
  async answer(rows: readonly Query[], onProgress?: (done: number) => void): Promise<string[]> {
    const best = rows.map((): Reading => ({ text: '', score: -Infinity }));
    const passes = rows.flatMap((row, index) =>
      this.encoding.windows(row).map((window) => ({ index, window })),
    );
    for (let start = 0; start < passes.length; start += BATCH_WINDOWS) {
      const batch = passes.slice(start, start + BATCH_WINDOWS);
      const outputs = await this.predictor.predict(
        batch.map(({ window }) => ({ inputIds: window.inputIds, targetIds: ALL_MASKS })),
      );
      for (const [at, { index, window }] of batch.entries()) {
        const reading = this.read(rows[index]!, window, outputs[at]!);
        if (reading?.text && reading.score > best[index]!.score) best[index] = reading;
      }
      onProgress?.(passes[start + BATCH_WINDOWS]?.index ?? rows.length);
    }
    return best.map(({ text }) => text);
  }

  close(): Promise<void> {
    return this.predictor.dispose();
  }

  private read(row: Query, { words }: Window, logProbabilities: Float32Array): Reading | undefined {
    const { tokenizer } = this.encoding;
    const vocabulary = logProbabilities.length / MASKS;
    const masks: Masks = { logProbabilities, vocabulary, separatorId: tokenizer.separatorId };
    if ((this.decoding ?? (row.format === 'extractive' ? 'span' : 'free')) === 'free') {
      const { ids, score } = freeAnswer(masks);
      return { text: tokenizer.decode(ids), score };
    }
    const span = bestSpan(masks, words);
    return span && { text: row.passage.slice(span.start, span.end), score: span.score };
  }
}
