// What a question's own words tell, with no model.
import { YES_NO_OPENINGS } from '../../encoding/presets';
import { answerWords } from '../../metrics/answers';
import type { Example } from '../../records/example';

/** The starter opens with these too, on rules and policies above all. */
const MODALS = ['Must', 'Should', 'Shall', 'May', 'Might'];

/** "Was it Ann or Bob?" opens like a yes/no question, and is not one. */
export function isYesNo(question: string): boolean {
  const words = question.trim().split(/\s+/);
  return [...YES_NO_OPENINGS, ...MODALS].includes(words[0]!) && !words.includes('or');
}

/** Whether a question holds its own answer. */
export function givesAway({
  format,
  question = '',
  answer = '',
}: Partial<Pick<Example, 'format' | 'question' | 'answer'>>): boolean {
  const spaced = (text: string): string =>
    ` ${answerWords(text.replace(/['’]s\b/g, '')).join(' ')} `;
  return (
    format !== 'boolean' &&
    spaced(answer).trim() !== '' &&
    spaced(question).includes(spaced(answer))
  );
}
