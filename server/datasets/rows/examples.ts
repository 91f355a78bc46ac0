import type { Example } from '../example';
import {
  type Fields,
  quoted,
  type Reading,
  type Row,
  UnknownColumnsError,
  UnusableRow,
} from '../reading';
import { AnswerKeys, type Keyed } from './answer-key';
import { type Columns, columnsOf, mappedColumns } from './columns';
import { type Draft, draftOf } from './draft';
import { settled } from './format';
import { questionRows } from './nesting';
import { inlineChoices, refersToOthers } from './options';

/** A layout's reader. It may be called again, to look ahead. */
export type RowReader = (reading: Reading) => AsyncIterable<Row>;

/** A record whose id, if it has one, may still clash with another's. */
export interface Unnumbered {
  example: Omit<Example, 'id'> & { id?: string };
  line?: number;
}

/** The rows whose columns stand for the whole file's. */
const SAMPLED_ROWS = 50;

/** The one way from any layout's rows to records. */
export async function* examplesOf(reading: Reading, rowsOf: RowReader): AsyncGenerator<Unnumbered> {
  await checkColumns(reading, rowsOf);
  const keys = new AnswerKeys(reading, async function* (): AsyncGenerator<Keyed> {
    for await (const { draft } of draftsOf(reading.quietly(), rowsOf)) {
      if (draft.answer !== undefined) yield { key: draft.answer, choices: draft.choices };
    }
  });
  for await (const { draft, line } of draftsOf(reading, rowsOf)) {
    try {
      const picked = draft.choices.length > 0 ? await withKeyApplied(draft, keys, line) : draft;
      const { format, answer, answerStart, distractors } = settled(
        picked,
        reading.options.format,
        (note) => reading.mend(line, note),
      );
      const { id, passage, question, components, source, split, origin } = draft;
      const [references, answers] = [draft.references, draft.answers].map((list) =>
        list?.length ? list : undefined,
      );
      yield {
        example: {
          id,
          format,
          passage,
          answer,
          answerStart,
          distractors,
          answerPlace: format === 'multichoice' ? picked.answerPlace : undefined,
          question,
          references,
          answers,
          components,
          source,
          split,
          origin,
        },
        line,
      };
    } catch (error) {
      if (!(error instanceof UnusableRow)) throw error;
      reading.skip(line, error.message);
    }
  }
}

async function* draftsOf(
  reading: Reading,
  rowsOf: RowReader,
): AsyncGenerator<{ draft: Draft; line: number }> {
  // Rows of JSON may differ in their fields, but seldom in many ways.
  const known = new Map<string, Columns>();
  const columnsFor = (fields: Fields): Columns => {
    const names = Object.keys(fields);
    const signature = names.join('\n');
    if (known.size > 1000) known.clear();
    if (!known.has(signature)) known.set(signature, columnsOf(names, reading.options.map));
    return known.get(signature)!;
  };
  for await (const row of rowsOf(reading)) {
    for (const { fields, line } of questionRows(row, reading)) {
      try {
        yield { draft: draftOf(fields, columnsFor(fields)), line };
      } catch (error) {
        if (!(error instanceof UnusableRow)) throw error;
        reading.skip(line, error.message);
      }
    }
  }
}

/** Turns options and a key into an answer and distractors. With no key, all are distractors. */
async function withKeyApplied(draft: Draft, keys: AnswerKeys, line: number): Promise<Draft> {
  const { answer: key, choices } = draft;
  const marked = choices.filter(({ correct }) => correct);
  if (marked.length > 1) throw new UnusableRow('several options are marked correct. Mark one.');
  const texts = choices.map(({ text }) => text).filter(Boolean);
  const spelled = key !== undefined && texts.includes(key);
  let answer = marked[0]?.text;
  // A row that states its format is one that we wrote, with the answer in full.
  if (spelled && draft.format && !choices[0]!.label) answer = key;
  // Hugging Face labels the rows of a hidden test set -1.
  if (key !== undefined && (key !== '-1' || spelled)) {
    answer ??= choices[await keys.indexOf({ key, choices }, line)]!.text;
  }
  const distractors = texts.filter((text) => text !== answer);
  const place =
    answer !== undefined && texts.some(refersToOthers) ? texts.indexOf(answer) : undefined;
  return { ...draft, answer, distractors, answerPlace: place };
}

/** Refuses a file whose columns make no record, and tells of those that were guessed or missed. */
async function checkColumns(reading: Reading, rowsOf: RowReader): Promise<void> {
  const quiet = reading.quietly();
  const sample: Fields[] = [];
  for await (const row of rowsOf(quiet)) {
    for (const { fields } of questionRows(row, quiet)) {
      if (sample.push(fields) >= SAMPLED_ROWS) break;
    }
    if (sample.length >= SAMPLED_ROWS) break;
  }
  if (sample.length === 0) return;
  const { map = {} } = reading.options;
  const names = [...new Set(sample.flatMap(Object.keys))];
  const { parts, guessed, unused } = columnsOf(names, map);

  const hasInlineChoices = (): boolean =>
    sample.some((fields) => {
      const question = parts.question && fields[parts.question[0]!];
      return typeof question === 'string' && inlineChoices(question);
    });
  const missing = [
    parts.question ? [] : 'question',
    (parts.answer ?? parts.answers) ? [] : 'answer',
  ].flat();
  const doubtful = unused.length > 0 && !parts.format;
  if (
    Object.values(map).some((wanted) => !mappedColumns(names, wanted)) ||
    !(parts.passage ?? parts.options ?? parts.distractors ?? hasInlineChoices()) ||
    (missing.length === 2 && doubtful && !map.passage)
  ) {
    throw new UnknownColumnsError(reading.file, names);
  }

  for (const [column, part] of guessed) {
    reading.warn(`the column ${quoted(column)} was taken for the ${part}. --map overrides that.`);
  }
  for (const part of doubtful ? missing : []) {
    const others = unused.slice(0, 10).map(quoted).join(', ');
    reading.warn(`it has no ${part} column. If that is among ${others}, add --map ${part}=COLUMN.`);
  }
}
