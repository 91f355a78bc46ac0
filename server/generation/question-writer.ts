import type { Backend, Decoder } from '../backends/backend';
import { openBackend } from '../backends/devices';
import type { Example } from '../datasets/example';
import { encodeRows, leaveOut, type Row } from '../learning/rows';
import { DEFAULTS } from '../learning/settings';
import type { ModelOptions } from '../options';
import { type OpenModel, openModel } from '../project/current-model';
import type { Reporter } from '../reporter';
import { beamSearch } from './beam-search';
import { openingsOf } from './openings';
import { askAboutProse } from './prose';
import type { ProseRequest, Question } from './question';
import { restoreSpelling } from './spelling';

/** A dataset is taken this many rows at a time: enough to batch rows of like length. */
const DATASET_CHUNK = 128;

/** A model, ready to write questions. */
export class QuestionWriter {
  private constructor(
    readonly model: OpenModel,
    private readonly decoder: Decoder,
  ) {}

  static async open(options: ModelOptions, reporter: Reporter): Promise<QuestionWriter> {
    const model = await openModel(options, reporter);
    return QuestionWriter.on(await openBackend(options), model);
  }

  static async on(backend: Backend, model: OpenModel): Promise<QuestionWriter> {
    return new QuestionWriter(model, await backend.decoder(model.network, model.weights));
  }

  /** Distinct questions about some prose, on answers of its own choosing unless one is given. */
  fromProse(request: ProseRequest, reporter: Reporter): AsyncGenerator<Question> {
    return askAboutProse(this, request, reporter);
  }

  /** One question for each record, in order. A gold question moves to `references`. */
  async *fromDataset(
    examples: readonly Example[],
    { beams = DEFAULTS.beams, strict }: { beams?: number; strict?: boolean },
    reporter: Reporter,
  ): AsyncGenerator<Question> {
    const answered = examples.filter((example) => {
      if (example.answer?.trim()) return true;
      leaveOut(example, 'The row has no answer to ask about. Add one.', reporter, strict);
      return false;
    });
    const rows = encodeRows(answered, this.model, reporter, { label: 'dataset', strict });
    for (let start = 0; start < rows.length; start += DATASET_CHUNK) {
      const chunk = rows.slice(start, start + DATASET_CHUNK);
      const written = await this.write(chunk, beams, (done) => {
        const activity = 'Writing questions';
        reporter.progress({ activity, done: start + done, total: rows.length, unit: 'rows' });
      });
      for (const [index, { example }] of chunk.entries()) {
        const references = [example.question ?? [], example.references ?? []].flat();
        yield { ...written[index]![0]!, ...(references.length > 0 && { references }) };
      }
    }
  }

  /** The questions that each row's beams ended with, likeliest first. */
  async write(
    rows: readonly Row[],
    beams: number,
    onProgress?: (done: number) => void,
  ): Promise<Question[][]> {
    const { tokenizer, encoding } = this.model;
    const prompts = rows.map(({ example, inputIds }) => ({
      inputIds,
      openings: openingsOf(example.format, this.model),
    }));
    const search = { beams, maxTokens: encoding.maxTargetTokens };
    const outputs = await beamSearch(this.decoder, prompts, search, onProgress);
    return rows.map(({ example, truncated }, index) =>
      outputs[index]!.map(({ tokens, score }) => {
        const question = restoreSpelling(tokenizer.decode(tokens), example.passage, tokenizer);
        return { ...example, question, origin: 'model', score, truncated };
      }),
    );
  }

  close(): Promise<void> {
    return this.decoder.dispose();
  }
}
