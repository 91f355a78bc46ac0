// Quizzes typed as plain text: Moodle's Aiken, and text2qti's starred options.
import { LIMITS } from '../../files/limits';
import type { Reading } from '../../files/reading';
import { type Line, linesOf, rowTooLong } from '../../files/text';
import type { Row } from '../row';
import { letterOf } from '../rows/options';

/** What a line is, by its opening. The first that fits counts. */
const MARKS = {
  question: /^(?:(?:q(?:uestion)? ?)?\d+[.)]|q(?:uestion)? ?\d*:)\s+/i,
  option: /^(\*\s*)?\(?([a-z])(?:\)\s*|\.\s+)/i,
  box: /^\[(\*)?\s?\]\s+/,
  key: /^(?:(?:correct )?answer|ans)\s*:\s*/i,
  typed: /^\*\s+/,
  number: /^=\s+/,
  essay: /^(?:_{3,}|\^{3,})$/,
  feedback: /^(?:\.\.\.|[+!-]|(?:feedback|explanation):)\s+/i,
  passage: /^(?:text|passage):\s*/i,
  setting:
    /^(?:(?:END_)?GROUP$|(?:(?:quiz |text )?title|quiz description|points(?: per question)?|(?:solutions )?pick|shuffle answers|show correct answers|one question at a time|can't go back|feedback is solution|solutions \w+ groups):)/i,
};
type Kind = keyof typeof MARKS | 'plain';

/** A marked line, with the lines that it runs on to. */
interface Piece extends Line {
  kind: Kind;
  correct?: boolean;
  label?: string;
}

/** A question with its options and key, or else a passage, a setting or loose text. */
type Item = [Piece, ...Piece[]];

const OPENS_ITEM: Kind[] = ['question', 'passage', 'setting', 'plain'];

/** Gathers lines into items. */
class Items {
  private open?: Item;
  private afterBlank = false;
  private inComment = false;
  /** The characters in the open item. */
  length = 0;

  /** The item that this line ends, if any. */
  add({ text: whole, line }: Line): Item | undefined {
    const text = whole.trim();
    if (/^(END_)?COMMENT$/.test(text)) this.inComment = text === 'COMMENT';
    if (this.inComment || text === 'END_COMMENT' || whole.startsWith('%')) return undefined;
    const { open, afterBlank } = this;
    this.afterBlank = text === '';
    if (text === '') return undefined;
    this.length += text.length;
    const piece = this.pieceOf({ text, line }, /^\s/.test(whole));
    if (open && piece.kind === 'plain' && runsOn(open, /^\s/.test(whole), afterBlank)) {
      open.at(-1)!.text += (afterBlank ? '\n' : ' ') + text;
    } else if (open && !OPENS_ITEM.includes(piece.kind)) {
      open.push(piece);
    } else {
      [this.open, this.length] = [[piece], text.length];
      return open;
    }
    return undefined;
  }

  end(): Item | undefined {
    return this.open;
  }

  private pieceOf({ text, line }: Line, isIndented: boolean): Piece {
    const [first, last] = [this.open?.[0], this.open?.at(-1)];
    const asks = first?.kind === 'question' || first?.kind === 'plain';
    for (const [kind, pattern] of Object.entries(MARKS) as [Kind, RegExp][]) {
      const mark = pattern.exec(text);
      if (!mark) continue;
      const belongs = asks && (last?.kind !== 'key' || kind === 'feedback');
      if (!OPENS_ITEM.includes(kind) && !belongs) break;
      // A list inside a question or a passage is indented.
      const isInside = isIndented && last === first && first?.kind !== 'plain' && first;
      if (isInside && ['question', 'feedback'].includes(kind) && first.kind !== 'setting') break;
      // "J. Smith" may open a line of the question, but only "A." opens its options.
      if (kind === 'option' && last === first && mark[2]!.toUpperCase() !== 'A') break;
      const rest = kind === 'setting' ? text : text.slice(mark[0].length);
      return {
        kind,
        text: rest,
        line,
        correct: mark[1] !== undefined,
        label: mark[2]?.toUpperCase(),
      };
    }
    return { kind: 'plain', text, line };
  }
}

function runsOn(item: Item, isIndented: boolean, afterBlank: boolean): boolean {
  const [first, last] = [item[0], item.at(-1)!];
  if (last.kind === 'key') return false;
  if (first.kind === 'setting') return isIndented;
  return !afterBlank || (isIndented && first.kind !== 'plain');
}

/** An item's options. With no other key, a star at the end of just one marks it as right. */
function optionsOf(item: Item): Piece[] {
  const options = piecesOf(item, 'option', 'box');
  const starred = options.filter(({ text }) => text.includes('*'));
  const hasKey = options.some(({ correct }) => correct) || piecesOf(item, 'key').length > 0;
  if (hasKey || starred.length !== 1 || !/^[^*]+\*$/.test(starred[0]!.text)) return options;
  return options.map((option) =>
    option === starred[0]
      ? { ...option, text: option.text.slice(0, -1).trimEnd(), correct: true }
      : option,
  );
}

function piecesOf(item: Item, ...kinds: Kind[]): Piece[] {
  return item.filter(({ kind }) => kinds.includes(kind));
}

/** Notes have numbered lines and starred lists too, so most of the text must be keyed questions. */
export function looksLikeTypedQuiz(head: string): boolean {
  const items = new Items();
  const all = head.split('\n', 500).map((text, line) => items.add({ text, line }));
  const counted = [...all, items.end()].flatMap((item) =>
    item && !['setting', 'passage'].includes(item[0].kind) ? [item] : [],
  );
  const keyed = counted.filter((item) => {
    const options = optionsOf(item);
    if (options.length > 1)
      return options.some(({ correct }) => correct) || piecesOf(item, 'key').length > 0;
    const isAsked = item[0].kind === 'question' && item[0].text.endsWith('?');
    return isAsked && piecesOf(item, 'typed', 'number').some(({ text }) => text.length < 40);
  });
  const sizeOf = (some: Item[]): number =>
    some.flat().reduce((sum, { text }) => sum + text.length, 0);
  const loose = counted.filter((item) => item.length === 1);
  return keyed.length > (counted.length - loose.length) / 3 && sizeOf(loose) < sizeOf(counted) / 2;
}

export async function* typedQuizRows(reading: Reading): AsyncGenerator<Row> {
  let passage = '';
  for await (const item of itemsIn(reading)) {
    const [{ kind, text: question, line }] = item;
    if (kind === 'passage') passage = question;
    if (kind === 'passage' || kind === 'setting') continue;
    const textsOf = (...kinds: Kind[]): string[] =>
      piecesOf(item, ...kinds).map(({ text }) => text);
    const options = optionsOf(item);
    // A number's tolerance follows it.
    const numbers = textsOf('number').map((text) => text.split('+-')[0]!.replaceAll('_', ''));
    if (kind === 'plain' && item.length === 1) {
      const message = `line ${line} is no question with options, and was left out.`;
      reading.warn(`${message} If it opens a passage, put "Text:" before it.`);
    } else if (numbers.some((text) => text.startsWith('['))) {
      reading.skip(line, 'a range has no one answer. Give a number, with +- for its margin.');
    } else if (
      options.some(({ label }, at) => label && label !== letterOf(at)) &&
      textsOf('key')[0]
    ) {
      reading.skip(line, 'its options are not lettered in order. Mend the letters.');
    } else {
      const choices = options.map(({ text, correct }, at) => ({
        text,
        correct,
        label: letterOf(at),
      }));
      const answers = [...textsOf('key', 'typed'), ...numbers];
      const feedback = textsOf('feedback').join('\n');
      yield { fields: { passage, question, options: choices, answers, feedback }, line };
    }
  }
}

async function* itemsIn(reading: Reading): AsyncGenerator<Item> {
  const items = new Items();
  for await (const line of linesOf(reading)) {
    const ended = items.add(line);
    if (ended) yield ended;
    if (items.length > LIMITS.rowLength) throw rowTooLong(reading, items.end()![0].line);
  }
  const last = items.end();
  if (last) yield last;
}
