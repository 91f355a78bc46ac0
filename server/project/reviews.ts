import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import type { Example, Problem, Source } from '../datasets/example';
import { InputError } from '../errors';
import type { Question } from '../generation/question';
import { pathWithin } from './links';
import { type Edit, editOf, wordingOf } from './reviews-edit';
import { type DecisionEntry, type Entry, type QuestionEntry, stampBy } from './reviews-entry';
import { ReviewLogs } from './reviews-log';
import { byTime, type Review, reviewOf, standingIn, type Verdict } from './reviews-state';
import { lastStep, undoing } from './reviews-undo';
import { DEFAULT_SET } from './sets-state';

export interface Decision {
  /** The question's id. */
  id: string;
  status: Verdict;
  /** Absent: the wording stays as it is. */
  edit?: Edit;
}

/** A question of the author's own. */
export interface Written extends Edit, Pick<Example, 'source' | 'components'> {
  format: Example['format'];
  passage: string;
  set: string;
}

/** A project's questions and the decisions on them. Every call first sees what others have written. */
export class Reviews {
  private readonly logs: ReviewLogs;
  private questions = new Map<string, QuestionEntry>();
  /** By question. */
  private histories = new Map<string, Map<string, DecisionEntry>>();
  /** Oldest first. */
  private reviews = new Map<string, Review>();
  /** This clone's decisions, in the order in which they were made. */
  private own: DecisionEntry[] = [];
  private problems: Problem[] = [];
  private lastCall: Promise<unknown> = Promise.resolve();

  constructor(private readonly project: string) {
    this.logs = new ReviewLogs(project);
  }

  /** Every question, oldest first, and the lines of the logs that could not be read. */
  list(): Promise<{ reviews: Review[]; problems: Problem[] }> {
    return this.inTurn(() => ({ reviews: [...this.reviews.values()], problems: this.problems }));
  }

  /** Those of these questions that the logs hold. */
  read(ids: string[]): Promise<Review[]> {
    return this.inTurn(() => ids.flatMap((id) => this.reviews.get(id) ?? []));
  }

  /** Of one set, or of all. */
  async accepted(set?: string): Promise<Example[]> {
    return (await this.list()).reviews
      .filter((review) => review.status === 'accepted' && (set ?? review.set) === review.set)
      .map(({ record }) => record);
  }

  /** How many questions were accepted in other clones, and not decided in this one. */
  async acceptedElsewhere(): Promise<number> {
    const accepted = await this.accepted();
    const decided = new Set(this.own.map(({ question }) => question));
    return accepted.filter(({ id }) => !decided.has(id)).length;
  }

  /** Saves a model's suggestion, unless the set already holds the same one. */
  suggest(suggestion: Question, by: string, set = DEFAULT_SET): Promise<Review | undefined> {
    return this.inTurn(async () => {
      const { format, passage, answer, answerStart, distractors, question } = suggestion;
      for (const { set: held, record } of this.questions.values()) {
        const sameWords = record.question === question && record.answer === answer;
        if (sameWords && held === set && record.format === format && record.passage === passage) {
          return undefined;
        }
      }
      const { components, score, truncated, check, alternatives } = suggestion;
      const source = suggestion.source && this.fromProject(suggestion.source);
      const entry: QuestionEntry = {
        ...stampBy(by),
        type: 'question',
        set,
        origin: 'model',
        record: { format, passage, answer, answerStart, distractors, question, components, source },
        ...(Number.isFinite(score) && { score }),
        truncated,
        check,
        alternatives: alternatives?.map(({ question, check }) => ({ question, check })),
      };
      return (await this.save([entry]))[0];
    });
  }

  /** Saves a question of the author's own, as accepted. */
  write(
    { set, format, passage, components, source, ...typed }: Written,
    by: string,
  ): Promise<Review> {
    return this.inTurn(async () => {
      const wording = wordingOf(typed, format, passage);
      const record = {
        ...wording,
        passage,
        components,
        source: source && this.fromProject(source),
      };
      const entry: Entry = { ...stampBy(by), type: 'question', set, origin: 'human', record };
      return (await this.save([entry, this.decision(entry.id, 'accepted', by)]))[0]!;
    });
  }

  /** Saves a decision, which replaces every earlier one and so settles a dispute. */
  decide({ id, status, edit }: Decision, by: string): Promise<Review> {
    return this.inTurn(async () => {
      const question = this.questions.get(id);
      if (!question) {
        throw new InputError('That question is no longer in the review logs. Reopen the page.');
      }
      const decision = this.decision(id, status, by);
      if (edit) decision.edit = editOf(question, this.reviews.get(id)!.record, edit);
      // A draft that failed the check may have come with no options.
      const { format, distractors } = decision.edit ?? question.record;
      if (status === 'accepted' && format === 'multichoice' && distractors.length === 0) {
        throw new InputError(
          'This multiple-choice question has no wrong option. Edit it, and add one or change its format.',
        );
      }
      return (await this.save([decision]))[0]!;
    });
  }

  /** Accepts every chosen question, in one step. */
  acceptAll(chosen: (review: Review) => boolean, by: string): Promise<Review[]> {
    return this.inTurn(() => {
      const step = randomUUID();
      const ids = [...this.reviews.values()].filter(chosen).map(({ record }) => record.id);
      return this.save(ids.map((id) => ({ ...this.decision(id, 'accepted', by), step })));
    });
  }

  /** Takes back this clone's latest step, and returns its questions: none, if there is no step. */
  undo(by: string): Promise<Review[]> {
    return this.inTurn(() => {
      const present = this.own.filter(({ question }) => this.questions.has(question));
      return this.save(
        lastStep(present, this.histories).flatMap((decision) =>
          undoing(decision, this.histories.get(decision.question)!, by),
        ),
      );
    });
  }

  /** A decision that replaces those that stand, and keeps their wording. */
  private decision(question: string, status: Verdict, by: string): DecisionEntry {
    const replaces = standingIn(this.histories.get(question) ?? new Map()).map(({ id }) => id);
    const edit = this.reviews.get(question)?.decisions.at(-1)?.edit;
    return { ...stampBy(by), type: 'decision', question, replaces, status, edit };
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
    this.histories = new Map();
    this.reviews = new Map();
    this.own = read.own.filter((entry) => entry.type === 'decision');
    this.problems = read.problems;
    for (const entry of read.entries) this.take(entry);
    for (const { id } of [...this.questions.values()].sort(byTime)) this.update(id);
  }

  /** Returns the questions that the entries are about, as they now stand. */
  private async save(entries: Entry[]): Promise<Review[]> {
    if (entries.length > 0) await this.logs.append(entries);
    for (const entry of entries) {
      this.take(entry);
      if (entry.type === 'decision') this.own.push(entry);
    }
    const ids = entries.map((entry) => (entry.type === 'question' ? entry.id : entry.question));
    return [...new Set(ids)].map((id) => this.update(id));
  }

  private take(entry: Entry): void {
    if (entry.type === 'question') {
      this.questions.set(entry.id, entry);
    } else {
      const history = this.histories.get(entry.question) ?? new Map<string, DecisionEntry>();
      this.histories.set(entry.question, history.set(entry.id, entry));
    }
  }

  private update(id: string): Review {
    const review = reviewOf(this.questions.get(id)!, this.histories.get(id));
    this.reviews.set(id, review);
    return review;
  }

  /** A place outside the project means nothing in another clone, so it is not kept. */
  private fromProject(source: Source): Source | undefined {
    const file = pathWithin(this.project, resolve(this.project, source.file));
    return file === undefined ? undefined : { ...source, file };
  }
}
