import { randomUUID } from 'node:crypto';
import { isAbsolute } from 'node:path';
import type { Example, Problem } from '../../records/example';
import type { Question } from '../../records/question';
import { InputError } from '../../system/errors';
import { type Edit, editOf, wordingOf } from './edit';
import {
  type DecisionEntry,
  type Entry,
  type MoveEntry,
  passageIn,
  type QuestionEntry,
  stampBy,
  subjectOf,
} from './entry';
import { Ledger } from './ledger';
import { ReviewLogs, type Shelf } from './log';
import { DEFAULT_SET } from './sets-state';
import { byShelf, requireShareable, shelfFor, storedSource } from './shelves';
import { type Review, standingIn, type Verdict } from './state';
import { lastStep, undoing } from './undo';

export interface Decision {
  /** The question's id. */
  id: string;
  status: Verdict;
  /** Absent: the wording stays as it is. */
  edit?: Edit;
}

/** What a new question's source does not say of where it came from. */
export type Origin = Pick<Review, 'local' | 'rowId'>;

/** A question of the author's own. */
export interface Written extends Edit, Origin, Pick<Example, 'source' | 'components' | 'split'> {
  format: Example['format'];
  passage: string;
  set: string;
}

/** What an edit of its source does to a question. */
export interface Revision {
  id: string;
  /** The passage's file, if it is another now. */
  file?: string;
  now?: MoveEntry['now'];
  /** Absent: the decisions on it stand. */
  status?: 'pending' | 'outdated';
}

type Destination = { set: string } | { file: string } | Pick<MoveEntry, 'now'>;
type Chosen = (review: Review) => boolean;

/** A project's questions and the decisions on them. Every call first sees what others have written. */
export class Reviews {
  private readonly logs: ReviewLogs;
  private ledger = new Ledger([]);
  private problems: Problem[] = [];
  private lastCall: Promise<unknown> = Promise.resolve();

  constructor(private readonly project: string) {
    this.logs = new ReviewLogs(project);
  }

  /** Every question, oldest first, and the lines of the logs that could not be read. */
  list(): Promise<{ reviews: Review[]; problems: Problem[] }> {
    return this.inTurn(() => ({ reviews: this.all(), problems: this.problems }));
  }

  /** Those of these questions that the logs hold. */
  read(ids: string[]): Promise<Review[]> {
    return this.inTurn(() => ids.flatMap((id) => this.ledger.reviews.get(id) ?? []));
  }

  /** Of one set, or of all. */
  async accepted(set?: string): Promise<Example[]> {
    return (await this.list()).reviews
      .filter((review) => review.status === 'accepted' && (set ?? review.set) === review.set)
      .map(({ record }) => record);
  }

  /** The ids of the questions that are rejected or erased. */
  dropped(): Promise<Set<string>> {
    return this.inTurn(() => {
      const rejected = this.idsOf(({ status }) => status === 'rejected');
      return new Set([...rejected, ...this.ledger.erased]);
    });
  }

  /** How many questions were accepted in other clones, and not decided in this one. */
  async acceptedElsewhere(): Promise<number> {
    const accepted = await this.accepted();
    const decided = new Set(this.ledger.own.map(({ question }) => question));
    return accepted.filter(({ id }) => !decided.has(id)).length;
  }

  /** Saves a model's suggestion, unless the set already holds the same one. */
  suggest(
    suggestion: Question & Origin,
    by: string,
    set = DEFAULT_SET,
  ): Promise<Review | undefined> {
    return this.inTurn(async () => {
      const { format, passage, answer, answerStart, distractors, question, rowId } = suggestion;
      for (const { id, record, rowId: held } of this.ledger.questions.values()) {
        const sameWords = record.question === question && record.answer === answer;
        const sameRow = record.format === format && record.passage === passage && held === rowId;
        if (sameWords && sameRow && this.ledger.reviews.get(id)!.set === set) return undefined;
      }
      const { components, split, columns, score, truncated, check, alternatives } = suggestion;
      const wording = { format, passage, answer, answerStart, distractors, question };
      const entry: QuestionEntry = {
        ...stampBy(by),
        type: 'question',
        set,
        origin: 'model',
        writer: suggestion.writer,
        record: {
          ...wording,
          explanation: suggestion.explanation,
          components,
          split,
          columns,
          source: storedSource(this.project, suggestion.source),
        },
        rowId,
        ...(Number.isFinite(score) && { score }),
        truncated,
        check,
        alternatives: alternatives?.map(({ question, check }) => ({ question, check })),
      };
      return (await this.save([entry], await shelfFor(this.project, suggestion)))[0];
    });
  }

  /** Saves a question of the author's own, as accepted. */
  write(written: Written, by: string): Promise<Review> {
    return this.inTurn(async () => {
      const { set, format, passage, components, split, source } = written;
      const wording = wordingOf(written, format, passage);
      const record = {
        ...wording,
        passage,
        components,
        split,
        source: storedSource(this.project, source),
      };
      const entry: Entry = { ...stampBy(by), type: 'question', set, origin: 'human', record };
      const entries = [entry, this.decision(entry.id, 'accepted', by)];
      return (await this.save(entries, await shelfFor(this.project, written)))[0]!;
    });
  }

  /** Saves a decision, which replaces every earlier one and so settles a dispute. */
  decide({ id, status, edit }: Decision, by: string): Promise<Review> {
    return this.inTurn(async () => {
      const question = this.ledger.questions.get(id);
      if (!question) {
        throw new InputError('That question is no longer in the review logs. Reopen the page.');
      }
      const decision = this.decision(id, status, by);
      if (edit) decision.edit = editOf(question, this.ledger.reviews.get(id)!.record, edit);
      if (edit) await requireShareable(this.project, this.ledger, id, decision.edit?.passage);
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
  acceptAll(chosen: Chosen, by: string): Promise<Review[]> {
    return this.inTurn(() => {
      const step = randomUUID();
      const ids = this.idsOf(chosen);
      return this.save(ids.map((id) => ({ ...this.decision(id, 'accepted', by), step })));
    });
  }

  /** Takes back this clone's latest step, and returns its questions: none, if there is no step. */
  undo(by: string): Promise<Review[]> {
    return this.inTurn(() => {
      const { own, questions, histories } = this.ledger;
      const present = own.filter(({ question }) => questions.has(question));
      return this.save(
        lastStep(present, histories).flatMap((decision) =>
          undoing(decision, histories.get(decision.question)!, by),
        ),
      );
    });
  }

  /** Gives each question the set, or the source's path, that `to` has for it. */
  move(to: (review: Review) => Destination | undefined, by: string): Promise<Review[]> {
    return this.inTurn(() =>
      this.save(
        this.all().flatMap((review) => {
          const place = to(review);
          return place ? this.moveOf(review.record.id, place, by) : [];
        }),
      ),
    );
  }

  /** The decisions that this takes are one step, to be undone together. */
  revise(revisions: Revision[], by: string): Promise<Review[]> {
    return this.inTurn(() => {
      const step = randomUUID();
      const present = revisions.filter(({ id }) => this.ledger.questions.has(id));
      const entries = present.flatMap(({ id, file, now, status }): Entry[] => {
        const moves = [file && { file }, now && { now }].flatMap((to) =>
          to ? this.moveOf(id, to, by) : [],
        );
        if (!status) return moves;
        const decision = { ...this.decision(id, 'pending', by), step };
        if (status === 'outdated')
          return [...moves, { ...decision, status: 'rejected', outdated: true }];
        // The source's new text takes the place of the author's copy of the old one.
        return [
          ...moves,
          { ...decision, edit: decision.edit && { ...decision.edit, passage: undefined } },
        ];
      });
      return this.save(entries);
    });
  }

  /** Takes the questions' text out of every log. Nothing undoes that. */
  erase(ids: string[], by: string): Promise<void> {
    return this.inTurn(async () => {
      const entries = ids.map((question): Entry => ({ ...stampBy(by), type: 'erasure', question }));
      for (const [shelf, some] of byShelf(entries, this.ledger))
        await this.logs.append(some, shelf);
      await this.blank(new Set([...ids, ...this.ledger.erased]));
    });
  }

  /** Moves the chosen questions from this clone's local logs to the shared ones. Returns how many. */
  share(chosen: Chosen, by: string): Promise<number> {
    return this.inTurn(async () => {
      const ids = this.idsOf((review) => review.local === true && chosen(review));
      const entries = ids.flatMap((id) => this.ledger.entriesOn(id));
      if (ids.length === 0) return 0;
      await this.logs.share(
        entries.map((each) => (each.type === 'question' ? { ...each, shared: true } : each)),
      );
      // This clone goes on knowing a source outside the project.
      const links = ids.flatMap((id) => {
        const file = this.ledger.reviews.get(id)!.record.source?.file ?? '';
        return isAbsolute(file) ? this.moveOf(id, { file }, by) : [];
      });
      if (links.length > 0) await this.logs.append(links, 'local');
      const copied = new Set(entries.map(({ id }) => id));
      await this.logs.blank(({ id }) => copied.has(id), { shelves: ['local'] });
      return ids.length;
    });
  }

  private all(): Review[] {
    return [...this.ledger.reviews.values()];
  }

  private idsOf(chosen: Chosen): string[] {
    return this.all()
      .filter(chosen)
      .map(({ record }) => record.id);
  }

  /** A decision that replaces those that stand, and keeps their wording. */
  private decision(question: string, status: Verdict, by: string): DecisionEntry {
    const { histories, reviews } = this.ledger;
    const replaces = standingIn(histories.get(question) ?? new Map()).map(({ id }) => id);
    const edit = reviews.get(question)?.decisions.at(-1)?.edit;
    return { ...stampBy(by), type: 'decision', question, replaces, status, edit };
  }

  private moveOf(question: string, place: Destination, by: string): Entry {
    // A slow clock must not put this move before one that its author has seen.
    const last = Date.parse(this.ledger.movesOf(question).at(-1)?.at ?? '1970');
    const at = new Date(Math.max(Date.now(), last + 1)).toISOString();
    const stored = 'file' in place ? storedSource(this.project, place) : place;
    return { ...stampBy(by), at, type: 'move', question, ...stored };
  }

  /** Runs calls one at a time, so that each decision knows the one before it. */
  private inTurn<T>(work: () => T | Promise<T>): Promise<T> {
    const call = this.lastCall.then(() => this.refresh()).then(work);
    this.lastCall = call.catch(() => undefined);
    return call;
  }

  private async refresh(): Promise<void> {
    const read = await this.logs.readIfChanged();
    if (read) [this.ledger, this.problems] = [new Ledger(read.logs), read.problems];
  }

  /** Returns the questions that the entries are about, as they now stand. */
  private async save(entries: Entry[], shelf?: Shelf): Promise<Review[]> {
    if (this.ledger.hasRemains) await this.blank(this.ledger.erased);
    const changed = [];
    for (const [place, some] of shelf
      ? new Map([[shelf, entries]])
      : byShelf(entries, this.ledger)) {
      await this.logs.append(some, place);
      changed.push(this.ledger.add(some, place));
    }
    return changed.flat();
  }

  private blank(erased: ReadonlySet<string>): Promise<void> {
    const passages = [...erased].flatMap((id) => this.ledger.entriesOn(id).flatMap(passageIn));
    const isErased = (entry: Entry): boolean =>
      entry.type !== 'erasure' && erased.has(subjectOf(entry));
    return this.logs.blank(isErased, { passages });
  }
}
