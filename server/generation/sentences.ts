/* eslint-disable @typescript-eslint/unbound-method -- wink's selectors are plain functions. */
import model from 'wink-eng-lite-web-model';
import winkNLP, { type PartOfSpeech, type WinkMethods } from 'wink-nlp';
import type { Range } from '../encoding/tokenizer';

export interface Word extends Range {
  text: string;
  tag: PartOfSpeech;
}

/** A run of a sentence's words, `to` excluded. */
export interface Run {
  from: number;
  to: number;
}

export interface Sentence extends Range {
  words: Word[];
  /** The dates and amounts in it, with the tagger's name for each: DATE, MONEY, CARDINAL… */
  entities: (Run & { type: string })[];
}

const HARD_WRAP = /(?<!\n[ \t\r]*)\n(?![ \t\r]*(\n|[-*•] |\d+[.)] ))/g;

let tagger: WinkMethods | undefined;

/** A passage's sentences, with the part of speech and the place of every word. */
export function sentencesOf(passage: string): Sentence[] {
  tagger ??= winkNLP(model, ['sbd', 'pos', 'ner']);
  const { its } = tagger;
  const plain = plainText(passage);
  const document = tagger.readDoc(plain);
  const tags = document.tokens().out(its.pos) as PartOfSpeech[];
  const sentenceSpans = document.sentences().out(its.span) as unknown as [number, number][];
  const entitySpans = document.entities().out(its.span) as unknown as [number, number][];
  const entityTypes = document.entities().out(its.type);

  let cursor = 0;
  const words = document
    .tokens()
    .out()
    .map((token, index): Word | undefined => {
      const start = plain.indexOf(token, cursor);
      if (start < 0 || token.trim() === '') return undefined;
      cursor = start + token.length;
      return { start, end: cursor, text: passage.slice(start, cursor), tag: tags[index]! };
    });
  const entityAt = new Map(entitySpans.map(([first], index) => [first, index]));

  const sentences = sentenceSpans.flatMap(([first, last]) => {
    const sentence: Sentence = { start: 0, end: 0, words: [], entities: [] };
    for (let index = first; index <= last; index++) {
      const entity = entityAt.get(index);
      if (entity !== undefined) {
        const from = sentence.words.length;
        const end = Math.min(entitySpans[entity]![1], last) + 1;
        const to = from + words.slice(index, end).filter(Boolean).length;
        sentence.entities.push({ from, to, type: entityTypes[entity]! });
      }
      if (words[index]) sentence.words.push(words[index]!);
    }
    if (sentence.words.length === 0) return [];
    return { ...sentence, start: sentence.words[0]!.start, end: sentence.words.at(-1)!.end };
  });
  mendEdges(sentences, tagger);
  return sentences;
}

/** Undoes two habits of the tagger at the edges of a sentence. */
function mendEdges(sentences: Sentence[], nlp: WinkMethods): void {
  const inner = new Set(sentences.flatMap(({ words }) => words.slice(1).map(({ text }) => text)));
  for (const { words } of sentences) {
    // An opening capital misleads it ("Water boils", "Tom ran"), so look at the word's other uses.
    const first = words[0]!;
    if (inner.has(first.text)) {
      if (first.tag === 'NOUN' && /^\p{Lu}/u.test(first.text)) first.tag = 'PROPN';
    } else if (first.tag === 'PROPN') {
      const lower = first.text.toLowerCase();
      const alone = nlp.readDoc(lower);
      const tags = alone.tokens().out(nlp.its.pos) as PartOfSpeech[];
      if (tags.length === 1 && !alone.isOOV(lower)) first.tag = tags[0]!;
    }
    // It leaves the full stop on a last letter: "below 3 m."
    const last = words.at(-1)!;
    if (/^°?\p{L}\.$/u.test(last.text)) {
      last.text = last.text.slice(0, -1);
      last.end--;
    }
  }
}

/**
 * The passage as the tagger reads best, unit for unit so that offsets carry over. It breaks words at
 * letters such as "ř", takes a line end for a word and the "C." of "°C." for an initial, knows no
 * minus but the hyphen, and is slow on very long unbroken runs.
 */
function plainText(passage: string): string {
  return passage
    .replace(/[^\S\n]/g, ' ')
    .replace(HARD_WRAP, ' ')
    .replace(/\S{100,}/g, (run) => ' '.repeat(run.length))
    .replace(/(?!\p{ASCII})[\p{LC}\p{M}]/gu, (letter) => {
      const base = /^[a-z]/i.exec(letter.normalize('NFD'))?.[0];
      return (base ?? (/\p{Lu}/u.test(letter) ? 'X' : 'x')).repeat(letter.length);
    })
    .replace(/’/g, "'")
    .replace(/−/g, '-')
    .replace(/(?<=°[CF])\.(?=\s+\p{Lu})/gu, '!');
}
