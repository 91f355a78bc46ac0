import type { Check } from '../answering/check';
import type { Known } from './question';
import { areNearDuplicates, areVariants, keyWords } from './variants';

/** The questions so far, to tell a new one from a repeat. */
export class Asked {
  private readonly byPassage = new Map<string, Known[]>();
  private readonly verbatim = new Set<string>();

  constructor(known: readonly Known[] = []) {
    for (const one of known) this.add(one);
  }

  add(one: Known): void {
    if (!this.byPassage.has(one.passage)) this.byPassage.set(one.passage, []);
    this.byPassage.get(one.passage)!.push(one);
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

  /** Rows with no passage have nothing in common. */
  private beside({ passage }: Known): Known[] {
    return (passage !== '' && this.byPassage.get(passage)) || [];
  }
}

export function markedIfRepeat<Row extends Known & { check?: Check }>(row: Row, asked: Asked): Row {
  return row.check && asked.hasNearly(row)
    ? { ...row, check: { ...row.check, duplicate: true } }
    : row;
}

export function wordsOf(text = ''): string {
  return (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(' ');
}

function verbatimKey({ question, answer }: Known): string {
  return `${wordsOf(question)}\0${wordsOf(answer)}`;
}
