import { splitInWords } from '../../files/split-names';
import { utf16Offset } from '../../language/span';
import { type Example, type Format, FORMATS, type Source } from '../../records/example';
import { type Fields, isFields, UnusableRow } from '../row';
import { contextsIn, listIn, namedTextsIn, textIn, unpacked } from './cell';
import { type Part, SCRIPTED } from './column-names';
import { type Columns, plainName } from './columns';
import { whyNoAnswer } from './no-answer';
import { type Choice, choicesIn, type Habits, inlineChoices, letteredChoices } from './options';

/** What a row says, before its key, span and format are settled. */
export interface Draft extends Partial<Example> {
  passage: string;
  distractors: string[];
  /** Where there are choices, `answer` is the key that picks one. */
  choices: Choice[];
  /** About where the answer is meant, in a row that gives no span. */
  near?: number;
  /** What these columns hold, where that is none of their keywords. */
  unknown: { split?: string; format?: string };
}

const ORIGINS = ['model', 'edited', 'human'] as const;

interface Gold<Text = string> {
  text: Text;
  start?: unknown;
  near?: unknown;
}

/** A row's cells, by the part of a record that each holds. */
class Parts {
  readonly format: Format | undefined;
  /** Our own records are taken to the letter. Other files are tidied. */
  private readonly own: boolean;

  constructor(
    private readonly fields: Fields,
    readonly columns: Columns['parts'],
    private readonly separator?: RegExp,
  ) {
    this.format = FORMATS.find((name) => name === this.word('format'));
    this.own = this.format !== undefined && Array.isArray(fields.distractors);
  }

  cells(part: Part): unknown[] {
    return this.columns[part]?.map((name) => this.fields[name]) ?? [];
  }

  /** A part that is a list, whether one cell holds it or a column each. */
  members(part: Part): unknown[] {
    const cells = this.cells(part);
    return cells.length === 1 ? listIn(unpacked(cells[0])) : cells;
  }

  text(part: Part, value = this.cells(part)[0]): string | undefined {
    const text = textIn(value, part);
    return this.own ? text : text?.trim().normalize();
  }

  texts(part: Part): string[] {
    return this.members(part).flatMap((member) => this.text(part, member ?? '') ?? []);
  }

  /** A part that no model sees, if it is text. */
  remark(part: Part): string | undefined {
    return this.cells(part).find((cell): cell is string => typeof cell === 'string' && !!cell);
  }

  /** A part that is one of a few keywords. */
  word(part: Part): string {
    const [value] = this.cells(part);
    return ['string', 'boolean'].includes(typeof value) ? String(value).trim().toLowerCase() : '';
  }

  /** The passage and its answers, with the first one's offset carried through the tidying. */
  passageAndAnswers(): Pick<Draft, 'passage' | 'answer' | 'answerStart' | 'answers' | 'near'> {
    const written = this.written();
    const passage = this.text('passage', written) ?? '';
    const golds = this.golds(written);
    const [answer, ...others] = golds.map(({ text }) => this.text('answer', text)!);
    const answers = this.own ? others : [...new Set(others)].filter((other) => other !== answer);
    const offset = offsetIn(golds[0]?.start ?? this.members('answerStart')[0]);
    if (offset === undefined)
      return { passage, answer, answers, near: Number(golds[0]?.near) || undefined };

    // Only we count in UTF-16 units. Python's datasets count code points.
    const ours = this.columns.answerStart?.[0] === 'answerStart';
    // A quiz has no answer column: it marks the right option.
    if (!golds[0]) return { passage, answers, answerStart: ours ? offset : undefined };
    const start = ours ? offset : utf16Offset(written, offset);
    const before = written.slice(0, start + golds[0].text.search(/\S/));
    const answerStart = this.own ? start : before.trimStart().normalize().length;
    return { passage, answer, answerStart, answers };
  }

  /** Several contexts go on a line each. */
  private written(): string {
    const [name = ''] = this.columns.passage ?? [];
    const mayList = /(context|s)$/i.test(name);
    const written = this.cells('passage')
      .flatMap((cell) => (mayList ? contextsIn(cell, this.separator) : listIn(cell)))
      .map((text) => textIn(text, 'passage') ?? '')
      .join('\n');
    return written.endsWith(' CANNOTANSWER') ? written.replace(/ CANNOTANSWER$/, '') : written;
  }

  private golds(passage: string): Gold[] {
    // An answer that only looks like a list stays as typed, unless it is one of marked spans.
    const [cell] = this.cells('answer');
    const spans = listIn(unpacked(cell));
    const isMarked = spans.length > 0 && spans.every((span) => isFields(span) && 'text' in span);
    const given = [...(isMarked ? spans : listIn(cell)), ...this.members('answers')];
    // Hugging Face has no flag for it, only an empty list of texts.
    const [first] = given;
    const none = isFields(first) && Array.isArray(first.text) && first.text.length === 0;
    if (none || this.word('impossible') === 'true') {
      throw new UnusableRow('the question is marked impossible, so it has no answer to ask about.');
    }
    const golds = given.flatMap(goldsIn).flatMap((gold) => {
      const text = textIn(gold.text, 'answer');
      return text === undefined ? [] : { ...gold, text };
    });
    const [column = ''] = this.columns.answer ?? this.columns.answers ?? [];
    // "Not stated in the text" may be one of a question's options.
    const offers = this.columns.options ?? this.columns.distractors;
    const isScripted = !offers && SCRIPTED.includes(plainName(column));
    const causes = this.own ? [] : golds.map(({ text }) => whyNoAnswer(text, passage, isScripted));
    if (causes[0]) throw new UnusableRow(causes[0]);
    return golds.filter((_, at) => !causes[at]);
  }
}

export function draftOf(fields: Fields, columns: Columns, habits: Habits): Draft {
  const parts = new Parts(fields, columns.parts, columns.separator);
  const { passage, ...answered } = parts.passageAndAnswers();
  const { question, choices } = questionAndChoices(parts, habits, answered.answer);
  const split = splitInWords(parts.word('split'));
  const support = new Set(choices.flatMap((choice) => choice.support ?? []));
  const origin = ORIGINS.find((name) => name === parts.word('origin'));
  return {
    id: parts.text('id'),
    format: parts.format,
    passage: passage || [...support].join(' '),
    ...answered,
    distractors: distractorsIn(parts),
    answerPlace: offsetIn(parts.cells('answerPlace')[0]),
    choices,
    question,
    references: parts.texts('references'),
    components: componentsIn(fields, columns.parts.components ?? []),
    source: sourceIn(unpacked(parts.cells('source')[0])),
    split,
    unknown: {
      split: split ? undefined : parts.word('split'),
      format: parts.format ? undefined : parts.word('format'),
    },
    origin,
    // In other people's files, a writer is the passage's.
    writer: origin && parts.remark('writer'),
    explanation: question ? parts.remark('explanation') : undefined,
    reviewer: parts.remark('reviewer'),
  };
}

function questionAndChoices(
  parts: Parts,
  habits: Habits,
  key?: string,
): Pick<Draft, 'question' | 'choices'> {
  const question = parts.text('question');
  if (question && key && !parts.columns.options && !parts.format) {
    // ARC's CSV files keep the options in the question, and so do prompts and flashcards.
    const inline = inlineChoices(question);
    const held = inline?.choices.some(({ label }) => label === key)
      ? inline
      : letteredChoices(question, key);
    if (held) return { question: held.before, choices: held.choices };
  }
  return { question, choices: choicesIn(parts.cells('options'), habits) };
}

/** A column named in the plural may list them in one cell: "elm | oak". */
function distractorsIn(parts: Parts): string[] {
  const cells = parts.cells('distractors');
  const plural = cells.length === 1 && /s$/i.test(parts.columns.distractors![0]!);
  if (!plural || typeof cells[0] !== 'string') return parts.texts('distractors');
  return choicesIn(cells).flatMap(({ text }) => text || []);
}

/** A gold answer as text, as SQuAD's `{text, answer_start}`, or as Hugging Face's lists of both. */
function goldsIn(value: unknown): Gold<unknown>[] {
  if (!isFields(value) || !('text' in value)) return [{ text: value }];
  const starts = listIn(value.answer_start ?? value.start);
  return listIn(value.text).map((text, at) => ({ text, start: starts[at], near: value.near }));
}

/** Datasets write -1, or nothing, where there is no span. */
function offsetIn(value: unknown): number | undefined {
  const offset = Number(textIn(value, "answer's offset"));
  return Number.isInteger(offset) && offset >= 0 ? offset : undefined;
}

function componentsIn(fields: Fields, columns: string[]): Example['components'] {
  if (columns.length === 0) return undefined;
  if (columns[0]!.toLowerCase() === 'components') {
    return namedTextsIn(unpacked(fields[columns[0]!]), 'components');
  }
  const filled = columns.filter((name) => textIn(fields[name], 'component') !== undefined);
  return namedTextsIn(Object.fromEntries(filled.map((name) => [name, fields[name]])), 'components');
}

/** Other datasets use the name for other things, such as a web address. */
function sourceIn(value: unknown): Source | undefined {
  if (!isFields(value) || typeof value.file !== 'string') return undefined;
  const source: Source = { file: value.file };
  for (const part of ['line', 'start', 'end'] as const) {
    if (typeof value[part] === 'number') source[part] = value[part];
  }
  return source;
}
