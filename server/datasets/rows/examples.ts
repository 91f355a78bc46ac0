import type { Reading } from '../../files/reading';
import { type Example, type Format, FORMATS } from '../../records/example';
import { quoted } from '../../system/errors';
import { type Fields, type Row, type RowReader, UnusableRow } from '../row';
import { AnswerKeys, type Keyed } from './answer-key';
import { checkColumns, checkDrift } from './column-check';
import { type Columns, columnsOf } from './columns';
import { type Draft, draftOf } from './draft';
import { settled } from './format';
import { questionRows } from './nesting';
import type { Habits } from './options';
import { ownColumnsOf } from './own-columns';

const IF_UNKNOWN = {
  split: 'such rows count as having none. To hold one out, write dev or test.',
  format: `such rows get the one that suits them. The formats are ${FORMATS.join(', ')}.`,
};

type Known = Columns & { ownIn?: ReturnType<typeof ownColumnsOf> };

/** A record whose id, if it has one, may still clash with another's. */
export interface Unnumbered {
  example: Omit<Example, 'id'> & { id?: string };
  line?: number;
  column?: number;
}

/** The one way from any layout's rows to records. */
export async function* examplesOf(reading: Reading, rowsOf: RowReader): AsyncGenerator<Unnumbered> {
  const habits = await checkColumns(reading, rowsOf);
  const keys = new AnswerKeys(reading, async function* (): AsyncGenerator<Keyed> {
    for await (const { draft } of draftsOf(reading.quietly(), rowsOf, habits)) {
      if (draft.answer !== undefined) yield { key: draft.answer, choices: draft.choices };
    }
  });
  const warned = new Set<string>();
  for await (const { draft, line, column, remarks } of draftsOf(reading, rowsOf, habits)) {
    const sign = { column, id: draft.id };
    for (const part of ['split', 'format'] as const) {
      const word = draft.unknown[part];
      if (!word || warned.has(part) || (part === 'format' && reading.options.format)) continue;
      warned.add(part);
      reading.warn(`line ${line} has the ${part} ${quoted(word)}, and ${IF_UNKNOWN[part]}`);
    }
    try {
      const picked = draft.choices.length > 0 ? await keys.applied(draft, line) : draft;
      const mend = (note: string): void => reading.mend(line, note, sign);
      const example = exampleOf(picked, reading.options.format, mend);
      yield {
        example: reading.options.remarks ? { ...example, ...remarks } : example,
        line,
        column,
      };
    } catch (error) {
      if (!(error instanceof UnusableRow)) throw error;
      reading.skip(line, error.message, sign);
    }
  }
}

function exampleOf(
  draft: Draft,
  forced: Format | undefined,
  mend: (note: string) => void,
): Unnumbered['example'] {
  const { format, answer, answerStart, distractors } = settled(draft, forced, mend);
  return {
    id: draft.id,
    format,
    passage: draft.passage,
    answer,
    answerStart,
    distractors,
    answerPlace: format === 'multichoice' ? draft.answerPlace : undefined,
    question: draft.question,
    explanation: draft.explanation,
    references: draft.references?.length ? draft.references : undefined,
    answers: draft.answers?.length ? draft.answers : undefined,
    components: draft.components,
    source: draft.source,
    split: draft.split,
    origin: draft.origin,
    writer: draft.writer,
    reviewer: draft.reviewer,
    columns: draft.columns,
  };
}

async function* draftsOf(
  reading: Reading,
  rowsOf: RowReader,
  habits: Habits,
): AsyncGenerator<Omit<Row, 'fields'> & { draft: Draft }> {
  // Rows of JSON may differ in their fields, but seldom in many ways.
  const known = new Map<string, Known>();
  const columnsFor = (fields: Fields, line: number): Known => {
    const names = Object.keys(fields);
    const signature = names.join('\n');
    if (known.size > 1000) known.clear();
    if (!known.has(signature)) {
      const [first] = known.values();
      // In a row that lacks its gold answer, a tested system's reply must not take its place.
      const columns = columnsOf(
        [...new Set([...names, ...(habits.gold ?? [])])],
        reading.options.map,
      );
      const ownIn = reading.options.columns ? ownColumnsOf(columns) : undefined;
      known.set(signature, { ...columns, ownIn });
      if (first) checkDrift(first, known.get(signature)!, line, reading);
    }
    return known.get(signature)!;
  };
  for await (const row of rowsOf(reading)) {
    for (const { fields, line, column, remarks } of questionRows(row, reading)) {
      const columns = columnsFor(fields, line);
      try {
        const draft = draftOf(fields, columns, habits);
        draft.columns = columns.ownIn?.(fields, draft);
        draft.split ??= row.split;
        yield { draft, line, column, remarks };
      } catch (error) {
        if (!(error instanceof UnusableRow)) throw error;
        const id = fields[columns.parts.id?.[0] ?? 'id'];
        const isShort = typeof id === 'string' || typeof id === 'number';
        reading.skip(line, error.message, { column, id: isShort ? String(id) : undefined });
      }
    }
  }
}
