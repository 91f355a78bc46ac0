import type { Reading } from '../../files/reading';
import { advice } from '../../system/advice';
import { quoted } from '../../system/errors';
import { type Fields, type RowReader, UnknownColumnsError } from '../row';
import { type Columns, columnsOf, mappedColumns, plainName } from './columns';
import { questionRows } from './nesting';
import { type Habits, habitsOf, inlineChoices } from './options';

/** The rows whose columns stand for the whole file's. */
const SAMPLED_ROWS = 50;

/** Text of this length in a column that nothing reads may be the passage. */
const PASSAGE_LENGTH = 120;

/** Refuses a file whose columns make no record, and tells of those that were guessed or missed. */
export async function checkColumns(reading: Reading, rowsOf: RowReader): Promise<Habits> {
  const sample = await firstRows(reading.quietly(), rowsOf);
  if (sample.length === 0) return {};
  const { map = {} } = reading.options;
  const names = [...new Set(sample.flatMap(Object.keys))];
  const { parts, guessed, unused } = columnsOf(names, map);
  const textsOf = (column = ''): string[] =>
    sample.map((fields) => (typeof fields[column] === 'string' ? fields[column] : ''));
  const questions = textsOf(parts.question?.[0]);

  // A file that states its formats is ours, and lacks a part on purpose.
  const spare = parts.format ? [] : unused;
  const isPassage = (text: string, at: number): boolean =>
    text.length > PASSAGE_LENGTH && !text.includes(questions[at]!);
  const suspects = {
    passage: parts.passage ? [] : spare.filter((column) => textsOf(column).some(isPassage)),
    question: parts.question ? [] : spare,
    answer: (parts.answer ?? parts.answers) ? [] : spare,
  };
  // Questions stand alone with their answers or options, or where they plainly are questions.
  const standAlone =
    parts.question &&
    (parts.answer ?? parts.answers ?? (spare.length === 0 || questions.some(asks)));
  if (
    Object.values(map).some((wanted) => !mappedColumns(names, wanted)) ||
    !(
      parts.passage ||
      parts.options ||
      parts.distractors ||
      standAlone ||
      questions.some(inlineChoices)
    ) ||
    (suspects.question.length > 0 && suspects.answer.length > 0 && !map.passage)
  ) {
    throw new UnknownColumnsError(reading.file, names);
  }

  for (const [column, part] of guessed) {
    reading.warn(
      `the column ${quoted(column)} was taken for the ${part}. ${advice({ terminal: '--map', editor: 'Choose Dataset Columns' })} overrides that.`,
    );
  }
  // Chunks of text lack nothing, unless a column holds what look like questions.
  const areChunks =
    parts.passage &&
    !parts.question &&
    !parts.answer &&
    !parts.answers &&
    !spare.some((column) => textsOf(column).filter(asks).length > sample.length / 2);
  for (const [part, columns] of areChunks ? [] : Object.entries(suspects)) {
    if (columns.length > 0 && !(part in map)) reading.warn(`it ${lacking(part, columns)}`);
  }
  if (
    ['question', 'contexts', 'answer'].every((name) =>
      Object.values(parts).flat().map(plainName).includes(name),
    ) &&
    !map.answer
  ) {
    const remedy = advice({ terminal: 'add --map answer=', editor: 'run Choose Dataset Columns' });
    reading.warn(
      `"answer" was taken for the right answer. If it is a tested system's reply, as in ragas, ${remedy} to leave it out.`,
    );
  }
  return habitsOf(sample.map((fields) => parts.options?.map((name) => fields[name]) ?? []));
}

function asks(text: string): boolean {
  return /[?？؟]\s*$/.test(text);
}

/** Tells of later rows, as on another sheet, that may have a part under a name of their own. */
export function checkDrift(first: Columns, later: Columns, line: number, reading: Reading): void {
  const strange = later.unused.filter((column) => !first.unused.includes(column));
  const has = ({ parts }: Columns, part: 'question' | 'answer'): boolean =>
    part in parts || (part === 'answer' && 'answers' in parts);
  for (const part of ['question', 'answer'] as const) {
    if (strange.length === 0 || !has(first, part) || has(later, part)) continue;
    const place =
      reading.sheet === undefined ? `line ${line}` : `the sheet ${quoted(reading.sheet)}`;
    reading.warn(`${place} ${lacking(part, strange)}`);
  }
}

function lacking(part: string, suspects: string[]): string {
  const others = suspects.slice(0, 10).map(quoted).join(', ');
  const remedy = advice({
    terminal: `add --map ${part}=COLUMN`,
    editor: 'run Choose Dataset Columns',
  });
  return `has no ${part} column. If that is among ${others}, ${remedy}.`;
}

async function firstRows(reading: Reading, rowsOf: RowReader): Promise<Fields[]> {
  const sample: Fields[] = [];
  for await (const row of rowsOf(reading)) {
    for (const { fields } of questionRows(row, reading)) {
      if (sample.push(fields) === SAMPLED_ROWS) return sample;
    }
  }
  return sample;
}
