import type { Range } from '../encoding/tokenizer';
import { appealOf } from './appeal';
import { type AnswerKind, candidatesIn } from './candidates';
import { sentencesOf } from './sentences';
import { areNearDuplicates, areVariants, keyWords } from './variants';

/** A span of a passage that is worth asking about. */
export interface Proposal {
  text: string;
  start: number;
  kind: AnswerKind;
  /** The sentence that holds it. */
  sentence: Range;
}

interface Ranked {
  proposal: Proposal;
  words: ReadonlySet<string>;
  appeal: number;
}

/** The appeal that a proposal loses each time the number of better ones like it doubles. */
const CROWDING = { sentence: 0.45, kind: 0.25 };

/**
 * Answers to ask about, best first. Any prefix of the list is varied: it spreads over sentences and
 * kinds, and holds no near-duplicates.
 */
export function proposeAnswers(passage: string): Proposal[] {
  const distinct = withoutDuplicates(byAppeal(allProposals(passage)));
  const overSentences = spread(distinct, ({ sentence }) => sentence.start, CROWDING.sentence);
  return spread(overSentences, ({ kind }) => kind, CROWDING.kind).map(({ proposal }) => proposal);
}

function allProposals(passage: string): Ranked[] {
  const sentences = sentencesOf(passage);
  const uses = new Map<string, number>();
  for (const { text } of sentences.flatMap(({ words }) => words)) {
    for (const word of keyWords(text)) uses.set(word, (uses.get(word) ?? 0) + 1);
  }
  return sentences.flatMap((sentence, index) =>
    candidatesIn(sentence).flatMap((candidate) => {
      const { start } = sentence.words[candidate.from]!;
      const text = passage.slice(start, sentence.words[candidate.to - 1]!.end);
      const words = keyWords(text);
      // A heading or a label is all answer: it leaves nothing to ask with.
      const rest = sentence.words.toSpliced(candidate.from, candidate.to - candidate.from);
      if (words.size === 0 || rest.every(({ tag }) => tag === 'PUNCT')) return [];
      const appeal = appealOf(candidate, {
        sentence,
        opensPassage: index === 0,
        keyWordCount: words.size,
        mentions: Math.min(...[...words].map((word) => uses.get(word) ?? 1)),
      });
      const place = { start: sentence.start, end: sentence.end };
      return { proposal: { text, start, kind: candidate.kind, sentence: place }, words, appeal };
    }),
  );
}

function withoutDuplicates(ranked: Ranked[]): Ranked[] {
  // Duplicates share a word, so a long passage needs no comparison of all with all.
  const keptWith = new Map<string, Ranked[]>();
  return ranked.filter((entry) => {
    const words = [...entry.words];
    if (words.some((word) => keptWith.get(word)?.some((kept) => repeats(entry, kept))))
      return false;
    for (const word of words) keptWith.set(word, [...(keptWith.get(word) ?? []), entry]);
    return true;
  });
}

function repeats(a: Ranked, b: Ranked): boolean {
  const sameKind = a.proposal.kind === b.proposal.kind;
  return areNearDuplicates(a.words, b.words) || (sameKind && areVariants(a.words, b.words));
}

/** Moves each proposal down by the number of better ones in its group. */
function spread(
  ranked: Ranked[],
  groupOf: (proposal: Proposal) => unknown,
  cost: number,
): Ranked[] {
  const sizes = new Map<unknown, number>();
  return byAppeal(
    ranked.map((entry) => {
      const group = groupOf(entry.proposal);
      const place = (sizes.get(group) ?? 0) + 1;
      sizes.set(group, place);
      return { ...entry, appeal: entry.appeal - cost * Math.log2(place) };
    }),
  );
}

function byAppeal(ranked: Ranked[]): Ranked[] {
  return ranked.toSorted((a, b) => b.appeal - a.appeal);
}
