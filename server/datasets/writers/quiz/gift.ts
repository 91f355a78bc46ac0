import { escapeText } from 'entities';
import { findSpan } from '../../../language/span';
import { commentLines, escaped, FEEDBACK } from '../../layouts/gift-text';
import { refersToOthers } from '../../rows/options';
import type { Examples, Writing } from '../writer';
import { acceptedAnswers, type Item, itemsOf } from './item';
import { tagsOf } from './tags';

/** A Moodle quiz. `[plain]` keeps the author's text from being taken for HTML. */
export async function* giftText(examples: Examples, writing: Writing): AsyncGenerator<string> {
  for await (const item of itemsOf(examples, writing)) {
    const { example, question, answer, options } = item;
    const { id, format, passage, explanation } = example;
    if (options.some(refersToOthers)) {
      writing.lose(
        example,
        'an option refers to the others, and GIFT cannot stop Moodle shuffling them: turn that off in the quiz',
      );
    }
    const marking = markingOf(item);
    const essay = marking.length === 0;
    const feedback = [
      essay && answer && FEEDBACK.answer + answer,
      explanation && FEEDBACK.explanation + explanation,
      passage && FEEDBACK.passage + passage,
    ]
      .filter(Boolean)
      .join('\n');
    const inside = [...marking, ...(feedback ? [`####${escaped(feedback)}`] : [])];
    const typed = !essay && item.kind === 'short';
    writing.wrote(example, typed ? ['references'] : ['references', 'answers']);
    const tags = [format, ...tagsOf(example, ': ', writing)].map((tag) => `[tag:${tag}]`);
    // Reading finds an extractive answer's first place again, even after an edit to the passage.
    const found =
      format === 'extractive' && example.answerStart === findSpan(passage, answer, {})?.start;
    const comments = commentLines(found ? { ...example, answerStart: undefined } : example);
    yield `// ${tags.join(' ')}\n${comments}::${escaped(id)}::[plain]${escaped(question)} {\n${inside.map((line) => `${line}\n`).join('')}}\n\n`;
  }
}

/** The lines by which Moodle marks the question; none for an essay, which a teacher marks. */
function markingOf(item: Item): string[] {
  const { kind, answer, options } = item;
  if (kind === 'yesNo') return [answer === 'yes' ? 'TRUE' : 'FALSE'];
  if (kind === 'choice')
    return options.map((text) => `${text === answer ? '=' : '~'}${literal(text)}`);
  // A typed answer is never HTML, so it has no way to spell an arrow.
  if (kind === 'essay' || answer.includes('->')) return [];
  // In a short answer a star matches anything.
  return acceptedAnswers(item)
    .filter((text) => !text.includes('->'))
    .map((text) => `=${literal(text.replaceAll('*', '\\*'))}`);
}

/** An answer that starts like a weight, "%50%", or like a markup's name needs `[plain]` first. */
function literal(text: string): string {
  // Some importers take any arrow for a matching question. Only HTML can spell it otherwise.
  if (text.includes('->')) return `[html]${escaped(escapeText(text))}`;
  return `${/^\s*[%[]/.test(text) ? '[plain]' : ''}${escaped(text)}`;
}
