import { type Example, type Format, FORMATS } from '../example';
import { type Fields, quoted, type Reading, type RowReader, UnusableRow } from '../reading';
import { AnswerKeys, type Keyed } from './answer-key';
import { checkColumns, checkDrift } from './column-check';
import { type Columns, columnsOf } from './columns';
import { type Draft, draftOf } from './draft';
import { settled } from './format';
import { questionRows } from './nesting';

const IF_UNKNOWN = {
  split: 'such rows count as having none. To hold one out, write dev or test.',
  format: `such rows get the one that suits them. The formats are ${FORMATS.join(', ')}.`,
};

/** A record whose id, if it has one, may still clash with another's. */
export interface Unnumbered {
  example: Omit<Example, 'id'> & { id?: string };
  line?: number;
}

/** The one way from any layout's rows to records. */
export async function* examplesOf(reading: Reading, rowsOf: RowReader): AsyncGenerator<Unnumbered> {
  await checkColumns(reading, rowsOf);
  const keys = new AnswerKeys(reading, async function* (): AsyncGenerator<Keyed> {
    for await (const { draft } of draftsOf(reading.quietly(), rowsOf)) {
      if (draft.answer !== undefined) yield { key: draft.answer, choices: draft.choices };
    }
  });
  const warned = new Set<string>();
  for await (const { draft, line, remarks } of draftsOf(reading, rowsOf)) {
    for (const part of ['split', 'format'] as const) {
      const word = draft.unknown[part];
      if (!word || warned.has(part) || (part === 'format' && reading.options.format)) continue;
      warned.add(part);
      reading.warn(`line ${line} has the ${part} ${quoted(word)}, and ${IF_UNKNOWN[part]}`);
    }
    try {
      const picked = draft.choices.length > 0 ? await keys.applied(draft, line) : draft;
      const mend = (note: string): void => reading.mend(line, note);
      const example = exampleOf(picked, reading.options.format, mend);
      yield { example: reading.options.remarks ? { ...example, ...remarks } : example, line };
    } catch (error) {
      if (!(error instanceof UnusableRow)) throw error;
      reading.skip(line, error.message);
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
    references: draft.references?.length ? draft.references : undefined,
    answers: draft.answers?.length ? draft.answers : undefined,
    components: draft.components,
    source: draft.source,
    split: draft.split,
    origin: draft.origin,
    reviewer: draft.reviewer,
  };
}

async function* draftsOf(
  reading: Reading,
  rowsOf: RowReader,
): AsyncGenerator<{ draft: Draft; line: number; remarks?: Fields }> {
  // Rows of JSON may differ in their fields, but seldom in many ways.
  const known = new Map<string, Columns>();
  const columnsFor = (fields: Fields, line: number): Columns => {
    const names = Object.keys(fields);
    const signature = names.join('\n');
    if (known.size > 1000) known.clear();
    if (!known.has(signature)) {
      const [first] = known.values();
      known.set(signature, columnsOf(names, reading.options.map));
      if (first) checkDrift(first, known.get(signature)!, line, reading);
    }
    return known.get(signature)!;
  };
  for await (const row of rowsOf(reading)) {
    for (const { fields, line, remarks } of questionRows(row, reading)) {
      try {
        const draft = draftOf(fields, columnsFor(fields, line));
        draft.split ??= row.split;
        yield { draft, line, remarks };
      } catch (error) {
        if (!(error instanceof UnusableRow)) throw error;
        reading.skip(line, error.message);
      }
    }
  }
}
