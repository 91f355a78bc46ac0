// Why a row is difficult: which of its tokens surprise the model, and what the model writes instead.
import type { Learner } from '../../backends/backend';
import { openBackend } from '../../backends/devices';
import { encodeQuietly } from '../../encoding/rows';
import type { Tokenizer } from '../../encoding/tokenizer';
import { QuestionWriter } from '../../generation/question-writer';
import { openModel } from '../../project/model/current-model';
import type { Example } from '../../records/example';
import type { ModelOptions } from '../../records/options';
import type { Explanation } from '../../records/task';
import type { Reporter } from '../../system/reporter';
import { DEFAULTS } from '../../training/settings';
import { openLearner } from './evaluation';

export class Explainer {
  private constructor(
    private readonly learner: Learner,
    private readonly writer: QuestionWriter,
  ) {}

  static async open(options: ModelOptions, reporter: Reporter): Promise<Explainer> {
    const model = await openModel(options, reporter);
    const backend = await openBackend(options, reporter);
    return new Explainer(
      await openLearner(backend, model),
      await QuestionWriter.on(backend, model),
    );
  }

  /** A row that no longer fits the model's input gets no explanation. */
  async explain(examples: readonly Example[]): Promise<Explanation[]> {
    const { model } = this.writer;
    const rows = encodeQuietly(examples, model);
    if (rows.length === 0) return [];
    const losses = await this.learner.losses(rows);
    const written = await this.writer.write(rows, DEFAULTS.beams);
    return rows.map(({ example }, index) => {
      const each = losses[index]!;
      return {
        id: example.id,
        pieces: piecesOf(example.question!, each.subarray(0, -1), model.tokenizer),
        endLoss: each.at(-1)!,
        loss: each.reduce((sum, loss) => sum + loss) / each.length,
        attempt: written[index]![0]!.question,
      };
    });
  }

  async close(): Promise<void> {
    await this.learner.dispose();
    await this.writer.close();
  }
}

/** A token with no text of its own, such as a bare word start, adds its loss to its neighbour's. */
function piecesOf(text: string, losses: Float32Array, tokenizer: Tokenizer): Explanation['pieces'] {
  const pieces: Explanation['pieces'] = [];
  let [spelled, owed] = [0, 0];
  for (const [index, { start, end }] of tokenizer.tokens(text).slice(0, losses.length).entries()) {
    if (start > spelled) pieces.push({ text: text.slice(spelled, start) });
    spelled = Math.max(spelled, start);
    owed += losses[index]!;
    if (end <= spelled) continue;
    pieces.push({ text: text.slice(spelled, end), loss: owed });
    [spelled, owed] = [end, 0];
  }
  const last = pieces.findLast(({ loss }) => loss !== undefined);
  if (last) last.loss! += owed;
  return spelled < text.length ? [...pieces, { text: text.slice(spelled) }] : pieces;
}
