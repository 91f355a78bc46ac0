import { basename } from 'node:path';
import type { Example } from '../../records/example';
import { codePointOffset, findSpan } from '../rows/span';
import type { Examples, Writing } from './writer';

interface Gold {
  text: string;
  answer_start: number;
}

/** SQuAD 1.1, a question a line. Neighbouring rows with one passage and its components share a paragraph. */
export async function* squadText(examples: Examples, writing: Writing): AsyncGenerator<string> {
  yield '{"version":"1.1","data":[';
  let [open, questions]: [string | undefined, number] = [undefined, 0];
  for await (const example of examples()) {
    const { id, passage, question, components, source, origin, reviewer, columns } = example;
    const answers = goldsOf(example, writing);
    if (!answers) continue;
    const { title = basename(source?.file ?? ''), ...own } = columns ?? {};
    const paragraph = JSON.stringify({ context: passage, components }).slice(0, -1);
    const article = `{"title":${JSON.stringify(title)},"paragraphs":[${paragraph},"qas":[`;
    if (article !== open) {
      yield `${open === undefined ? '' : ']}]},'}\n${article}`;
      [open, questions] = [article, 0];
    }
    if (question !== undefined || answers.length > 0) {
      yield `${questions++ ? ',' : ''}\n${JSON.stringify({ id, question: question ?? '', answers, origin, reviewer, ...own })}`;
    }
    writing.wrote(example, ['distractors', 'references', 'split']);
  }
  yield `${open === undefined ? '' : ']}]}'}\n]}\n`;
}

/** A row's answers as spans, or nothing if SQuAD cannot hold the row. */
function goldsOf(example: Example, writing: Writing): Gold[] | undefined {
  const { format, passage, answer, answerStart, answers = [] } = example;
  const spanOf = (text: string): Gold | undefined => {
    const span =
      answerStart !== undefined && passage.startsWith(text, answerStart)
        ? { text, start: answerStart }
        : findSpan(passage, text, { near: answerStart, insideWords: true });
    return span && { text: span.text, answer_start: codePointOffset(passage, span.start) };
  };
  if (format !== 'extractive' || (answer !== undefined && !spanOf(answer))) {
    writing.lose(example, 'left out, because SQuAD holds only extractive rows');
    return undefined;
  }
  const spans = (answer === undefined ? [] : [answer, ...answers]).map(spanOf);
  if (spans.includes(undefined))
    writing.lose(example, 'further answers that are not spans are left out');
  return spans.filter((span) => span !== undefined);
}
