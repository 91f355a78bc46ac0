import type { Check } from '../records/check';
import type { Known } from '../records/question';
import { areNearDuplicates, areVariants, keyWords, shared } from './variants';

/** Two questions on a passage ask one fact if the shorter has this share of its key words in the other. */
const SAME_FACT = 0.6;

/** The questions so far, to tell a new one from a repeat. */
export class Asked {
  private readonly byPassage = new Map<string, Known[]>();
  private readonly byAnswer = new Map<string, Known[]>();
  private readonly verbatim = new Set<string>();

  constructor(known: readonly Known[] = []) {
    for (const one of known) this.add(one);
  }

  add(one: Known): void {
    listed(this.byPassage, one.passage).push(one);
    listed(this.byAnswer, answerKey(one)).push(one);
    this.verbatim.add(verbatimKey(one));
  }

  /** Whether these very words were asked: of the same passage, or for the same answer. */
  has(one: Known): boolean {
    const words = wordsOf(one.question);
    return (
      this.verbatim.has(verbatimKey(one)) ||
      this.beside(one).some(({ question }) => wordsOf(question) === words)
    );
  }

  /** That, or most of its key words were, of the same passage and for the same answer. */
  hasNearly(one: Known): boolean {
    const [question, answer] = [keyWords(one.question ?? ''), keyWords(one.answer ?? '')];
    const isNear = (other: Known): boolean =>
      areVariants(answer, keyWords(other.answer ?? '')) &&
      areNearDuplicates(question, keyWords(other.question ?? ''));
    return this.has(one) || this.beside(one).some(isNear);
  }

  /**
   * That, or its fact was: in other words, in another format or the other way round. A rejected
   * question leaves its fact open.
   */
  covers(one: Known): boolean {
    const fact = factOf(one);
    const overlaps = (other: Known): boolean => {
      const theirs = factOf(other);
      return shared(fact, theirs) >= SAME_FACT * Math.min(fact.size, theirs.size);
    };
    const sameAnswer = this.byAnswer.get(answerKey(one)) ?? [];
    const isSameAnswer = (other: Known): boolean =>
      one.format !== 'boolean' && answerKey(other) === answerKey(one);
    return (
      this.hasNearly(one) ||
      this.beside(one).some(
        (other) => !other.rejected && (isSameAnswer(other) || overlaps(other)),
      ) ||
      sameAnswer.some((other) => !other.rejected && areNearDuplicates(fact, factOf(other)))
    );
  }

  /** Rows with no passage have nothing in common. */
  private beside({ passage }: Known): Known[] {
    return (passage !== '' && this.byPassage.get(passage)) || [];
  }
}

export function markedIfRepeat<Row extends Known & { check?: Check }>(row: Row, asked: Asked): Row {
  return row.check && asked.hasNearly(row)
    ? { ...row, check: { ...row.check, passed: false, duplicate: true } }
    : row;
}

export function wordsOf(text = ''): string {
  return (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(' ');
}

function verbatimKey({ question, answer }: Known): string {
  return `${wordsOf(question)}\0${wordsOf(answer)}`;
}

function answerKey({ answer = '' }: Known): string {
  return [...keyWords(answer)].join(' ');
}

const facts = new WeakMap<Known, Set<string>>();

function factOf(one: Known): Set<string> {
  const { format, question = '', answer = '' } = one;
  if (!facts.has(one))
    facts.set(one, keyWords(format === 'boolean' ? question : `${question} ${answer}`));
  return facts.get(one)!;
}

function listed(lists: Map<string, Known[]>, key: string): Known[] {
  if (!lists.has(key)) lists.set(key, []);
  return lists.get(key)!;
}
