// Which sentences of a passage the masked LM reads together, and in what order.
import { sentencesOf } from '../../encoding/sentences';
import type { Word } from '../../encoding/word-piece';

/** Runs of neighbouring words, in the passage's order. */
export type Excerpt = Word[][];

export interface ExcerptSize {
  /** An excerpt takes no further sentence beyond this many tokens. */
  usual: number;
  /** A sentence with more is cut into overlapping parts. */
  most: number;
}

/** Any answer that the masks can hold lies whole in some part of a sentence, with context to spare. */
const OVERLAP_TOKENS = 96;
/** The shares of its neighbours' matches that a sentence gets: it may call their subject "it". */
const FROM_PREVIOUS = 0.25;
const FROM_NEXT = 0.1;

/** The whole passage, with the sentences that are most like the question first. */
export function excerptsOf(
  passage: string,
  words: readonly Word[],
  question: readonly Word[],
  size: ExcerptSize,
): Excerpt[] {
  const sentences = bySentence(passage, words).flatMap((sentence) => partsOf(sentence, size.most));
  const groups: number[][] = [];
  let left = 0;
  for (const index of ranked(sentences, question)) {
    const tokens = tokensIn(sentences[index]!);
    if (tokens > left) {
      groups.push([]);
      left = size.usual;
    }
    groups.at(-1)!.push(index);
    left -= tokens;
  }
  const previous = new Map(words.map((word, at) => [word, words[at - 1]]));
  return groups.map((group) => {
    const runs: Excerpt = [];
    for (const index of group.sort((a, b) => a - b)) {
      const sentence = sentences[index]!;
      const run = runs.at(-1);
      if (run && run.at(-1) === previous.get(sentence[0]!)) run.push(...sentence);
      else runs.push([...sentence]);
    }
    return runs;
  });
}

function bySentence(passage: string, words: readonly Word[]): Word[][] {
  const starts = new Set(sentencesOf(passage).map(({ start }) => start));
  const sentences: Word[][] = [];
  for (const word of words) {
    if (sentences.length === 0 || starts.has(word.start)) sentences.push([]);
    sentences.at(-1)!.push(word);
  }
  return sentences;
}

function partsOf(sentence: Word[], most: number): Word[][] {
  const overlap = Math.min(OVERLAP_TOKENS, Math.floor(most / 2));
  const parts: Word[][] = [];
  for (let first = 0; ;) {
    const count = Math.max(1, countWithin(sentence.slice(first, first + most), most));
    const part = sentence.slice(first, first + count);
    parts.push(part);
    if (first + count === sentence.length) return parts;
    first += Math.max(1, count - countWithin(part.toReversed(), overlap));
  }
}

/** The sentences' indices, best first. A word counts for less the more sentences have it. */
function ranked(sentences: readonly Word[][], question: readonly Word[]): number[] {
  const stemsOf = (words: readonly Word[]): Set<number> => new Set(words.map(({ ids }) => ids[0]!));
  const stems = sentences.map(stemsOf);
  const matches = sentences.map(() => 0);
  for (const stem of stemsOf(question)) {
    const holders = [...stems.keys()].filter((index) => stems[index]!.has(stem));
    for (const index of holders) matches[index]! += 1 / holders.length;
  }
  const scores = matches.map(
    (own, at) => own + FROM_PREVIOUS * (matches[at - 1] ?? 0) + FROM_NEXT * (matches[at + 1] ?? 0),
  );
  return [...scores.keys()].sort((a, b) => scores[b]! - scores[a]!);
}

function tokensIn(words: readonly Word[]): number {
  return words.reduce((sum, { ids }) => sum + ids.length, 0);
}

/** How many of the first words fit in `tokens`. */
function countWithin(words: readonly Word[], tokens: number): number {
  const tooMany = words.findIndex(({ ids }) => (tokens -= ids.length) < 0);
  return tooMany < 0 ? words.length : tooMany;
}
