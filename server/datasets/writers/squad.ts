import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { codePointOffset, findSpan } from '../../language/span';
import type { Example } from '../../records/example';
import { withColumns } from '../published';
import { type Examples, isAnswered, UNANSWERED, type Writing } from './writer';

interface Gold {
  text: string;
  answer_start: number;
}

interface Paragraph {
  article: string;
  /** How many of its questions are still to come. */
  awaited: number;
  held?: { title: unknown; opening: string; questions: string[] };
}

/**
 * SQuAD 1.1, a question a line. The rows of one title, or else of one file, make an article, and
 * those of one passage a paragraph. A row is held only until the paragraphs before it are whole.
 */
export async function* squadText(examples: Examples, writing: Writing): AsyncGenerator<string> {
  const paragraphs = await outlineOf(examples, writing.aside());
  const queue = [...paragraphs.values()];
  let next = 0;
  yield '{"version":"1.1","data":[';
  for await (const example of examples()) {
    const answers = goldsOf(example, writing);
    if (!answers) continue;
    const { id, passage, question, components, source, references, split, origin, reviewer } =
      example;
    const { title = basename(source?.file ?? ''), ...own } = example.columns ?? {};
    // A question's field hides its paragraph's field of the same name from a reader.
    const fields = {
      id,
      question,
      answers,
      explanation: example.explanation,
      references,
      split,
      origin,
      writer: example.writer,
      reviewer,
      context: undefined,
    };
    const paragraph = paragraphs.get(keyOf(example))!;
    const opening = JSON.stringify({ context: passage, components }).slice(0, -1);
    paragraph.held ??= { title, opening, questions: [] };
    paragraph.held.questions.push(JSON.stringify(withColumns(fields, own)));
    paragraph.awaited--;
    writing.wrote(example, ['distractors']);
    for (; queue[next]?.awaited === 0; next++) yield released(queue[next]!, queue[next - 1]);
  }
  yield `${next > 0 ? ']}' : ''}\n]}\n`;
}

function released(paragraph: Paragraph, previous?: Paragraph): string {
  const { title, opening, questions } = paragraph.held!;
  paragraph.held = undefined;
  const before =
    previous?.article === paragraph.article
      ? ','
      : `${previous ? ']},' : ''}\n{"title":${JSON.stringify(title)},"paragraphs":[`;
  return `${before}\n${opening},"qas":[\n${questions.join(',\n')}]}`;
}

/** The paragraphs by their keys, in the order in which they are written. */
async function outlineOf(examples: Examples, writing: Writing): Promise<Map<string, Paragraph>> {
  const articles = new Map<string, Map<string, Paragraph>>();
  for await (const example of examples()) {
    if (!goldsOf(example, writing)) continue;
    const [article, key] = [articleOf(example), keyOf(example)];
    const paragraphs = articles.get(article) ?? new Map<string, Paragraph>();
    paragraphs.set(key, { article, awaited: (paragraphs.get(key)?.awaited ?? 0) + 1 });
    articles.set(article, paragraphs);
  }
  return new Map([...articles.values()].flatMap((paragraphs) => [...paragraphs]));
}

function articleOf({ columns, source }: Example): string {
  return JSON.stringify(columns?.title ?? source?.file ?? '');
}

function keyOf(example: Example): string {
  const parts = [articleOf(example), example.passage, example.components];
  return createHash('sha256').update(JSON.stringify(parts)).digest('base64');
}

/** A row's answers as spans, or nothing if SQuAD cannot hold the row. */
function goldsOf(example: Example, writing: Writing): Gold[] | undefined {
  if (!isAnswered(example)) {
    writing.lose(example, UNANSWERED);
    return undefined;
  }
  const { format, passage, answer, answerStart, answers = [] } = example;
  const spanOf = (text: string): Gold | undefined => {
    const span =
      answerStart !== undefined && passage.startsWith(text, answerStart)
        ? { text, start: answerStart }
        : findSpan(passage, text, { near: answerStart, insideWords: true });
    return span && { text: span.text, answer_start: codePointOffset(passage, span.start) };
  };
  const spans = format === 'extractive' ? [answer, ...answers].map(spanOf) : [];
  if (!spans[0]) {
    writing.lose(example, 'left out, because SQuAD holds only extractive rows');
    return undefined;
  }
  if (spans.includes(undefined))
    writing.lose(example, 'further answers that are not spans are left out');
  return spans.filter((span) => span !== undefined);
}
