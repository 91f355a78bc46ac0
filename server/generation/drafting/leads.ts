// Where in a text to ask: short runs of whole sentences, like those that the starter learned on.
import { sentencesOf } from '../../encoding/sentences';
import type { Range } from '../../encoding/tokenizer';
import type { Passage } from '../../records/example';
import { figuresIn } from './figures';

/** A stretch of a passage to draft questions on. */
export interface Lead extends Range {
  passage: Passage;
  /** The one sentence to ask about. Absent: the model chooses. */
  focus?: Range;
  /** The words to ask for. Absent: the model chooses. */
  answer?: Range;
}

const WORDS = { stretch: 60, sentence: 90, fragment: 3, unfinished: 7, focus: 6 };
const LEADS_IN = /:\s*$|\b(the following|as follows|(shown|listed|described|see) below)\b/i;
const ENDS_A_SENTENCE = /[.!?…。]\W*$/u;
/** These scripts put no spaces between words, which have about two letters or more. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
/** Such a sentence means little without the one before it. */
const LOOKS_BACK =
  /^(it|its|they|their|he|his|she|her|this|these|that|those|such|however|otherwise|instead|thus)\b/i;

/** Why a passage is not worth the model's time. Nothing, if it may be. */
export function reasonToPassOver({ text }: Passage): string | undefined {
  const words = wordsIn(text) + (text.match(UNSPACED)?.length ?? 0) / 2;
  if (words <= (ENDS_A_SENTENCE.test(text) ? WORDS.fragment : WORDS.unfinished)) {
    return 'It is a fragment, too short to ask about.';
  }
  return statementsOf(text).length === 0 ? 'It only leads in to what follows.' : undefined;
}

/** The passage in stretches of about equal length. */
export function stretchesOf(passage: Passage): Lead[] {
  const { text } = passage;
  const sentences = statementsOf(text);
  const total = wordsIn(text.slice(0, sentences.at(-1)?.end));
  const share = total / Math.ceil(total / WORDS.stretch);
  const leads: Lead[] = [];
  let held = Infinity;
  for (const [at, { start, end }] of sentences.entries()) {
    const words = wordsIn(text.slice(start, end));
    if (held + words / 2 > share) {
      leads.push({ passage, start: openingOf(at, sentences, text), end });
      held = 0;
    }
    leads.at(-1)!.end = end;
    held += words;
  }
  return leads;
}

/** Each sentence that may hold a fact. With its neighbours in view, the model would ask about them. */
export function focusesOf(passage: Passage): Lead[] {
  const { text } = passage;
  const sentences = statementsOf(text);
  if (sentences.length === 1) return [];
  return sentences
    .map((focus, at) => ({ passage, start: openingOf(at, sentences, text), end: focus.end, focus }))
    .filter(({ focus }) => wordsIn(text.slice(focus.start, focus.end)) >= WORDS.focus);
}

/** Each sentence that has a date or a quantity, with the first of them as its answer. */
export function figuresOf(passage: Passage): Lead[] {
  const { text } = passage;
  const sentences = statementsOf(text);
  return sentences.flatMap((focus, at) => {
    const sentence = text.slice(focus.start, focus.end);
    const [figure] = figuresIn(sentence);
    if (!figure || wordsIn(sentence) < WORDS.focus) return [];
    const answer = { start: focus.start + figure.start, end: focus.start + figure.end };
    return { passage, start: openingOf(at, sentences, text), end: focus.end, focus, answer };
  });
}

/** Where to start reading, for a sentence to be understood. */
function openingOf(at: number, sentences: Range[], text: string): number {
  const { start, end } = sentences[at]!;
  return at > 0 && LOOKS_BACK.test(text.slice(start, end)) ? sentences[at - 1]!.start : start;
}

/** The whole sentences that hold a range, and as many neighbours as a stretch has room for. */
export function around(range: Range, text: string): Range {
  const sentences = piecesOf(text);
  let first = Math.max(
    0,
    sentences.findIndex(({ end }) => end > range.start),
  );
  let last = Math.max(
    first,
    sentences.findLastIndex(({ start }) => start < range.end),
  );
  const fits = (from: number, to: number): boolean =>
    from >= 0 &&
    to < sentences.length &&
    wordsIn(text.slice(sentences[from]!.start, sentences[to]!.end)) <= WORDS.stretch;
  if (first > 0 && LOOKS_BACK.test(text.slice(sentences[first]!.start))) first--;
  while (fits(first - 1, last)) first--;
  while (fits(first, last + 1)) last++;
  return { start: sentences[first]?.start ?? 0, end: sentences[last]?.end ?? text.length };
}

export function textAt({ passage }: Lead, { start, end }: Range): string {
  return passage.text.slice(start, end);
}

/** A passage's sentences, without a last one that only announces a list, a table or some code. */
function statementsOf(text: string): Range[] {
  const sentences = piecesOf(text);
  const last = sentences.at(-1);
  const sentence = text.slice(last?.start, last?.end);
  // What it announces may be here already, after its colon.
  const announces = LEADS_IN.test(sentence) && !/:\s+\S/.test(sentence);
  return announces ? sentences.slice(0, -1) : sentences;
}

/** Sentences, with any that runs on and on (a transcript has no full stops) in pieces. */
function piecesOf(text: string): Range[] {
  const piece = new RegExp(`\\S+(?:\\s+\\S+){0,${WORDS.sentence - 1}}`, 'g');
  return sentencesOf(text).flatMap(({ start, end }) =>
    [...text.slice(start, end).matchAll(piece)].map(({ 0: words, index }) => ({
      start: start + index,
      end: start + index + words.length,
    })),
  );
}

function wordsIn(text: string): number {
  return text.match(/\S+/g)?.length ?? 0;
}
