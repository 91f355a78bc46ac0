import { LIMITS } from '../../files/limits';
import type { Reading } from '../../files/reading';
import { type Fields, isFields, openingOf, type Row } from '../row';
import { listIn, unpacked } from './cell';
import { columnsOf, namesAPassage } from './columns';
import { remarksApart } from './remarks';

/** Lists of smaller rows, each of which shares the fields around the list. */
const INNER_ROWS = /^(data|paragraphs|qas|questions|qa_?pairs|qa|items)$/i;

/** A wide table has "Question 1", "Answer 1", "Question 2" and so on beside one passage. */
const NUMBERED_QUESTION = /^(?:question|q)[ _-]?(\d+)$/i;
const NUMBERED_PART = /^(question|q|answer|a)[ _-]?(\d+)$/i;

/** As JSON, CSV and Parquet give them. */
const SUPERGLUE_LABELS = new Set<unknown>([0, 1, -1, '0', '1', '-1', 0n, 1n, -1n]);

/** One row a question, with its parts side by side, however the file nests them. */
export function* questionRows(row: Row, reading: Reading, depth = 0): Generator<Row> {
  const { fields, line, column } = row;
  // MRQA files open with a line about themselves.
  if (isFields(fields.header) && Object.keys(fields).length === 1) return;
  // `augment --compare` closes its records with the readers' scores.
  if (fields.event === 'comparison' && 'combined' in fields) return;
  const inner = innerRows(fields);
  if (!inner) {
    yield { ...remarksApart(flattened(fields)), line, column };
    return;
  }
  if (depth > LIMITS.nesting) {
    throw reading.error(line, `the JSON nests over ${LIMITS.nesting} deep. Flatten it.`);
  }
  const { id, ...shared } = inner.shared;
  // A passage that has no questions yet is still worth asking about.
  if (inner.members.length === 0) yield { fields: inner.shared, line, column };
  for (const [at, member] of inner.members.entries()) {
    if (!isFields(member)) {
      reading.skip(line, `question ${at + 1} is not an object. Write it as {"question": …}.`);
      continue;
    }
    const numbered = typeof id === 'string' && !('qid' in member) ? { id: `${id}-${at + 1}` } : {};
    const merged = { ...shared, ...numbered, ...member };
    yield* questionRows(
      { fields: merged, ...(openingOf(member) ?? { line, column }) },
      reading,
      depth + 1,
    );
  }
}

function innerRows(fields: Fields): { shared: Fields; members: unknown[] } | undefined {
  const entries = Object.entries(fields);
  const without = (names: string[]): Fields =>
    Object.fromEntries(entries.filter(([name]) => !names.includes(name)));

  // The Hugging Face viewer wraps each row.
  if (isFields(fields.row) && 'row_idx' in fields) return { shared: {}, members: [fields.row] };
  for (const [name, cell] of entries) {
    const members = INNER_ROWS.test(name) && unpacked(cell);
    if (Array.isArray(members) && (members.length === 0 || members.some(isFields))) {
      return { shared: without([name]), members };
    }
  }

  const numbers = entries.flatMap(([name]) => NUMBERED_QUESTION.exec(name)?.[1] ?? []);
  if (numbers.length > 1) {
    const pairs = entries.filter(([name]) => NUMBERED_PART.test(name));
    const memberOf = (number: string): Fields =>
      Object.fromEntries(
        pairs.flatMap(([name, cell]) => {
          const [, part, own] = NUMBERED_PART.exec(name)!;
          return own === number && listIn(cell).length > 0
            ? [[/^q/i.test(part!) ? 'question' : 'answer', cell]]
            : [];
        }),
      );
    const members = numbers.map(memberOf).filter((member) => Object.keys(member).length > 0);
    return { shared: without(pairs.map(([name]) => name)), members };
  }

  // RACE keeps lists that run in step, and pandas keeps a whole table so, by row number.
  const lists = entries.filter((entry): entry is [string, Fields] => isSeries(entry[1]));
  const lead =
    lists.find(([name]) => /^questions?$/i.test(name)) ??
    (lists.length === entries.length ? lists[0] : undefined);
  const places = Object.keys(lead?.[1] ?? {});
  if (places.length === 0) return undefined;
  // A passage may be a list of its paragraphs.
  const series = lists.filter(
    ([name, cells]) => Object.keys(cells).length === places.length || !namesAPassage(name),
  );
  return {
    shared: without(series.map(([name]) => name)),
    members: places.map((at) =>
      Object.fromEntries(series.map(([name, cells]) => [name, cells[at]])),
    ),
  };
}

function isSeries(value: unknown): value is Fields {
  return Array.isArray(value) || (isFields(value) && '0' in value);
}

/** Lifts the parts that public datasets keep inside other fields. */
function flattened(fields: Fields): Fields {
  const question = unpacked(fields.question);
  if (isFields(question) && 'stem' in question) {
    // ARC and OpenBookQA.
    return { para: question.para, ...fields, question: question.stem, choices: question.choices };
  }
  const document = unpacked(fields.document);
  if (isFields(question) && isFields(document) && isFields(document.summary)) {
    // NarrativeQA on Hugging Face.
    const passage = document.summary.text;
    // Its document holds the whole book.
    const rest = { ...fields, document: undefined };
    return { ...rest, passage, question: question.text, format: 'abstractive' };
  }
  if (
    'idx' in fields &&
    'passage' in fields &&
    SUPERGLUE_LABELS.has(fields.label) &&
    !columnsOf(Object.keys(fields)).parts.options
  ) {
    // SuperGLUE's BoolQ on Hugging Face, where -1 is a hidden label.
    return { ...fields, format: 'boolean', label: Number(fields.label) < 0 ? null : fields.label };
  }
  // FairytaleQA on Hugging Face.
  if ('story_section' in fields) return { format: 'abstractive', ...fields };
  if (!('detected_answers' in fields)) return fields;
  // MRQA's further columns are its parts again, as tokens and spans.
  const rest = Object.entries(fields).filter(([name]) => !/^detected_answers$|_tokens$/.test(name));
  return { ...Object.fromEntries(rest), answers: mrqaAnswers(fields) };
}

/** MRQA's answers with their spans first, whether as a list or in Hugging Face's columns. */
function mrqaAnswers(fields: Fields): unknown[] {
  const detected = unpacked(fields.detected_answers);
  const first: unknown = Array.isArray(detected) ? detected[0] : detected;
  const accepted = listIn(unpacked(fields.answers));
  if (!isFields(first)) return accepted;
  const span = listIn(first.char_spans)[0];
  const start = listIn(isFields(span) ? span.start : span)[0];
  return [{ text: listIn(first.text)[0], answer_start: start }, ...accepted];
}
