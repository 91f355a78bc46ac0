import type { AnswerKind, Candidate } from './candidates';
import type { Sentence } from './sentences';

export interface Setting {
  sentence: Sentence;
  opensPassage: boolean;
  /** How many key words the candidate has. */
  keyWordCount: number;
  /** How often the passage uses the rarest of them. */
  mentions: number;
}

// The weights are rounded log-odds that a SQuAD question has such a candidate as its answer.
const BY_KIND: Record<AnswerKind, number> = {
  date: 0.6,
  number: 0.3,
  name: 0.2,
  clause: -0.3,
  phrase: -0.4,
};
/** For names and phrases of one, two, three and more key words. */
const BY_LENGTH = [-0.9, 0, 0.3, 0.3];
/** What is defined or credited comes after these. */
const CUE = /^(as|called|named|termed|by)$/;

/** How likely an author is to ask about a candidate. Only differences mean anything. */
export function appealOf({ kind, from, to }: Candidate, setting: Setting): number {
  const { sentence, opensPassage, keyWordCount, mentions } = setting;
  const { words } = sentence;
  const before = words[from - 1];
  const after = words[to];
  const text = words
    .slice(from, to)
    .map((word) => word.text)
    .join(' ');
  const signs: [present: boolean, weight: number][] = [
    [opensPassage, 0.35],
    [CUE.test(before?.text ?? ''), 0.4],
    [/^["“]$/.test(before?.text ?? ''), 0.7],
    [before?.tag === 'VERB' || before?.tag === 'AUX', 0.3],
    [before?.tag === 'PUNCT' || before?.tag === 'PRON', -0.25],
    [after?.tag === 'PUNCT' || after?.tag === 'AUX', 0.2],
    // These show that the candidate is a fragment of something longer.
    [before?.tag === 'CCONJ' || before?.tag === 'PROPN', -0.3],
    [after?.text === 'of' || after?.tag === 'NUM' || after?.tag === 'PART', -0.45],
    // "Winter" and "one" are a date and a number, but seldom what a passage is about.
    [kind === 'date' && !/\d/.test(text), -1.1],
    [/^one$/i.test(text), -1.5],
  ];
  const length =
    kind === 'name' || kind === 'phrase' ? BY_LENGTH[Math.min(keyWordCount, 4) - 1]! : 0;
  return (
    signs.reduce((sum, [present, weight]) => sum + (present ? weight : 0), BY_KIND[kind] + length) +
    0.5 * Math.log(Math.min(mentions, 9)) -
    0.2 * Math.log(words.length)
  );
}
