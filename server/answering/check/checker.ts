import { Decoders } from '../../backends/decoders';
import { openBackend } from '../../backends/devices';
import { misquotes } from '../../decoding/spelling';
import type { Check } from '../../records/check';
import type { ModelOptions } from '../../records/options';
import type { Query } from '../../records/question';
import { judgeQuestions, type Verdict } from '../../starter/judge';
import { Starter } from '../../starter/starter';
import type { Reporter } from '../../system/reporter';
import type { Answered } from '../reader';
import { Readers } from '../reader-pool';
import { checkOf } from './ruling';

/** Says whether questions are right and sound: a reader answers each, and the starter judges it. */
export class Checker {
  constructor(
    readonly readers: Readers,
    /** Absent: the check rests on the reader alone. */
    private readonly judge?: Starter,
  ) {}

  /** The project's readers and judge. They last as long as the process. */
  static async open(options: ModelOptions, reporter: Reporter): Promise<Checker> {
    const decoders = new Decoders(await openBackend(options, reporter));
    const readers = await Readers.open(options, decoders);
    return new Checker(readers, await Starter.open(options, decoders, reporter));
  }

  /** A row that no reader can take gets no check. `verdicts` spare the judge a second look. */
  async check(
    rows: readonly Query[],
    reporter: Reporter,
    verdicts?: readonly (Verdict | undefined)[],
  ): Promise<(Check | undefined)[]> {
    const answered = await this.readers.answer(rows, reporter);
    const judged = verdicts ?? (await this.verdictsOn(rows));
    return answered.map((row, at) => row && this.checkOf(row, judged[at]));
  }

  /** The judge has nothing to say without a passage that it can read, or without an answer. */
  async verdictsOn(rows: readonly Query[]): Promise<(Verdict | undefined)[]> {
    const { judge } = this;
    if (!judge) return rows.map(() => undefined);
    const items = rows.map(({ question, answer, passage, components }) =>
      answer && passage.trim() && judge.tokenizer.seesMostOf(passage)
        ? { question, answer, passage, topic: components?.Topic }
        : undefined,
    );
    const verdicts = await judgeQuestions(
      judge,
      items.filter((item) => item !== undefined),
    );
    return items.map((item) => item && verdicts.shift());
  }

  checkOf(row: Answered, verdict: Verdict | undefined): Check {
    const { judge } = this;
    return checkOf(row, verdict, !!judge && misquotes(row.question, row.passage, judge.tokenizer));
  }
}
