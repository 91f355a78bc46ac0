import { Readers } from '../answering/readers';
import { ranked, relabelled } from '../answering/round-trip';
import type { Backend, Decoder } from '../backends/backend';
import { openBackend } from '../backends/devices';
import type { Example } from '../datasets/example';
import { encodeRows, leaveOut, type Row } from '../learning/rows';
import { DEFAULTS } from '../learning/settings';
import type { ModelOptions } from '../options';
import { type OpenModel, openModel } from '../project/current-model';
import type { Reporter } from '../reporter';
import { Asked, markedIfRepeat } from './asked';
import { beamSearch } from './beam-search';
import { openingsOf } from './openings';
import { askAboutProse } from './prose';
import { bestOf, type ProseRequest, type Question, UNSEEN_REMEDY } from './question';
import { blocksOf } from './shards';
import { restoreSpelling } from './spelling';

interface DatasetRequest {
  beams?: number;
  strict?: boolean;
}

/** A model, ready to write questions. */
export class QuestionWriter {
  private constructor(
    readonly model: OpenModel,
    private readonly decoder: Decoder,
    /** Absent: questions are not checked. */
    readonly readers?: Readers,
  ) {}

  static async open(options: ModelOptions, reporter: Reporter): Promise<QuestionWriter> {
    const model = await openModel(options, reporter);
    const backend = await openBackend(options, reporter);
    const decoder = await backend.decoder(model.network, model.weights);
    const loan = { folder: model.folder, decoder };
    const readers =
      options.check === false ? undefined : await Readers.open(options, backend, loan);
    return new QuestionWriter(model, decoder, readers);
  }

  /** A writer whose questions nobody checks, as a score needs them. */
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
    request: DatasetRequest,
    reporter: Reporter,
  ): AsyncGenerator<Question> {
    for (const block of this.fromBlocks(blocksOf(examples), request, reporter)) yield* block;
  }

  /** The same for each block, when it is asked for. Bad rows are reported at once. */
  fromBlocks(
    blocks: readonly Example[][],
    { beams = DEFAULTS.beams, strict }: DatasetRequest,
    reporter: Reporter,
  ): AsyncGenerator<Question>[] {
    const answered = this.askable(blocks.flat(), reporter, strict);
    const rows = encodeRows(answered, this.model, reporter, { label: 'dataset', strict });
    const rowOf = new Map(rows.map((row) => [row.example, row]));
    let end = 0;
    return blocks.map((examples) => {
      const block = examples.flatMap((example) => rowOf.get(example) ?? []);
      const start = (end += block.length) - block.length;
      return this.fromRows(block, beams, reporter, (done) => {
        const activity = 'Writing questions';
        reporter.progress({ activity, done: start + done, total: rows.length, unit: 'rows' });
      });
    });
  }

  /** The rows that can be asked about. The others are reported. */
  askable(examples: readonly Example[], reporter: Reporter, strict?: boolean): Example[] {
    return examples.filter((example) => {
      const refusal = this.refusal(example);
      if (refusal) leaveOut(example, refusal, reporter, strict);
      return !refusal;
    });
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

  async close(): Promise<void> {
    await this.readers?.close();
    await this.decoder.dispose();
  }

  private async *fromRows(
    rows: readonly Row[],
    beams: number,
    reporter: Reporter,
    onProgress: (done: number) => void,
  ): AsyncGenerator<Question> {
    const wordings = await ranked(
      await this.write(rows, beams, onProgress),
      this.readers,
      reporter,
    );
    const asked = new Asked();
    for (const [index, { example }] of rows.entries()) {
      const references = [example.question ?? [], example.references ?? []].flat();
      const question = markedIfRepeat(relabelled(bestOf(wordings[index]!)), asked);
      asked.add(question);
      yield { ...question, ...(references.length > 0 && { references }) };
    }
  }

  private refusal({ answer, passage }: Example): string | undefined {
    if (!answer?.trim()) return 'The row has no answer to ask about. Add one.';
    if (this.model.tokenizer.seesMostOf(`${answer} ${passage}`)) return undefined;
    return `The model cannot see most of the row's letters. ${UNSEEN_REMEDY}`;
  }
}
