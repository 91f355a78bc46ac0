// Which passages to ask about, and in what order.
import { unseenSigns } from '../../decoding/spelling';
import type { Tokenizer } from '../../encoding/tokenizer';
import { isForeign } from '../../language/foreign';
import type { Passage } from '../../records/example';
import { type Kind, KINDS } from '../../starter/prompts';
import { InputError } from '../../system/errors';
import type { Reporter } from '../../system/reporter';
import { unseenRemedy } from '../request';
import { figuresOf, focusesOf, type Lead, reasonToPassOver, stretchesOf, textAt } from './leads';

const MOST_LISTED_CHARACTERS = 30;
/** An English book may quote this much in other languages with no warning. */
const MOST_FOREIGN = 0.1;
/** Options come from this many passages on either side. */
const NEIGHBOURS = 20;
/** The questions whose answer is no mostly come from such sentences. */
const DENIES = /\b(not|no|never|cannot|neither|without|unlike|rather than|instead of)\b|n['’]t\b/i;
/** Multiples of this, less their whole parts, fall evenly however few are taken. */
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** The passages that the model can read. What it cannot see is reported. */
export function legible(all: Passage[], tokenizer: Tokenizer, reporter: Reporter): Passage[] {
  const written = all.filter(({ text }) => text.trim() !== '');
  if (written.length === 0) {
    throw new InputError('There is no prose to ask about. Give at least one sentence of text.');
  }
  const passages = written.filter(({ text }) => tokenizer.seesMostOf(text));
  if (passages.length < written.length) {
    const place =
      passages.length === 0
        ? 'this text'
        : `${written.length - passages.length} of the ${written.length} passages`;
    reporter.warn(
      `The model cannot see most of the letters in ${place}, and asks nothing there. ${unseenRemedy()}`,
    );
  }
  reportForeign(passages, reporter);
  reportUnseen(
    passages.map(({ text }) => text),
    tokenizer,
    reporter,
  );
  return passages;
}

function reportForeign(passages: Passage[], reporter: Reporter): void {
  const foreign = passages.filter(({ text }) => isForeign(text));
  const lengthOf = (some: Passage[]): number =>
    some.reduce((sum, { text }) => sum + text.length, 0);
  if (lengthOf(foreign) <= lengthOf(passages) * MOST_FOREIGN) return;
  const place = foreign.length === passages.length ? 'This text' : 'Much of this text';
  reporter.warn(
    `${place} is not English. The proposals are for English only, so expect poor questions on it.`,
  );
}

export function reportUnseen(texts: string[], tokenizer: Tokenizer, reporter: Reporter): void {
  const unseen = unseenSigns(texts.join(' '), tokenizer);
  const listed = unseen.splice(0, MOST_LISTED_CHARACTERS);
  if (listed.length === 0) return;
  const more = unseen.length > 0 ? ` and ${unseen.length} more` : '';
  reporter.warn(`The model cannot see these characters: ${listed.join(' ')}${more}`);
}

/** The passages that are neither fragments nor lead-ins. The others are reported. */
export function substantial(passages: readonly Passage[], reporter: Reporter): Passage[] {
  return passages.filter((passage) => {
    const reason = reasonToPassOver(passage);
    if (reason !== undefined) reporter.passedOver?.({ ...passage, reason });
    return reason === undefined;
  });
}

/**
 * All the leads for a kind of question: the stretches, and then each sentence in its turn. The
 * first few reach from one end of the text to the other, but for passages that have questions.
 */
export function leadsFor(
  kind: Kind,
  passages: readonly Passage[],
  crowdOn: (passage: Passage) => number,
  { forOptions = false } = {},
): Lead[] {
  const shift = KINDS.indexOf(kind) / KINDS.length;
  const stretches = spread(passages.flatMap(stretchesOf), shift);
  const focuses = spread(passages.flatMap(focusesOf), shift);
  const denials = focuses.filter(
    (lead) => kind === 'yes-or-no' && DENIES.test(textAt(lead, lead.focus!)),
  );
  const figures = kind === 'short-answer' && forOptions ? passages.flatMap(figuresOf) : [];
  const between = [...denials, ...spread(figures, shift)];
  // The author waits for the first few, and stretches are the likeliest to yield a question.
  const first = stretches.flatMap((lead, at) => [lead, between[at - 2] ?? []].flat());
  return [...new Set([...first, ...between, ...focuses])].sort(
    (a, b) => crowdOn(a.passage) - crowdOn(b.passage),
  );
}

/** In an order whose first few, however many, reach from one end to the other. */
export function spread<Part>(parts: readonly Part[], shift = 0): Part[] {
  return parts
    .map((part, at) => ({ part, place: (shift + (at + 1) * GOLDEN) % 1 }))
    .sort((a, b) => a.place - b.place)
    .map(({ part }) => part);
}

/** Gives the text around each of some passages. */
export function documentAround(passages: readonly Passage[]): (passage: Passage) => string {
  return (passage) => {
    const at = passages.indexOf(passage);
    const near = passages.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1);
    return near.map(({ text }) => text).join('\n');
  };
}
