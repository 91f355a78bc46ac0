import type { Example } from '../datasets/example';
import { answerF1, answerWords, isExactMatch } from '../metrics/answers';
import type { Reporter } from '../reporter';
import { type Check, passes } from './check';
import type { Answered, Query } from './reader';
import type { Readers } from './readers';

/** The word F1 at which two answers count as one. docs/readers.md says how it was set. */
const AGREEMENT_F1 = 0.5;

export type Checked<Row> = Row & { check?: Check };

export function checkOf(row: Answered): Check {
  const { reader, predicted } = row;
  const passed = agrees(row) && !givesAway(row);
  return { passed, reader, predicted, agrees: agrees(row), ...(givesAway(row) && { givesAway: true }) };
}

/** Whether the reader came back to the row's answer, or to another of its gold ones. */
export function agrees(row: Answered, threshold = AGREEMENT_F1): boolean {
  const { format, predicted, answer, answers = [] } = row;
  if (format === 'multichoice') return predicted === answer;
  return [answer ?? [], answers]
    .flat()
    .some((gold) =>
      format === 'boolean' ? isExactMatch(predicted, gold) : answerF1(predicted, gold) >= threshold,
    );
}

export function givesAway({ format, question = '', answer = '' }: Example): boolean {
  const spaced = (text: string): string =>
    ` ${answerWords(text.replace(/['’]s\b/g, '')).join(' ')} `;
  return (
    format !== 'boolean' &&
    spaced(answer).trim() !== '' &&
    spaced(question).includes(spaced(answer))
  );
}

/**
 * Puts each list of wordings in order: those that pass, and then by likelihood, which is the order
 * that they come in. Reading costs about as much as writing, so a list's lesser wordings are read
 * only if its first one fails, unless `all` are wanted. With no readers, the model's order stands.
 */
export async function ranked<Row extends Query>(
  lists: readonly Row[][],
  readers: Readers | undefined,
  reporter: Reporter,
  { all = false } = {},
): Promise<Checked<Row>[][]> {
  if (!readers) return [...lists];
  const ordered = lists.map((list) =>
    list.toSorted((a, b) => Number(givesAway(a)) - Number(givesAway(b))),
  );
  const checks = new Map<Row, Check | undefined>();
  const read = async (rows: Row[]): Promise<void> => {
    const answered = await readers.answer(rows, reporter);
    rows.forEach((row, at) => checks.set(row, answered[at] && checkOf(answered[at])));
  };
  await read(ordered.flatMap((list) => list.slice(0, 1)));
  await read(
    ordered.flatMap(([first, ...rest]) =>
      !first || (!all && passes(checks.get(first))) ? [] : rest.filter((row) => !givesAway(row)),
    ),
  );
  return ordered.map((list) =>
    list
      .map((row): Checked<Row> => ({ ...row, check: checks.get(row) }))
      .sort((a, b) => Number(passes(b.check)) - Number(passes(a.check))),
  );
}

/** A yes/no question that the reader answers the other way takes the reader's answer. */
export function relabelled<Row extends Checked<Example>>(row: Row): Row {
  const { format, check } = row;
  if (format !== 'boolean' || !check || check.agrees) return row;
  return {
    ...row,
    answer: check.predicted,
    answers: undefined,
    check: { ...check, relabelled: true },
  };
}
