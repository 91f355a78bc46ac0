import type { Backend } from '../backends/backend';
import { Decoders } from '../backends/decoders';
import { openBackend } from '../backends/devices';
import type { ReaderKind } from '../records/check';
import type { Example } from '../records/example';
import type { ModelOptions } from '../records/options';
import type { Query } from '../records/question';
import { type Reporter, silent } from '../system/reporter';
import { currentReader, extractiveReader, openReaderModel, type Source, sourceFor } from './choice';
import {
  answerable,
  type AnswerDecoding,
  type Answered,
  type Reader,
  type ReaderModel,
} from './reader';

/** A dataset is taken this many rows at a time: enough to batch rows of like length. */
const CHUNK = 128;

/** Which model reads a row. */
type Casting = (row: Example, reporter: Reporter) => Promise<ReaderModel>;

/** Hands each row to its reader. A reader is loaded when its first row comes. */
export class Readers {
  private readonly opened = new Map<ReaderModel, Reader>();

  private constructor(
    private readonly decoders: Decoders,
    readonly modelOf: Casting,
    private readonly decoding?: AnswerDecoding,
  ) {}

  /** The project's readers. One whose weights are among `decoders` borrows that decoder. */
  static async open(options: ModelOptions, decoders?: Decoders): Promise<Readers> {
    const extractive = await extractiveReader(options);
    // A reader that was chosen and is not there is an error now, and not after the first question.
    if (extractive === 'mlm') await currentReader(options, extractive);
    const sources = new Map<ReaderKind, Source>();
    const models = new Map<string, ReaderModel>();
    const modelOf: Casting = async (row, reporter) => {
      const kind = row.format === 'extractive' ? extractive : 'seq2seq';
      if (!sources.has(kind)) sources.set(kind, await currentReader(options, kind));
      const source = sourceFor(row, sources.get(kind)!);
      const key = JSON.stringify([source.name, source.starter]);
      if (!models.has(key)) models.set(key, await openReaderModel(kind, source, reporter));
      return models.get(key)!;
    };
    return new Readers(decoders ?? new Decoders(await openBackend(options)), modelOf);
  }

  /** One model for every row. */
  static only(model: ReaderModel, backend: Backend, decoding?: AnswerDecoding): Readers {
    return new Readers(new Decoders(backend), () => Promise.resolve(model), decoding);
  }

  /** Answers a dataset's rows in order, and reports those that it cannot. */
  async *stream(
    examples: readonly Example[],
    reporter: Reporter,
    { strict = false, activity = 'Answering questions' } = {},
  ): AsyncGenerator<Answered> {
    const models = await this.cast(examples, reporter);
    const rows = answerable(examples, (row) => models.get(row)!, reporter, strict);
    for (let start = 0; start < rows.length; start += CHUNK) {
      const report = (done: number): void =>
        reporter.progress({ activity, done: start + done, total: rows.length, unit: 'rows' });
      report(0);
      const answered = await this.answer(rows.slice(start, start + CHUNK), silent, report);
      yield* answered.filter((row) => row !== undefined);
    }
  }

  /** Each row with its answer, or nothing for a row that its reader cannot take. */
  async answer(
    rows: readonly Query[],
    reporter: Reporter,
    onProgress?: (done: number) => void,
  ): Promise<(Answered | undefined)[]> {
    const models = await this.cast(rows, reporter);
    const answered = new Map<Query, Answered>();
    for (const model of new Set(models.values())) {
      const own = rows.filter((row) => models.get(row) === model && !model.refusal(row));
      const reader = await this.readerOf(model);
      const texts = await reader.answer(own, (done) => onProgress?.(answered.size + done));
      own.forEach((row, at) =>
        answered.set(row, { ...row, predicted: texts[at]!, reader: model.kind }),
      );
    }
    return rows.map((row) => answered.get(row));
  }

  async close(): Promise<void> {
    for (const reader of this.opened.values()) await reader.close();
    this.opened.clear();
  }

  private async cast(
    rows: readonly Example[],
    reporter: Reporter,
  ): Promise<Map<Example, ReaderModel>> {
    const models = new Map<Example, ReaderModel>();
    for (const row of rows) models.set(row, await this.modelOf(row, reporter));
    return models;
  }

  private async readerOf(model: ReaderModel): Promise<Reader> {
    const { decoding, decoders } = this;
    const reader =
      this.opened.get(model) ??
      (await model.open(decoders.backend, { decoding, borrowed: decoders.find(model.identity) }));
    this.opened.set(model, reader);
    return reader;
  }
}
