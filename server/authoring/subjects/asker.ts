import { Asked, markedIfRepeat } from '../../generation/asked';
import { hasAnswer, passagesOfRows, type ProseRequest, rowFinder } from '../../generation/request';
import type { Writer } from '../../generation/writer';
import type { Origin } from '../../project/reviews/reviews';
import { type Example, type Format, type Passage, placeOf } from '../../records/example';
import type { Known, Question } from '../../records/question';
import { InputError } from '../../system/errors';
import { forwardingTo, type Reporter } from '../../system/reporter';
import type { Held } from './subject';

/** Rows are written this many at a time, so that their questions stream in. */
const ROWS = { first: 1, later: 16 };

interface Brief {
  known: Held[];
  total: number;
  beams?: number;
  showFailed?: boolean;
  onQuestion: (one: Question & Origin) => void;
}

/** One job's calls to the model. Each knows the questions before it, and all share one progress. */
export class Asker {
  private written = 0;
  private readonly known: Held[];

  constructor(
    private readonly writer: Writer,
    private readonly job: Brief,
    private readonly reporter: Reporter,
  ) {
    this.known = [...job.known];
  }

  /** The set's questions, with those of this job. */
  get held(): readonly Held[] {
    return this.known;
  }

  /** Returns how many questions it wrote. `rows` are those that any of the passages came from. */
  async prose(request: ProseRequest & { count: number }, rows: Example[] = []): Promise<number> {
    if (request.count === 0) return 0;
    const before = this.written;
    const { showFailed, beams } = this.job;
    const whole = { ...request, showFailed, beams, known: [...this.known] };
    const rowFor = rowFinder(rows);
    for await (const one of this.writer.fromProse(whole, this.relay())) this.take(one, rowFor(one));
    return this.written - before;
  }

  /** A question on the answer in each format that it suits. Another format gets a warning. */
  async answer(
    passages: Passage[],
    answer: NonNullable<ProseRequest['answer']>,
    formats: Format[],
    row?: Example,
  ): Promise<void> {
    const refusals: string[] = [];
    for (const format of formats) {
      // The passages after the first are there to give distractors.
      const given = format === 'multichoice' ? passages : passages.slice(0, 1);
      try {
        await this.prose({ passages: given, answer, formats: [format], count: 1 }, row && [row]);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        refusals.push(error.message);
      }
    }
    if (refusals.length === formats.length) throw new InputError(refusals.join(' '));
    for (const message of refusals) this.reporter.warn(message);
  }

  /** A new question for each row. One without an answer gets a drafted one, in one of `formats`. */
  async rows(rows: Example[], formats: Format[]): Promise<number> {
    const before = this.written;
    const answered = rows.filter(hasAnswer);
    const asked = new Asked(this.known);
    let stale = 0;
    for (let start = 0, size = ROWS.first; start < answered.length; size = ROWS.later) {
      const chunk = answered.slice(start, (start += size));
      const request = { beams: this.job.beams, known: this.known };
      for await (const best of this.writer.fromBlocks([chunk], request, this.relay())[0]!) {
        const fresh = wordingsOf(best).find((one) => !asked.has(one));
        if (fresh) {
          this.take(markedIfRepeat(fresh, asked), best.id === '' ? undefined : best);
          asked.add(fresh);
        } else stale++;
      }
    }
    if (stale > 0) {
      this.reporter.warn(
        `For ${stale} of ${answered.length} answers, the model has no wording that the set lacks. ` +
          'Write one by hand in the review page.',
      );
    }
    const open = rows.filter((row) => !hasAnswer(row));
    await this.prose({ passages: passagesOfRows(open), formats, count: open.length }, open);
    return this.written - before;
  }

  private take(question: Question, row?: Example): void {
    const { format, passage, answer } = question;
    this.known.push({ format, passage, answer, question: question.question });
    this.written++;
    // Its source is the row, whatever that names as its own.
    const { file, line } = (row && placeOf(row)) ?? {};
    const { id: rowId, split, columns } = row ?? {};
    this.job.onQuestion(
      file ? { ...question, source: { file, line }, rowId, split, columns } : question,
    );
    this.tell();
  }

  private tell(): void {
    const [done, total] = [this.written, Math.max(this.written, this.job.total)];
    this.reporter.progress({ activity: 'Writing questions', done, total, unit: 'rows' });
  }

  private relay(): Reporter {
    return {
      ...forwardingTo(this.reporter),
      progress: (progress) =>
        progress.unit === 'bytes' ? this.reporter.progress(progress) : this.tell(),
    };
  }
}

/** The same for questions on the same answer. */
export function topicKey({ format, passage, answer }: Known): string {
  return [format, passage, answer].join('\0');
}

/** Rows may share a key, and each question accounts for one of them: true, until none is left. */
export function accountant(keys: string[]): (key: string) => boolean {
  const left = new Map<string, number>();
  for (const key of keys) left.set(key, (left.get(key) ?? 0) + 1);
  return (key) => {
    const count = left.get(key) ?? 0;
    left.set(key, count - 1);
    return count > 0;
  };
}

/** A question in each of its wordings that is not blank, best first. */
function wordingsOf(best: Question): Question[] {
  const { question, score, check, alternatives = [] } = best;
  const all = [{ question, score, check }, ...alternatives].filter((one) => one.question.trim());
  return all.map((one, at) => ({
    ...best,
    check: undefined,
    ...one,
    alternatives: all.slice(at + 1),
  }));
}
