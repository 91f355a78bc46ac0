import { proposeAnswers } from './answers';
import { proposeDistractors } from './distractors';
import type { Known, Question } from './question';
import type { Topic } from './topics';
import { holds, wholeWords } from './variants';

/** Keeps yes and no level, whichever way the reader relabels them. */
export class Balance {
  private readonly counts = { yes: 0, no: 0 };

  constructor(known: readonly Known[]) {
    for (const one of known) this.add(one);
  }

  add({ format, answer }: Known): void {
    if (format === 'boolean') this.counts[answer === 'no' ? 'no' : 'yes']++;
  }

  get allYes(): boolean {
    return this.counts.yes > 0 && this.counts.no === 0;
  }

  /** The topics, with each yes/no one asking for the answer that is behind. */
  levelled(topics: readonly Topic[]): Topic[] {
    let lead = this.counts.yes - this.counts.no;
    return topics.map((topic) => {
      if (topic.example.format !== 'boolean') return topic;
      const answer = lead > 0 ? 'no' : 'yes';
      lead += answer === 'no' ? -1 : 1;
      return { ...topic, example: { ...topic.example, answer } };
    });
  }
}

/**
 * Told that the answer is no, a model still asks what the passage affirms. These are its wordings
 * with one name, number or date swapped for a wrong one. Each keeps its original's score.
 */
export function falsified(wordings: readonly Question[], passage: string): Question[] {
  const proposals = proposeAnswers(passage);
  const facts = proposals.filter(
    ({ kind }) => kind === 'number' || kind === 'date' || kind === 'name',
  );
  // A wrong amount is false for certain; another name from the passage only probably.
  facts.sort((a, b) => Number(a.kind === 'name') - Number(b.kind === 'name'));
  return wordings.flatMap((wording) => {
    const { question } = wording;
    for (const fact of facts) {
      if (!holds(question, fact.text)) continue;
      const wrong = proposeDistractors(fact, proposals, 3).find((text) => !holds(question, text));
      if (wrong === undefined) continue;
      return {
        ...wording,
        question: question.replace(new RegExp(wholeWords(fact.text), 'iu'), () => wrong),
      };
    }
    return [];
  });
}
