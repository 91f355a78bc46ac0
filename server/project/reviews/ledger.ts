import {
  type DecisionEntry,
  type Entry,
  type MoveEntry,
  type QuestionEntry,
  subjectOf,
} from './entry';
import type { Log, Shelf } from './log';
import { byTime, type Review, reviewOf } from './state';

/** What the entries of all the logs come to. */
export class Ledger {
  readonly questions = new Map<string, QuestionEntry>();
  /** By question. */
  readonly histories = new Map<string, Map<string, DecisionEntry>>();
  /** Oldest first. */
  readonly reviews = new Map<string, Review>();
  /** This clone's decisions, in the order in which they were made. */
  readonly own: DecisionEntry[];
  readonly erased = new Set<string>();
  /** Whether a merge, or a crash, has left lines of an erased question. */
  readonly hasRemains: boolean;
  private readonly moves = new Map<string, MoveEntry[]>();
  private readonly shared = new Set<string>();

  constructor(logs: Log[]) {
    for (const { entries, shelf } of logs) for (const entry of entries) this.take(entry, shelf);
    this.hasRemains = [...this.erased].some((id) => this.entriesOn(id).length > 0);
    for (const id of this.erased) this.questions.delete(id);
    for (const { id } of [...this.questions.values()].sort(byTime)) this.update(id);
    const decisions = logs
      .filter(({ isOwn }) => isOwn)
      .map(({ entries }) => entries.filter((entry) => entry.type === 'decision'));
    this.own = [
      ...new Map(decisions.reduce(interleaved, []).map((each) => [each.id, each])).values(),
    ];
  }

  /** Takes in what this clone has just saved. Returns the questions that it is about. */
  add(entries: Entry[], shelf: Shelf): Review[] {
    for (const entry of entries) {
      this.take(entry, shelf);
      if (entry.type === 'decision') this.own.push(entry);
    }
    return [...new Set(entries.map(subjectOf))].map((id) => this.update(id));
  }

  shelfOf(question: string): Shelf {
    return this.shared.has(question) ? 'shared' : 'local';
  }

  entriesOn(id: string): Entry[] {
    const decisions = this.histories.get(id)?.values() ?? [];
    return [this.questions.get(id) ?? [], ...decisions, ...this.movesOf(id)].flat();
  }

  /** Oldest first. */
  movesOf(id: string): MoveEntry[] {
    return this.moves.get(id)?.toSorted(byTime) ?? [];
  }

  private take(entry: Entry, shelf: Shelf): void {
    switch (entry.type) {
      case 'question':
        this.questions.set(entry.id, entry);
        if (shelf === 'shared') this.shared.add(entry.id);
        return;
      case 'decision': {
        const history = this.histories.get(entry.question) ?? new Map<string, DecisionEntry>();
        this.histories.set(entry.question, history.set(entry.id, entry));
        return;
      }
      case 'move':
        this.moves.set(entry.question, [...this.movesOf(entry.question), entry]);
        return;
      case 'erasure':
        this.erased.add(entry.question);
    }
  }

  private update(id: string): Review {
    const entry = this.movesOf(id).reduce(moved, this.questions.get(id)!);
    const review = reviewOf(entry, this.histories.get(id));
    if (!this.shared.has(id)) review.local = true;
    this.reviews.set(id, review);
    return review;
  }
}

function moved(entry: QuestionEntry, { set = entry.set, file, now }: MoveEntry): QuestionEntry {
  const source = file === undefined ? entry.record.source : { ...entry.record.source, file };
  const record = { ...entry.record, source };
  if (!now) return { ...entry, set, record };
  const { passage, topic, answerStart = record.answerStart, range, reworded } = now;
  const components =
    topic === undefined ? record.components : { ...record.components, Topic: topic };
  const alternatives = entry.alternatives?.map(({ question }) => ({ question, check: undefined }));
  return {
    ...entry,
    set,
    record: {
      ...record,
      passage,
      answerStart,
      components,
      source: source && { file: source.file, ...range },
    },
    ...(reworded && { check: undefined, alternatives }),
  };
}

/** Two logs as one, by time. Each keeps its own order, though a clock was set back. */
function interleaved(first: DecisionEntry[], second: DecisionEntry[]): DecisionEntry[] {
  const all = [];
  let next = 0;
  for (const entry of first) {
    while (next < second.length && byTime(second[next]!, entry) < 0) all.push(second[next++]!);
    all.push(entry);
  }
  return all.concat(second.slice(next));
}
