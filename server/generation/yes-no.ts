import { proposeAnswers } from './answers';
import type { AnswerKind } from './candidates';
import { proposeDistractors } from './distractors';
import type { Known, Question } from './question';
import type { Topic } from './topics';
import { holds, wholeWords } from './variants';

/** How many wrong values are tried for one fact. */
const CHOICES = 5;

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
  const takesThe = (text: string): boolean => holds(passage, `the ${text}`);
  const swapping = (...kinds: AnswerKind[]): Question[] =>
    wordings.flatMap((wording) => {
      const { question } = wording;
      for (const fact of proposals) {
        if (!kinds.includes(fact.kind) || !holds(question, fact.text)) continue;
        const wrong = proposeDistractors(fact, proposals, CHOICES).find(
          (text) =>
            !holds(question, text) &&
            (fact.kind !== 'name' || takesThe(text) === takesThe(fact.text)),
        );
        if (wrong === undefined) continue;
        return {
          ...wording,
          question: question.replace(new RegExp(wholeWords(fact.text), 'iu'), () => wrong),
        };
      }
      return [];
    });
  // A wrong amount is false for certain; another name from the passage only probably.
  const amounts = swapping('number', 'date');
  return amounts.length > 0 ? amounts : swapping('name');
}

/** "Was it Ann or Bob?" opens like a yes/no question, and is not one. */
export function offersAlternatives(question: string): boolean {
  return holds(question, 'or');
}
