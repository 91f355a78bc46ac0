import { LIMITS } from '../../files/limits';
import type { Reading } from '../../files/reading';
import { type Fields, type InnerRows, isFields, openingOf, type Row } from '../row';
import { listIn, unpacked } from './cell';
import { namesAPassage } from './columns';
import { remarksApart } from './remarks';
import { flattened, turnsOf } from './shapes/shapes';

/** Lists of smaller rows, each of which shares the fields around the list. */
const INNER_ROWS = /^(data|paragraphs|qas|questions|qa_?pairs|qa|items)$/i;

/** A wide table has "Question 1", "Answer 1", "Question 2" and so on beside one passage. */
const NUMBERED_QUESTION = /^(?:question|q)[ _-]?(\d+)$/i;
const NUMBERED_PART = /^(question|q|answer|a)[ _-]?(\d+)$/i;

/** One row a question, with its parts side by side, however the file nests them. */
export function* questionRows(row: Row, reading: Reading, depth = 0): Generator<Row> {
  const { fields, line, column } = row;
  // MRQA files open with a line about themselves.
  if (isFields(fields.header) && Object.keys(fields).length === 1) return;
  // `augment --compare` closes its records with the readers' scores.
  if (fields.event === 'comparison' && 'combined' in fields) return;
  const turns = turnsOf(fields);
  const inner = turns ?? innerRows(fields);
  if (!inner) {
    yield { ...remarksApart(flattened(fields)), line, column };
    return;
  }
  if (depth > LIMITS.nesting) {
    throw reading.error(line, `the JSON nests over ${LIMITS.nesting} deep. Flatten it.`);
  }
  const { id, ...shared } = inner.shared;
  const idOf = (at: number): Fields => {
    if (turns?.members.length === 1) return { id };
    const isUsable = typeof id === 'string' || (turns && typeof id === 'number');
    return isUsable ? { id: `${String(id)}-${at + 1}` } : {};
  };
  // A passage that has no questions yet is still worth asking about.
  if (inner.members.length === 0) yield { fields: inner.shared, line, column };
  for (const [at, member] of inner.members.entries()) {
    if (!isFields(member)) {
      reading.skip(line, `question ${at + 1} is not an object. Write it as {"question": …}.`);
      continue;
    }
    const merged = { ...shared, ...(!('qid' in member) && idOf(at)), ...member };
    yield* questionRows(
      { fields: merged, ...(openingOf(member) ?? { line, column }) },
      reading,
      depth + 1,
    );
  }
}

function innerRows(fields: Fields): InnerRows | undefined {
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
