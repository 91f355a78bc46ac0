import type { Reading } from '../../files/reading';
import type { ColumnMap } from '../../records/read-options';
import { advice } from '../../system/advice';
import { quoted } from '../../system/errors';
import { type Fields, type RowReader, UnknownColumnsError } from '../row';
import { type Columns, columnsOf, isGold, mappedColumns, plainName } from './columns';
import { questionRows } from './nesting';
import { type Habits, habitsOf, inlineChoices, letteredChoices } from './options';

/** The rows whose columns stand for the whole file's. */
const SAMPLED_ROWS = 50;

/** Text of this length in a column that nothing reads may be the passage. */
const PASSAGE_LENGTH = 120;

/** A file's first rows, and what their columns were taken for. */
interface Sample extends Columns {
  rows: Fields[];
  /** The columns that nothing reads. */
  spare: string[];
}

/** Refuses a file whose columns make no record, and tells of those that were guessed or missed. */
export async function checkColumns(reading: Reading, rowsOf: RowReader): Promise<Habits> {
  const rows = await firstRows(reading.quietly(), rowsOf);
  if (rows.length === 0) return {};
  const { map = {} } = reading.options;
  const names = [...new Set(rows.flatMap(Object.keys))];
  const columns = columnsOf(names, map);
  const { parts, guessed, unused } = columns;
  // A file that states its formats is ours, and lacks a part on purpose.
  const sample = { ...columns, rows, spare: parts.format ? [] : unused };
  const isMapped = Object.values(map).every((wanted) => mappedColumns(names, wanted));
  if (!isMapped || !makesRecords(sample, map)) throw new UnknownColumnsError(reading.file, names);

  const editor = 'Choose Dataset Columns';
  for (const [column, part] of guessed) {
    reading.warn(
      `the column ${quoted(column)} was taken for the ${part}. ${advice({ terminal: '--map', editor })} overrides that.`,
    );
  }
  for (const [part, suspects] of Object.entries(suspectsIn(sample))) {
    if (suspects.length > 0 && !(part in map)) reading.warn(`it ${lacking(part, suspects)}`);
  }
  const taken = [parts.passage, parts.answer].map((found) => plainName(found?.[0] ?? ''));
  if (taken.join() === 'contexts,answer' && !map.answer) {
    reading.warn(
      `"answer" was taken for the right answer. If it is a tested system's reply, as in ragas, ${advice({ terminal: '--map answer=', editor })} leaves it out.`,
    );
  }
  return {
    ...habitsOf(rows.map((fields) => parts.options?.map((name) => fields[name]) ?? [])),
    gold: (parts.answer ?? parts.answers)?.filter(isGold),
  };
}

function makesRecords(sample: Sample, map: ColumnMap): boolean {
  const { parts, spare } = sample;
  const isAnswered = (parts.answer ?? parts.answers) !== undefined;
  if (!parts.question && !isAnswered && spare.length > 0 && !map.passage) return false;
  if (parts.passage || parts.options || parts.distractors) return true;
  const questions = textsOf(sample, parts.question?.[0]);
  if (questions.some(inlineChoices)) return true;
  if (!parts.question) return false;
  if (!isAnswered) return spare.length === 0 || questions.some(asks);
  return map.answer !== undefined || !hasUnreadOptions(sample);
}

/** Whether the answers are keys to options that were not found. Without them, "B" is no answer. */
function hasUnreadOptions(sample: Sample): boolean {
  const { parts, spare, rows } = sample;
  const questions = textsOf(sample, parts.question?.[0]);
  const keys = textsOf(sample, parts.answer?.[0]).filter((key, at) => {
    const question = questions[at]!;
    if (/^\(?[a-e][.)]?$/i.test(key)) {
      return (spare.length > 0 || /\bB[.):] /i.test(question)) && !letteredChoices(question, key);
    }
    const cells = spare.map((column) => textOf(rows[at]![column]));
    return key !== '' && cells.length > 2 && (cells.includes(key) || /^[0-4]$/.test(key));
  });
  return keys.length > rows.length * 0.75;
}

/** For each part that was not found, the columns that may hold it. */
function suspectsIn(sample: Sample): Record<string, string[]> {
  const { parts, spare, rows } = sample;
  const isAnswered = (parts.answer ?? parts.answers) !== undefined;
  const mostly = (column: string, test: (text: string, at: number) => boolean): boolean =>
    textsOf(sample, column).filter(test).length > rows.length / 2;
  // Chunks of text lack nothing, unless a column holds what look like questions.
  if (parts.passage && !parts.question && !isAnswered && !spare.some((it) => mostly(it, asks)))
    return {};
  const questions = textsOf(sample, parts.question?.[0]);
  const answers = textsOf(sample, parts.options ? undefined : parts.answer?.[0]);
  const isLong = (text: string, at: number): boolean =>
    text.length > PASSAGE_LENGTH && !text.includes(questions[at]!);
  const holdsAnswer = (text: string, at: number): boolean =>
    answers[at] !== '' && text.includes(answers[at]!) && text.length > answers[at]!.length + 20;
  const mayBePassage = (column: string): boolean =>
    textsOf(sample, column).some(isLong) || mostly(column, holdsAnswer);
  return {
    passage: parts.passage ? [] : spare.filter(mayBePassage),
    question: parts.question ? [] : spare,
    answer: isAnswered ? [] : spare,
  };
}

function textsOf({ rows }: Sample, column?: string): string[] {
  return rows.map((fields) => (column === undefined ? '' : textOf(fields[column])));
}

function textOf(cell: unknown): string {
  return typeof cell === 'string' || typeof cell === 'number' ? String(cell).trim() : '';
}

function asks(text: string): boolean {
  return /[?？؟]$/.test(text);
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
