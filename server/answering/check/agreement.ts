import { unitOf } from '../../language/units';
import { wordF1 } from '../../metrics/answers';
import { type Amount, type Term, termsOf } from './terms';

/** The word F1 at which two answers count as one. It was set on 120 SQuAD training rows. */
const AGREEMENT_F1 = 0.5;
const NEGATIVE_PREFIX = /^(?:un|non|dis|i[nmlr])(?=.{3})/;

/** Something that one answer has against another. */
type Objection = (own: Term[], other: Term[]) => boolean;

/**
 * Whether two answers differ in a number, a sign, a unit, a date, a name or a negation, whatever
 * words they share. To say more is not to differ: "1861" goes with "12 May 1861".
 */
export function conflict(a: string, b: string): boolean {
  return termsConflict(termsOf(a), termsOf(b));
}

/** Whether two answers say the same thing: enough shared words, and nothing that sets them apart. */
export function sameAnswer(a: string, b: string): boolean {
  const [first, second] = [termsOf(a), termsOf(b)];
  if (first.length === 0 || second.length === 0) return a.trim() === b.trim();
  if (termsConflict(first, second) || contrast(first, second)) return false;
  // "In spring" and "in winter" share half of their words, and nothing of their meaning.
  const [topics, others] = [first.filter(hasContent), second.filter(hasContent)];
  if (topics.length + others.length > 0 && wordF1(keysOf(topics), keysOf(others)) === 0)
    return false;
  return wordF1(keysOf(first), keysOf(second)) >= AGREEMENT_F1;
}

function termsConflict(a: Term[], b: Term[]): boolean {
  const mutual: Objection[] = [hasOtherAmount, hasOtherName, hasOtherTitle];
  const oneSided: Objection[] = [hasWiderRange, denies];
  return (
    mutual.some((objects) => objects(a, b) && objects(b, a)) ||
    oneSided.some((objects) => objects(a, b) || objects(b, a))
  );
}

function hasContent({ kind }: Term): boolean {
  return kind === 'content' || kind === 'name' || kind === 'amount';
}

function keysOf(terms: Term[]): string[] {
  return terms.flatMap((term) =>
    term.kind === 'amount' ? [term.key, ...term.units] : [unitOf(term.key) ?? term.key],
  );
}

function has(terms: Term[], key: string): boolean {
  return terms.some((term) => term.key === key);
}

function hasOtherAmount(own: Term[], other: Term[]): boolean {
  return own.some(
    (mine) =>
      mine.kind === 'amount' &&
      !other.some(
        (theirs) =>
          theirs.kind === 'amount' &&
          mine.key === theirs.key &&
          boundsAgree(mine, theirs) &&
          measuresAgree(measureOf(mine, own), measureOf(theirs, other)),
      ),
  );
}

function boundsAgree(a: Amount, b: Amount): boolean {
  return a.bound === b.bound || (!a.bound && b.boundInWords) || (!b.bound && a.boundInWords);
}

/** An amount's units, or else the words for what it counts. A year counts nothing. */
function measureOf(amount: Term & Amount, terms: Term[]): string[] {
  if (amount.units.length > 0 || /^(?:1\d|20)\d\ds?$/.test(amount.key)) return amount.units;
  const after = terms.slice(terms.indexOf(amount) + 1);
  const end = after.findIndex(({ kind }) => kind !== 'content');
  return keysOf(end < 0 ? after : after.slice(0, end));
}

function measuresAgree(a: string[], b: string[]): boolean {
  return a.every((unit) => b.includes(unit)) || b.every((unit) => a.includes(unit));
}

/** One end of a range is not the range. */
function hasWiderRange(own: Term[], other: Term[]): boolean {
  return own.some(
    (term) =>
      term.kind === 'amount' &&
      term.rangeWith !== undefined &&
      has(other, term.key) &&
      !has(other, term.rangeWith),
  );
}

function hasOtherName(own: Term[], other: Term[]): boolean {
  return own.some((term) => term.kind === 'name' && !isEchoed(term, other, own));
}

/** Whether the other answer has a term too, if only as initials: "J." for "John", "UN" for a body. */
function isEchoed({ key, kind }: Term, other: Term[], own: Term[]): boolean {
  if (has(other, key)) return true;
  if (kind !== 'name') return false;
  const initials = (terms: Term[]): string =>
    terms.map((term) => (term.kind === 'name' ? term.key.charAt(0) : '')).join('');
  const spelledOut = other.filter((term) => term.key.length > 2 && !has(own, term.key));
  return (
    initials(spelledOut).includes(key) ||
    (key.length > 2 && other.some((term) => term.kind === 'name' && term.key === key.charAt(0)))
  );
}

function hasOtherTitle(own: Term[], other: Term[]): boolean {
  return own.some(({ kind, key }) => kind === 'title' && !has(other, key));
}

/** Whether an answer negates what the other affirms. "Coal, not salt" does not deny "coal". */
function denies(own: Term[], other: Term[]): boolean {
  const [mine, theirs] = [claimsOf(own, other), claimsOf(other, own)];
  const flipped = (key: string): boolean =>
    !mine.affirmed.includes(key) && !theirs.denied.includes(key) && theirs.affirmed.includes(key);
  if (mine.denied.some(flipped)) return true;
  const negates = (terms: Term[]): boolean => terms.some(({ kind }) => kind === 'negation');
  if (!negates(own) || negates(other) || theirs.denied.length > 0) return false;
  return (
    theirs.affirmed.length === 0 || theirs.affirmed.some((key) => !mine.affirmed.includes(key))
  );
}

/** "Unsafe" counts as "not safe" where the other answer speaks of "safe". */
function claimsOf(own: Term[], other: Term[]): { affirmed: string[]; denied: string[] } {
  const claims = { affirmed: [] as string[], denied: [] as string[] };
  for (const { key, negated } of own.filter(hasContent)) {
    const base = key.replace(NEGATIVE_PREFIX, '');
    const prefixed = base !== key && has(other, base) && !has(other, key) && !has(own, base);
    claims[prefixed === negated ? 'affirmed' : 'denied'].push(prefixed ? base : key);
  }
  return claims;
}

/**
 * Whether each answer puts a word of its own before a shared one: "active transport" and "passive
 * transport". With only two words to go on, after it too: "cell wall" and "cell membrane".
 */
function contrast(a: Term[], b: Term[]): boolean {
  const modified = (own: Term[], other: Term[]): string[] =>
    own
      .filter((head, at) => {
        const before = own[at - 1];
        return before && hasContent(head) && hasContent(before) && !isEchoed(before, other, own);
      })
      .map(({ key }) => key);
  const differ = (first: Term[], second: Term[]): boolean =>
    modified(first, second).some((head) => modified(second, first).includes(head));
  const [first, second] = [a.filter(hasContent), b.filter(hasContent)];
  const short = first.length === 2 && second.length === 2;
  return (
    differ(a, b) ||
    (short && (differ(first, second) || differ(first.toReversed(), second.toReversed())))
  );
}
