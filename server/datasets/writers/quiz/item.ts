// A record as a question in a quiz, whichever program or page will ask it.
import { numberSpellings } from '../../../language/number-spellings';
import type { Example } from '../../../records/example';
import { bare } from '../../layouts/gift-text';
import { orderedOptions } from '../option-order';
import { type Examples, isAnswered, UNANSWERED, type Writing } from '../writer';

/** A program marks a typed answer by its exact letters, which is unfair past this many words. */
const LONGEST_SHORT_ANSWER = 3;

export interface Item {
  /** A teacher marks an essay, and a program can mark the others. */
  kind: 'choice' | 'yesNo' | 'short' | 'essay';
  example: Example;
  question: string;
  /** Empty only for an essay. */
  answer: string;
  /** A choice's options, as the student sees them. */
  options: string[];
}

export async function* itemsOf(examples: Examples, writing: Writing): AsyncGenerator<Item> {
  for await (const example of examples()) {
    const { format, passage, question = '', answer = '', distractors } = example;
    const item = { example, question, answer, options: [] };
    if (!isAnswered(example)) {
      // With a passage or options, it is a question whose answer is missing.
      const isOpen = question.trim() && !passage.trim() && distractors.length === 0;
      writing.lose(example, isOpen ? 'a question with no answer became an essay' : UNANSWERED);
      if (isOpen) yield { ...item, kind: 'essay', answer: '' };
    } else if (format === 'boolean') {
      yield { ...item, kind: 'yesNo' };
    } else if (format === 'multichoice') {
      const options = orderedOptions(example, writing.settings.seed);
      if (options.length > 1) yield { ...item, kind: 'choice', options };
      else {
        writing.lose(example, 'a multi-choice row with no distractors became an essay');
        yield { ...item, kind: 'essay' };
      }
    } else {
      // An answer in other words than its passage's could be put in yet others.
      const isExact = format === 'extractive' || !passage.trim();
      const isShort = bare(answer).split(/\s+/).length <= LONGEST_SHORT_ANSWER && isOneLine(answer);
      yield { ...item, kind: isExact && isShort ? 'short' : 'essay' };
    }
  }
}

function isOneLine(text: string): boolean {
  return !/[\r\n]/.test(text);
}

/** All that a student may type for a short answer, the author's own wording first. */
export function acceptedAnswers({ answer, example }: Item): string[] {
  const typed = [answer, ...(example.answers ?? []).filter(isOneLine)].flatMap((text) => {
    const spellings = numberSpellings(bare(text));
    const isNumber = spellings.some((spelling) => /^[\d.,]+$/.test(spelling));
    const articles = isNumber ? [''] : ['', 'the ', 'a ', 'an '];
    return [text.trim(), ...articles.flatMap((article) => spellings.map((it) => article + it))];
  });
  return [...new Set(typed)];
}
