import { escapeText } from 'entities';
import type { Example } from '../../records/example';
import { bare, commentLines, escaped, FEEDBACK } from '../layouts/gift-text';
import { refersToOthers } from '../rows/options';
import { findSpan } from '../rows/span';
import { orderedOptions } from './option-order';
import type { Examples, Writing } from './writer';

/** Moodle marks a typed answer by its exact letters, which is unfair past this many words. */
const LONGEST_SHORT_ANSWER = 3;

/** A Moodle quiz. `[plain]` keeps the author's text from being taken for HTML. */
export async function* giftText(examples: Examples, writing: Writing): AsyncGenerator<string> {
  for await (const example of examples()) {
    const { id, format, passage, question, answer } = example;
    if (!question?.trim() || !answer?.trim()) {
      writing.lose(example, 'left out, because a quiz needs a question and its answer');
      continue;
    }
    const marking = markingOf(example, answer, writing);
    const essay = marking.length === 0;
    const feedback = [essay ? FEEDBACK.answer + answer : '', passage && FEEDBACK.passage + passage]
      .filter(Boolean)
      .join('\n');
    const inside = [...marking, ...(feedback ? [`####${escaped(feedback)}`] : [])];
    const typed = !essay && format === 'extractive';
    const without: (keyof Example)[] = ['references', 'split'];
    if (!typed) without.push('answers');
    writing.wrote(example, without);
    if (example.columns) writing.lose(example, 'a quiz has no place for columns of your own');
    // Reading finds an extractive answer's first place again, even after an edit to the passage.
    const found =
      format === 'extractive' && example.answerStart === findSpan(passage, answer, {})?.start;
    const comments = commentLines(found ? { ...example, answerStart: undefined } : example);
    yield `// [tag:${format}]\n${comments}::${escaped(id)}::[plain]${escaped(question)} {\n${inside.join('\n')}\n}\n\n`;
  }
}

/** The lines by which Moodle marks the question; none for an essay, which a teacher marks. */
function markingOf(example: Example, answer: string, writing: Writing): string[] {
  if (example.format === 'boolean') return [answer === 'yes' ? 'TRUE' : 'FALSE'];
  if (example.format === 'multichoice') {
    const options = orderedOptions(example, writing.seed);
    if (options.some(refersToOthers)) {
      writing.lose(
        example,
        'an option refers to the others, and GIFT cannot stop Moodle shuffling them: turn that off in the quiz',
      );
    }
    if (options.length > 1)
      return options.map((text) => `${text === answer ? '=' : '~'}${literal(text)}`);
    writing.lose(example, 'a multi-choice row with no distractors became an essay');
  }
  // A typed answer is never HTML, so it has no way to spell an arrow.
  const isTypable = (text: string): boolean => !text.includes('->') && !/[\r\n]/.test(text);
  const short = bare(answer).split(/\s+/).length <= LONGEST_SHORT_ANSWER;
  if (example.format !== 'extractive' || !short || !isTypable(answer)) return [];
  const accepted = [answer, ...(example.answers ?? []).filter(isTypable)].flatMap(withEachArticle);
  // In a short answer a star matches anything.
  return [...new Set(accepted)].map((text) => `=${literal(text.replaceAll('*', '\\*'))}`);
}

function withEachArticle(answer: string): string[] {
  const words = bare(answer);
  return [answer.trim(), words, ...['the', 'a', 'an'].map((article) => `${article} ${words}`)];
}

/** An answer that starts like a weight, "%50%", or like a markup's name needs `[plain]` first. */
function literal(text: string): string {
  // Some importers take any arrow for a matching question. Only HTML can spell it otherwise.
  if (text.includes('->')) return `[html]${escaped(escapeText(text))}`;
  return `${/^\s*[%[]/.test(text) ? '[plain]' : ''}${escaped(text)}`;
}
