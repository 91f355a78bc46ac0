import type { Checker } from '../../answering/check/checker';
import { isForeign } from '../../language/foreign';
import { type Example, type Format, placeText } from '../../records/example';
import type { Known, Query, Question } from '../../records/question';
import type { Chat } from '../../records/writer';
import { advice } from '../../system/advice';
import { quoted } from '../../system/errors';
import { leaveOut, type Reporter } from '../../system/reporter';
import { Asked, markedIfRepeat } from '../asked';
import { substantial } from '../drafting/passages';
import { recordsOn } from '../given-answer';
import { markedIfShort } from '../options';
import { type DatasetRequest, issued, type ProseRequest, withReferences } from '../request';
import { usualCount } from '../shards';
import type { Writer } from '../writer';
import { Coverage } from './coverage';
import { Dialogue } from './dialogue';
import { type Guidance, promptFor } from './prompt';
import { type Order, recordFrom } from './reply';

/** The most questions that are written for each one that is wanted. The author may pay for each. */
const EFFORT = 3;

export interface Setup extends Guidance {
  name: string;
  chat: Chat;
  /** Called when the first question is there. Absent: nothing is checked. */
  checker?: (reporter: Reporter) => Promise<Checker | undefined>;
}

/** A language model as a writer. It writes one question at a time, and the local models check it. */
export class ChatWriter implements Writer {
  private readonly dialogue: Dialogue;
  private hasMetForeign = false;

  constructor(private readonly setup: Setup) {
    this.dialogue = new Dialogue(setup.name, setup.chat);
  }

  fromProse(request: ProseRequest, reporter: Reporter): AsyncGenerator<Question> {
    const { answer } = request;
    return answer ? this.onAnswer(request, answer, reporter) : this.onPassages(request, reporter);
  }

  fromBlocks(
    blocks: readonly Example[][],
    request: DatasetRequest,
    reporter: Reporter,
  ): AsyncGenerator<Question>[] {
    const progress = { done: 0, total: blocks.flat().length };
    return blocks.map((rows) => this.onRows(rows, request, reporter, progress));
  }

  private async *onPassages(request: ProseRequest, reporter: Reporter): AsyncGenerator<Question> {
    const { known = [], showFailed } = request;
    const passages = substantial(request.passages, reporter);
    const count = request.count ?? usualCount(passages);
    const [coverage, asked] = [new Coverage(passages, known), new Asked(known)];
    // A format keeps its turn until it has had its tries, and leaves once every passage is dry.
    const turns: Format[] = request.formats?.length ? [...request.formats] : ['extractive'];
    const failed: Question[] = [];
    let [done, tries, repeats, streak] = [0, 0, 0, 0];

    while (done < count && tries < count * EFFORT && turns[0]) {
      tell(reporter, { done, total: count });
      const order = coverage.next(turns[0]);
      if (!order) {
        turns.shift();
        continue;
      }
      tries++;
      const written = await this.write(order, reporter, warnOn(order, reporter));
      const isRepeat = !!written && asked.covers(written);
      const question =
        written && !isRepeat ? markedIfShort(await this.checked(written, reporter)) : undefined;
      const isOffered = !!question && question.check?.passed !== false;
      repeats += Number(isRepeat);
      if (isOffered) {
        asked.add(question);
        coverage.add(question);
        done++;
        yield issued(question);
      } else {
        coverage.miss(written ?? order.record);
        if (question) failed.push(question);
      }
      streak = isOffered ? 0 : (streak + 1) % EFFORT;
      if (streak === 0) turns.push(turns.shift()!);
    }

    // Failed questions come last, so that none takes the place of one that passes.
    for (const question of showFailed ? failed : []) {
      if (done === count || asked.covers(question)) continue;
      asked.add(question);
      done++;
      yield issued(question);
    }
    if (done === count) return;
    const way = advice({ terminal: '--show-failed', editor: 'the Show Failed setting' });
    const rest = failed.length > 0 && !showFailed ? `, or see those that failed with ${way}` : '';
    reporter.warn(
      `Wrote ${done} of ${count} questions. Of ${tries} tries, ${failed.length} failed the check ` +
        `and ${repeats} repeated a question. Give more text${rest}.`,
    );
  }

  /** Each is offered whether or not it passes: the author wants this answer asked about. */
  private async *onAnswer(
    { passages, formats, count, known = [] }: ProseRequest,
    answer: NonNullable<ProseRequest['answer']>,
    reporter: Reporter,
  ): AsyncGenerator<Question> {
    const { records } = recordsOn(answer, passages, formats);
    const { improves } = answer;
    const earlier = [...known];
    const total = count ?? records.length;
    for (let done = 0; done < total; done++) {
      tell(reporter, { done, total });
      const record = records[done % records.length]!;
      const order = { record, improves, asked: wordingsFor(record, earlier) };
      const written = await this.write(order, reporter, warnOn(order, reporter));
      if (!written) continue;
      if (new Asked(earlier).has(written)) {
        reporter.warn(`The writer ${this.setup.name} wrote a question that you already have.`);
        continue;
      }
      // A better version is bound to be much like the question that it replaces.
      const others = new Asked(earlier.filter(({ question }) => question !== improves));
      yield issued(markedIfRepeat(markedIfShort(await this.checked(written, reporter)), others));
      earlier.push(written);
    }
  }

  private async *onRows(
    rows: readonly Example[],
    { strict, known = [] }: DatasetRequest,
    reporter: Reporter,
    progress: Count,
  ): AsyncGenerator<Question> {
    const asked = new Asked();
    for (const record of rows) {
      tell(reporter, progress);
      // The row's own question is not shown to the model: it is what the new one is scored against.
      const order = { record, asked: wordingsFor(record, known) };
      const report = (failure: string): void => leaveOut(record, failure, reporter, strict);
      const written = await this.write(order, reporter, report);
      progress.done++;
      if (!written) continue;
      const question = markedIfRepeat(await this.checked(written, reporter), asked);
      asked.add(question);
      yield withReferences(question, record);
    }
  }

  private async write(
    order: Order,
    reporter: Reporter,
    report: (failure: string) => void,
  ): Promise<Question | undefined> {
    const { truncated, ...prompt } = promptFor(order, this.setup);
    const reply = await this.dialogue.ask(prompt, (text) => recordFrom(text, order), reporter);
    if ('result' in reply)
      return { ...reply.result, origin: 'model', writer: this.setup.name, truncated };
    report(reply.failure);
    return undefined;
  }

  /** The local models read English alone. What they cannot read goes on with no check. */
  private async checked(question: Question, reporter: Reporter): Promise<Question> {
    const { checker } = this.setup;
    if (!checker) return question;
    const [check] = isEnglish(question)
      ? ((await (await checker(reporter))?.check([question], reporter)) ?? [])
      : [];
    if (!check && !this.hasMetForeign)
      reporter.warn('The check reads only English, so some questions are left unchecked.');
    this.hasMetForeign ||= !check;
    return { ...question, check };
  }
}

type Count = Record<'done' | 'total', number>;

function tell(reporter: Reporter, count: Count): void {
  reporter.progress({ activity: 'Writing questions', ...count, unit: 'rows' });
}

function warnOn({ record: { passage, source } }: Order, reporter: Reporter): (_: string) => void {
  const place = source ? `${placeText(source)}: ` : '';
  return (failure) => reporter.warn(`${place}${failure} The passage is ${quoted(passage)}.`);
}

function wordingsFor({ passage, answer }: Example, known: readonly Known[]): string[] {
  return known.flatMap((one) =>
    one.passage === passage && one.answer === answer ? (one.question ?? []) : [],
  );
}

/** The author may have asked for questions in another language than the passage's. */
function isEnglish({ passage, question, explanation = '' }: Query): boolean {
  return [passage, `${question} ${explanation}`].every((text) => {
    const [letters, latin] = [/\p{L}/gu, /\p{sc=Latin}/gu].map((it) => text.match(it)?.length ?? 0);
    return 2 * latin! >= letters! && !isForeign(text);
  });
}
