// Whether a question's answer still stands once its passage is edited. It goes by the words alone,
// so that it needs no model. What it cannot be sure of is `reworded`, which the author reads again.
import { type Term, termsOf } from '../../answering/check/terms';
import { sentencesOf } from '../../encoding/sentences';
import { findAnswer, type Span } from '../../language/span';
import type { Example } from '../../records/example';
import { likenessOf, wordsOf } from './matching';

type Asked = Pick<Example, 'format' | 'passage' | 'question' | 'answer' | 'answerStart'>;

export interface Standing {
  /**
   * `untouched`: the sentences that the question rests on are as they were. `reworded`: they are
   * not, but the answer, and the question's names and numbers, are still there. `fallen`: not so.
   */
  verdict: 'untouched' | 'reworded' | 'fallen';
  /** The answer in the new text or, where only it was changed, the words that took its place. */
  answer?: Span;
}

export function standingOf(asked: Asked, now: string): Standing {
  const { format, passage, question = '', answer = '', answerStart } = asked;
  const [before, after] = [sentencesIn(passage), sentencesIn(now)];
  const isYesNo = format === 'boolean';
  const span = isYesNo ? undefined : findAnswer(passage, answer, answerStart);
  const home = span && before.findLast(({ start }) => start <= span.start);
  const likest = likestOf(before, isYesNo ? question : `${question} ${answer}`);
  const pairs = [...new Set([home ?? likest, likest])].map((old) => ({
    old,
    young: after.find(({ text }) => text === old.text) ?? likestOf(after, old.text),
  }));
  const { old, young } = pairs[0]!;

  const changes = pairs.map((pair) => changeOf(pair.old.text, pair.young.text));
  const gone = without(termsOf(passage), termsOf(now));
  const replaced = changes.flatMap((change) => change.replaced);
  const lost = [...gone.filter(({ kind }) => kind === 'amount'), ...replaced];
  const offset = span ? span.start - old.start : 0;
  const found = span && findAnswer(now, answer, young.start + offset);
  const hasFallen =
    changes.some(({ isNegated }) => isNegated) ||
    sharesAny(termsOf(`${question}, ${isYesNo ? '' : answer}`), lost) ||
    (isYesNo
      ? replaced.length > 0
      : span && format !== 'abstractive'
        ? !found
        : isMostlyAmong(termsOf(answer), gone));

  const kept = found && { start: found.start, text: now.slice(found.start, found.end) };
  if (hasFallen) return { verdict: 'fallen', answer: span && successorOf(span, old, young) };
  const isUntouched = pairs.every((pair) => pair.old.text === pair.young.text);
  return { verdict: isUntouched ? 'untouched' : 'reworded', answer: kept };
}

function sentencesIn(text: string): Span[] {
  return sentencesOf(text).map(({ start, end }) => ({ start, text: text.slice(start, end) }));
}

function likestOf(sentences: Span[], text: string): Span {
  const words = wordsOf(text);
  const likeness = sentences.map((sentence) => likenessOf(words, wordsOf(sentence.text)));
  return sentences[likeness.indexOf(Math.max(...likeness))] ?? { start: 0, text: '' };
}

/** The names and numbers that gave way to others of their kind, and whether a "not" came or went. */
function changeOf(old: string, young: string): { replaced: Term[]; isNegated: boolean } {
  const [before, after] = [termsOf(old), termsOf(young)];
  const gained = new Set(without(after, before).map(({ kind }) => kind));
  const negations = (terms: Term[]): number =>
    terms.filter(({ kind }) => kind === 'negation').length;
  return {
    replaced: without(before, after).filter(
      ({ kind }) => (kind === 'amount' || kind === 'name') && gained.has(kind),
    ),
    isNegated: negations(before) !== negations(after),
  };
}

/** What to ask about instead: the words in the answer's place, or else the answer, if it is still there. */
function successorOf(
  span: { start: number; end: number },
  old: Span,
  young: Span,
): Span | undefined {
  const [from, to] = [span.start - old.start, span.end - old.start];
  const [lead, answer, trail] = [
    old.text.slice(0, from),
    old.text.slice(from, to),
    old.text.slice(to),
  ];
  const isInPlace = young.text.startsWith(lead) && young.text.endsWith(trail);
  const text = isInPlace ? young.text.slice(from, young.text.length - trail.length) : answer;
  const found = findAnswer(young.text, text, from);
  return (
    found && { start: young.start + found.start, text: young.text.slice(found.start, found.end) }
  );
}

function without(terms: Term[], others: Term[]): Term[] {
  const keys = new Set(others.map(({ key }) => key));
  return terms.filter(({ key, kind }) => kind !== 'function' && !keys.has(key));
}

/** An answer in the author's own words may lose a few of them to a rewording. */
function isMostlyAmong(terms: Term[], gone: Term[]): boolean {
  return 2 * without(terms, gone).length <= without(terms, []).length;
}

function sharesAny(terms: Term[], others: Term[]): boolean {
  return others.some(({ key }) => terms.some((term) => term.key === key));
}
