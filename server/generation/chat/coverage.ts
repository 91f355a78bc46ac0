// Which passage a language model is to ask about next.
import type { Example, Format, Passage } from '../../records/example';
import type { Known } from '../../records/question';
import { spread } from '../drafting/passages';
import { recordOn } from '../request';
import type { Order } from './reply';

/** A passage is left alone in a format after this many questions that were not offered. */
const MOST_MISSES = 2;
/** What one of those, or a rejection, counts for beside a question: a passage with none is tried again first. */
const MISS = 0.4;

interface Tally {
  passage: Passage;
  /** Every question on it, offered or not. */
  asked: string[];
  load: number;
  misses: Partial<Record<Format, number>>;
}

export class Coverage {
  private readonly tallies = new Map<string, Tally>();
  /** How many more answers are yes than no. */
  private yesLead = 0;

  constructor(passages: readonly Passage[], known: readonly Known[]) {
    for (const passage of spread(passages))
      this.tallies.set(passage.text, { passage, asked: [], load: 0, misses: {} });
    for (const one of known) this.add(one);
  }

  /** On the passage that has had the least. Nothing, where each has run dry in this format. */
  next(format: Format): Order | undefined {
    const [least] = [...this.tallies.values()]
      .filter(({ misses }) => (misses[format] ?? 0) < MOST_MISSES)
      .sort((a, b) => a.load - b.load);
    if (!least) return undefined;
    return {
      record: recordOn(least.passage, { format, distractors: [] }),
      asked: [...new Set(least.asked)],
      ...(format === 'boolean' && { leaning: this.yesLead > 0 ? 'no' : 'yes' }),
    };
  }

  add({ format, passage, question, answer, rejected }: Known): void {
    if (format === 'boolean' && !rejected) this.yesLead += answer === 'no' ? -1 : 1;
    const tally = this.tallies.get(passage);
    if (!tally) return;
    if (question) tally.asked.push(question);
    tally.load += rejected ? MISS : 1;
  }

  /** Without a question, the model has failed twice on the passage already. */
  miss({ format, passage, question }: Example): void {
    const { asked, misses } = this.tallies.get(passage)!;
    if (question) asked.push(question);
    misses[format] = (misses[format] ?? 0) + (question ? 1 : MOST_MISSES);
    this.tallies.get(passage)!.load += MISS;
  }
}
