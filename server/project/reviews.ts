import { randomUUID } from 'node:crypto';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import type { Example, Problem, Source } from '../datasets/example';
import { InputError } from '../errors';
import type { Question } from '../generation/question';
import { type DecisionEntry, type Entry, LOG_VERSION, type QuestionEntry } from './reviews-entry';
import { ReviewLogs } from './reviews-log';
import { byTime, type Edit, editOf, type Review, reviewOf, type Verdict } from './reviews-state';

export const DEFAULT_SET = 'default';

export interface Decision {
  /** The question's id. */
  id: string;
  status: Verdict;
  /** Absent: the wording stays as it is. */
  edit?: Edit;
}

/** A project's questions and the decisions on them. Every call first sees what others have written. */
export class Reviews {
  private readonly logs: ReviewLogs;
  private questions = new Map<string, QuestionEntry>();
  /** By question, then by their own id: a merge in git may repeat a line. */
  private decisions = new Map<string, Map<string, DecisionEntry>>();
  private problems: Problem[] = [];
  private lastCall: Promise<unknown> = Promise.resolve();

  constructor(private readonly project: string) {
    this.logs = new ReviewLogs(project);
  }

  /** Every question, oldest first, and the lines of the logs that could not be read. */
  list(): Promise<{ reviews: Review[]; problems: Problem[] }> {
    return this.inTurn(() => ({
      reviews: [...this.questions.values()].sort(byTime).map((entry) => this.review(entry)),
      problems: this.problems,
    }));
  }

  async accepted(): Promise<Example[]> {
    const { reviews } = await this.list();
    return reviews.filter(({ status }) => status === 'accepted').map(({ record }) => record);
  }

  /** Saves a model's suggestion, unless the set already holds the same one. */
  suggest(suggestion: Question, by: string, set = DEFAULT_SET): Promise<Review | undefined> {
    return this.inTurn(async () => {
      const { format, passage, answer, answerStart, distractors, question } = suggestion;
      for (const { set: held, record } of this.questions.values()) {
        const sameInput = record.format === format && record.passage === passage;
        if (held === set && sameInput && record.question === question && record.answer === answer) {
          return undefined;
        }
      }
      const { components, score, truncated } = suggestion;
      const source = suggestion.source && this.fromProject(suggestion.source);
      const entry: QuestionEntry = {
        ...stamp(by),
        type: 'question',
        set,
        origin: 'model',
        record: { format, passage, answer, answerStart, distractors, question, components, source },
        ...(Number.isFinite(score) && { score }),
        truncated,
      };
      await this.save(entry);
      return this.review(entry);
    });
  }

  /** Saves a decision, which replaces every earlier one and so settles a dispute. */
  decide({ id, status, edit }: Decision, by: string): Promise<Review> {
    return this.inTurn(async () => {
      const question = this.questions.get(id);
      if (!question) {
        throw new InputError('That question is no longer in the review logs. Reopen the page.');
      }
      const { decisions, record } = this.review(question);
      await this.save({
        ...stamp(by),
        type: 'decision',
        question: id,
        replaces: decisions.map((decision) => decision.id),
        status,
        edit: edit ? editOf(question, record.passage, edit) : decisions.at(-1)?.edit,
      });
      return this.review(question);
    });
  }

  /** Runs calls one at a time, so that each decision knows the one before it. */
  private inTurn<T>(work: () => T | Promise<T>): Promise<T> {
    const call = this.lastCall.then(() => this.refresh()).then(work);
    this.lastCall = call.catch(() => undefined);
    return call;
  }

  private async refresh(): Promise<void> {
    const read = await this.logs.readIfChanged();
    if (!read) return;
    this.questions = new Map();
    this.decisions = new Map();
    this.problems = read.problems;
    for (const entry of read.entries) this.take(entry);
  }

  private async save(entry: Entry): Promise<void> {
    await this.logs.append(entry);
    this.take(entry);
  }

  private take(entry: Entry): void {
    if (entry.type === 'question') {
      this.questions.set(entry.id, entry);
    } else {
      const history = this.decisions.get(entry.question) ?? new Map<string, DecisionEntry>();
      this.decisions.set(entry.question, history.set(entry.id, entry));
    }
  }

  private review(question: QuestionEntry): Review {
    return reviewOf(question, [...(this.decisions.get(question.id)?.values() ?? [])]);
  }

  /** A place outside the project means nothing in another clone, so it is not kept. */
  private fromProject(source: Source): Source | undefined {
    const path = relative(this.project, resolve(this.project, source.file));
    const parts = path.split(sep);
    return isAbsolute(path) || parts[0] === '..' ? undefined : { ...source, file: parts.join('/') };
  }
}

function stamp(by: string): Pick<Entry, 'version' | 'id' | 'at' | 'by'> {
  return { version: LOG_VERSION, id: randomUUID(), at: new Date().toISOString(), by };
}
