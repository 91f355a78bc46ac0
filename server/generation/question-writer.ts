import { basename } from 'node:path';
import { Checker } from '../answering/check/checker';
import { ranked } from '../answering/check/round-trip';
import { Readers } from '../answering/reader-pool';
import type { Backend, Decoder } from '../backends/backend';
import { Decoders } from '../backends/decoders';
import { openBackend } from '../backends/devices';
import { beamSearch } from '../decoding/beam-search';
import { misquotes, restoreSpelling } from '../decoding/spelling';
import { encodeRows, type Row } from '../encoding/rows';
import { draftsItself } from '../models/manifest';
import { type OpenModel, openModel } from '../project/model/current-model';
import type { Example, Format } from '../records/example';
import type { ModelChoice, ModelOptions } from '../records/options';
import type { Question } from '../records/question';
import { Starter } from '../starter/starter';
import { leaveOut, type Reporter } from '../system/reporter';
import { DEFAULTS } from '../training/settings';
import { Asked, markedIfRepeat } from './asked';
import { legible, reportUnseen, substantial } from './drafting/passages';
import { askAboutAnswer } from './given-answer';
import { openingsOf } from './openings';
import { askAboutProse } from './prose';
import {
  bestOf,
  type DatasetRequest,
  type ProseRequest,
  unseenRemedy,
  withReferences,
} from './request';
import { blocksOf, usualCount } from './shards';
import type { LocalModels, Writer } from './writer';

/** The local model, ready to write questions. */
export class QuestionWriter implements Writer, LocalModels {
  private readonly opened: { starter?: Starter; checker?: Checker } = {};

  private constructor(
    readonly model: OpenModel,
    private readonly decoder: Decoder,
    private readonly decoders: Decoders,
    private readonly options: ModelOptions,
  ) {}

  static async open(options: ModelChoice, reporter: Reporter): Promise<QuestionWriter> {
    const model = await openModel(options, reporter);
    const decoders = new Decoders(await openBackend(options, reporter));
    return new QuestionWriter(model, await decoders.of(model), decoders, options);
  }

  /** A writer for dataset rows whose questions nobody checks, as a score needs them. */
  static async on(backend: Backend, model: OpenModel): Promise<QuestionWriter> {
    const decoders = new Decoders(backend);
    const options = { project: model.folder, check: false };
    return new QuestionWriter(model, await decoders.of(model), decoders, options);
  }

  /** It is loaded when it is first needed, unless it is the model itself. */
  async starter(reporter: Reporter): Promise<Starter> {
    return (this.opened.starter ??= await Starter.open(this.options, this.decoders, reporter));
  }

  async checker(reporter: Reporter): Promise<Checker | undefined> {
    if (this.options.check === false) return undefined;
    return (this.opened.checker ??= new Checker(
      await Readers.open(this.options, this.decoders),
      await this.starter(reporter),
    ));
  }

  /** Each learned task makes another writer of it, with a keep rate of its own. */
  get name(): string {
    const { base, starter, learned } = this.model;
    if (learned !== undefined) return `${basename(base.name)} after ${learned}`;
    return `${basename(base.name)}${starter === undefined ? '' : ' starter'}`;
  }

  async *fromProse(request: ProseRequest, reporter: Reporter): AsyncGenerator<Question> {
    for await (const one of this.unsigned(request, reporter)) yield { ...one, writer: this.name };
  }

  private async *unsigned(request: ProseRequest, reporter: Reporter): AsyncGenerator<Question> {
    const { answer, beams = DEFAULTS.beams } = request;
    if (answer) {
      const passages = legible(request.passages, this.model.tokenizer, reporter);
      if (passages.length === 0) return;
      yield* askAboutAnswer(this, { ...request, passages, answer, beams }, reporter);
      return;
    }
    const starter = await this.starter(reporter);
    const readable = legible(request.passages, starter.tokenizer, reporter);
    if (readable.length === 0) return;
    const passages = substantial(readable, reporter);
    const formats = request.formats?.length ? request.formats : (['extractive'] satisfies Format[]);
    const count = request.count ?? usualCount(passages);
    const { model, decoders } = this;
    const drafter = draftsItself(model) ? await Starter.of(model, decoders) : starter;
    const { dislikes } = model;
    const tools = {
      starter,
      drafter,
      dislikes,
      checker: await this.checker(reporter),
      beams,
      reporter,
    };
    yield* askAboutProse(this, { ...request, passages, formats, count }, tools);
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
    const passages = new Set(answered.map(({ passage }) => passage));
    reportUnseen([...passages], this.model.tokenizer, reporter);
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

  /**
   * The questions that each row's beams ended with, likeliest first. Those that misquote a quantity
   * are left out, or if all do, all but the first.
   */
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
    return rows.map(({ example, truncated }, index) => {
      const all = outputs[index]!.map(({ tokens, score }): Question => {
        const question = restoreSpelling(tokenizer.decode(tokens), example.passage, tokenizer);
        // A row's explanation was that of its own question.
        const signed = { origin: 'model', writer: this.name, explanation: undefined } as const;
        return { ...example, question, ...signed, score, truncated };
      });
      const faithful = all.filter(
        ({ question }) => !misquotes(question, example.passage, tokenizer),
      );
      return faithful.length > 0 ? faithful : all.slice(0, 1);
    });
  }

  async close(): Promise<void> {
    await this.opened.checker?.readers.close();
    await this.decoders.close();
  }

  private async *fromRows(
    rows: readonly Row[],
    beams: number,
    reporter: Reporter,
    onProgress: (done: number) => void,
  ): AsyncGenerator<Question> {
    const wordings = await ranked(
      await this.write(rows, beams, onProgress),
      await this.checker(reporter),
      reporter,
    );
    const asked = new Asked();
    for (const [index, { example }] of rows.entries()) {
      const question = markedIfRepeat(bestOf(wordings[index]!), asked);
      asked.add(question);
      yield withReferences(question, example);
    }
  }

  private refusal({ answer, passage }: Example): string | undefined {
    if (!answer?.trim()) return 'The row has no answer to ask about. Add one.';
    if (this.model.tokenizer.seesMostOf(`${answer} ${passage}`)) return undefined;
    return `The model cannot see most of the row's letters. ${unseenRemedy()}`;
  }
}
