import { type Example, FORMATS, type Source } from '../example';
import { type Fields, isFields, UnusableRow } from '../reading';
import { splitNamed } from '../splits';
import { listIn, namedTextsIn, textIn, unpacked } from './cell';
import type { Columns, Part } from './columns';
import { type Choice, choicesIn, inlineChoices } from './options';
import { utf16Offset } from './span';

/** What a row says, before its key, span and format are settled. */
export interface Draft extends Partial<Example> {
  passage: string;
  distractors: string[];
  /** Where there are choices, `answer` is the key that picks one. */
  choices: Choice[];
}

const ORIGINS = ['model', 'edited', 'human'] as const;

export function draftOf(fields: Fields, { parts }: Columns): Draft {
  const cells = (part: Part): unknown[] => parts[part]?.map((name) => fields[name]) ?? [];
  const cell = (part: Part): unknown => cells(part)[0];
  const word = (part: Part): string => {
    const value = cell(part);
    return typeof value === 'string' ? value.trim().toLowerCase() : '';
  };
  const format = FORMATS.find((name) => name === word('format'));
  // Our own records are taken to the letter. Other files are tidied.
  const own = format !== undefined && Array.isArray(fields.distractors);
  const tidy = (value: unknown, what: string): string | undefined =>
    own ? textIn(value, what) : textIn(value, what)?.trim();
  const members = (part: Part): unknown[] =>
    cells(part).length === 1 ? listIn(unpacked(cell(part))) : cells(part);
  const texts = (part: Part): string[] => members(part).flatMap((text) => tidy(text, part) ?? []);

  const given = [...listIn(cell('answer')), ...members('answers')];
  const isEmptySet = (gold: unknown): boolean => isFields(gold) && listIn(gold.text).length === 0;
  if (
    cell('impossible') === true ||
    word('impossible') === 'true' ||
    (given.length > 0 && given.every(isEmptySet))
  ) {
    throw new UnusableRow('the question is marked impossible, so it has no answer to ask about.');
  }
  const golds = given.flatMap(goldsIn).filter(({ text }) => textIn(text, 'answer') !== undefined);
  const [answer, ...answers] = golds.map(({ text }) => tidy(text, 'answer')!);

  const written = cells('passage')
    .flatMap(listIn)
    .map((text) => textIn(text, 'passage') ?? '')
    .join('\n');
  const passage = own ? written : written.trim();
  const start = offsetIn(golds[0]?.start ?? listIn(unpacked(cell('answerStart')))[0]);
  const indent = (text: string): number => (own ? 0 : text.length - text.trimStart().length);
  const inUnits = (offset: number): number =>
    parts.answerStart?.[0] === 'answerStart' ? offset : utf16Offset(written, offset);

  let question = tidy(cell('question'), 'question');
  let choices = choicesIn(cells('options'));
  // ARC's CSV files keep the options in the question.
  const inline = !parts.options && !format && question ? inlineChoices(question) : undefined;
  if (inline?.choices.some(({ label }) => label === answer)) {
    [question, choices] = [inline.before, inline.choices];
  }
  const support = new Set(choices.flatMap((choice) => choice.support ?? []));
  const distractors = cells('distractors');

  return {
    id: tidy(cell('id'), 'id'),
    format,
    passage: passage || [...support].join(' '),
    answer,
    answerStart:
      start === undefined || answer === undefined
        ? undefined
        : inUnits(start) - indent(written) + indent(textIn(golds[0]!.text, 'answer')!),
    distractors:
      /^distractors$/i.test(parts.distractors?.join() ?? '') && typeof distractors[0] === 'string'
        ? choicesIn(distractors).flatMap(({ text }) => text || [])
        : texts('distractors'),
    answerPlace: offsetIn(cell('answerPlace')),
    choices,
    question,
    references: texts('references'),
    answers: own ? answers : [...new Set(answers)].filter((other) => other !== answer),
    components: componentsIn(fields, parts.components ?? []),
    source: sourceIn(unpacked(cell('source'))),
    split: splitNamed(word('split')),
    origin: ORIGINS.find((name) => name === word('origin')),
  };
}

/** A gold answer as text, as SQuAD's `{text, answer_start}`, or as Hugging Face's lists of both. */
function goldsIn(value: unknown): { text: unknown; start?: unknown }[] {
  if (!isFields(value) || !('text' in value)) return [{ text: value }];
  const starts = listIn(value.answer_start);
  return listIn(value.text).map((text, at) => ({ text, start: starts[at] }));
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
