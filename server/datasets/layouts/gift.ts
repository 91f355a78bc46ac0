import { textOfHtml } from '../../documents/readers/html';
import { LIMITS } from '../../files/limits';
import type { Reading } from '../../files/reading';
import { type Line, linesOf, rowTooLong } from '../../files/text';
import { FORMATS } from '../../records/example';
import { type Fields, type Row, UnusableRow } from '../row';
import { bare, commentedIn, FEEDBACK, unescaped } from './gift-text';

export function looksLikeGift(head: string): boolean {
  const blocks = head
    .split(/\n\s*\n/, 20)
    .filter((block) => /^\s*(?!\/\/|\$CATEGORY)\S/m.test(block));
  const questions = blocks.filter((block) =>
    /\{\s*([=~#]|(T|F|TRUE|FALSE)\s*[#}])|^::.+::/m.test(block),
  );
  return questions.length > 0 && questions.length >= blocks.length / 3;
}

/** Moodle's GIFT. A question's passage is the description above it, or else its general feedback. */
export async function* giftRows(reading: Reading): AsyncGenerator<Row> {
  let description = '';
  for await (const block of blocksOf(reading)) {
    const isComment = ({ text }: Line): boolean => /^\s*(\/\/|\$CATEGORY:)/.test(text);
    if (block.some(({ text }) => text.trimStart().startsWith('$CATEGORY:'))) description = '';
    const lines = block.filter((line) => !isComment(line));
    if (!lines[0]) continue;
    const { line } = lines[0];
    try {
      const fields = questionIn(lines.map(({ text }) => text.trim()).join('\n'), description);
      const tagged = (name: string): boolean =>
        block.some((one) => isComment(one) && one.text.includes(`[tag:${name}]`));
      const commented = commentedIn(block.map(({ text }) => text));
      if (typeof fields === 'string') description = fields;
      else yield { fields: { ...fields, ...commented, format: FORMATS.find(tagged) }, line };
    } catch (error) {
      if (!(error instanceof UnusableRow)) throw error;
      reading.skip(line, error.message);
    }
  }
}

async function* blocksOf(reading: Reading): AsyncGenerator<Line[]> {
  let [block, length]: [Line[], number] = [[], 0];
  for await (const line of linesOf(reading)) {
    if (line.text.trim() === '') {
      yield block;
      [block, length] = [[], 0];
    } else {
      block.push(line);
      length += line.text.length;
      if (length > LIMITS.rowLength) throw rowTooLong(reading, block[0]!.line);
    }
  }
  yield block;
}

/** The text with its escapes blanked, so that a search finds only the marks that are syntax. */
function syntaxOf(text: string): string {
  return text.replace(/\\[\\~=#{}:]/g, '__');
}

/** The text before and after the first such mark. */
function cut(text: string, mark: string): [before: string, after?: string] {
  const at = syntaxOf(text).indexOf(mark);
  return at < 0 ? [text] : [text.slice(0, at), text.slice(at + mark.length)];
}

const MARKUP = /^\s*\[(html|moodle|plain|markdown)\]/;

function wordsOf(text: string, inherited = 'moodle'): string {
  const markup = MARKUP.exec(text)?.[1] ?? inherited;
  const words = unescaped(text.replace(MARKUP, '').replaceAll('\n', ' '));
  return (markup === 'plain' ? words : textOfHtml(words)).trim();
}

/** A question's fields, or a description's text. */
function questionIn(block: string, description: string): Fields | string {
  const [title, body = ''] = block.startsWith('::') ? cut(block.slice(2), '::') : ['', block];
  const [before, rest] = cut(body, '{');
  if (rest === undefined && !syntaxOf(body).includes('}')) return wordsOf(body);
  const [inside, after] = cut(rest ?? '', '}');
  if (after === undefined || /[{}]/.test(syntaxOf(inside + after))) {
    throw new UnusableRow(
      'its braces do not make one pair. Put a blank line between questions, and \\ before a brace in the text.',
    );
  }
  const markup = MARKUP.exec(before)?.[1];
  const [answers, feedback = ''] = cut(inside, '####');
  const { answer, explanation, passage } = feedbackParts(wordsOf(feedback, markup));
  return {
    id: unescaped(title),
    question: wordsOf(after.trim() ? `${before}_____${after}` : before),
    passage: description || passage,
    ...(explanation && { explanation }),
    ...(answers.trim() ? answersIn(answers.trim(), markup) : { answer }),
  };
}

/** Each of our labels is optional, and starts a line. */
const LABELLED = new RegExp(
  `^${Object.entries(FEEDBACK)
    .map(([part, label]) => `(?:\\n${label}(?<${part}>.*?))?`)
    .join('')}$`,
  's',
);

function feedbackParts(feedback: string): Partial<typeof FEEDBACK> & { passage: string } {
  const parts = LABELLED.exec(`\n${feedback}`)?.groups;
  return parts ? { ...parts, passage: parts.passage ?? '' } : { passage: feedback };
}

function answersIn(text: string, markup?: string): Fields {
  const verdict = /^(T|F|TRUE|FALSE)\s*(#|$)/i.exec(text)?.[1];
  if (verdict)
    return { options: ['True', 'False'], answer: /^t/i.test(verdict) ? 'True' : 'False' };

  const numeric = text.startsWith('#');
  const listed = text.replace(/^#\s*/, '').replace(/^(?![=~])/, '=');
  const starts = [...syntaxOf(listed).matchAll(/[=~]/g)].map(({ index }) => index);
  const options = starts.map((start, at) => {
    const [whole] = cut(listed.slice(start + 1, starts[at + 1]), '#');
    const [, weight, words = ''] = /^\s*(?:%(-?[\d.]+)%)?(.*)$/s.exec(whole)!;
    const correct = weight === undefined ? listed[start] === '=' : Number(weight) === 100;
    // A number's tolerance follows a colon.
    return { text: wordsOf(numeric ? cut(words, ':')[0] : words, markup), correct };
  });
  const right = options.filter(({ correct }) => correct).map((option) => option.text);
  const chooses = !numeric && syntaxOf(text).includes('~');
  if (!chooses && text.includes('->'))
    throw new UnusableRow('a matching question has no one answer.');
  if (right.length === 0) throw new UnusableRow('no one answer earns full marks. Mark one with =.');
  if (chooses) return { options };
  const typed = right.map((answer) => answer.replaceAll('\\*', '*'));
  const forms = typed.map((answer) => bare(answer).toLowerCase());
  return { answers: typed.filter((_, at) => forms.indexOf(forms[at]!) === at) };
}
