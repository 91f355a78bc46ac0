// Finds the passage that an old quiz's question rests on, among an author's documents.
import { keyWords } from '../../generation/variants';
import { findAnswer } from '../../language/span';
import type { Example, Passage } from '../../records/example';

/** The least that a passage must hold of a row's words, and of its answer's, weighed by rarity. */
const LEAST = { row: 0.55, answer: 0.6 };

export class PassageFinder {
  /** For each word, the passages that have it. */
  private readonly holders = new Map<string, Passage[]>();

  constructor(private readonly passages: readonly Passage[]) {
    for (const passage of passages) {
      for (const word of keyWords(`${passage.topic ?? ''} ${passage.text}`)) {
        if (!this.holders.has(word)) this.holders.set(word, []);
        this.holders.get(word)!.push(passage);
      }
    }
  }

  /** The row on its passage. Nothing, where no passage bears it out. */
  placed(row: Example): Example | undefined {
    const { format, question = '', answer = '' } = row;
    const said = format === 'boolean' ? '' : answer;
    const ofAnswer = this.sharesOf(said);
    const [best] = [...this.sharesOf(`${question} ${said}`)]
      .filter(([passage]) => said === '' || (ofAnswer.get(passage) ?? 0) >= LEAST.answer)
      .sort(([a, first], [b, second]) => second - first || a.text.length - b.text.length);
    if (!best || best[1] < LEAST.row) return undefined;

    const [{ text, topic }] = best;
    const components = topic === undefined ? row.components : { Topic: topic, ...row.components };
    const span = format === 'abstractive' ? findAnswer(text, answer) : undefined;
    const asSpan = span && {
      format: 'extractive' as const,
      answer: text.slice(span.start, span.end),
      answerStart: span.start,
    };
    return { ...row, passage: text, ...(components && { components }), ...asSpan };
  }

  /** How much of a text each passage holds, from 0 to 1. */
  private sharesOf(text: string): Map<Passage, number> {
    const lists = [...keyWords(text)].map((word) => this.holders.get(word) ?? []);
    const rarity = ({ length }: Passage[]): number =>
      Math.log(1 + this.passages.length / Math.max(1, length));
    const total = lists.reduce((sum, list) => sum + rarity(list), 0);
    const shares = new Map<Passage, number>();
    for (const list of lists) {
      const share = rarity(list) / total;
      for (const passage of list) shares.set(passage, (shares.get(passage) ?? 0) + share);
    }
    return shares;
  }
}
