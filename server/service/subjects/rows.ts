// What a selection, or a line that is being typed, means in a dataset file.
import type { Example } from '../../datasets/example';
import { type PlacedExample, readPlaced } from '../../datasets/read';
import { isFields, Reading } from '../../datasets/reading';
import { examplesOf } from '../../datasets/rows/examples';
import { InputError } from '../../errors';
import type { Dataset, SelectedRows } from '../../protocol';
import type { Reporter } from '../../reporter';
import { MOST_ANSWER_WORDS, occurrences } from './selection';

/** A line with more rows than this is a whole dataset, written without line breaks. */
const MOST_ROWS_A_LINE = 50;
/** The characters before a selection that tell it from the same words elsewhere. */
const LEAD_IN = 80;

interface Selected {
  rows: Example[];
  /** A few selected words of the one row's passage. */
  answer?: { text: string; start: number };
}

export async function selectedRows(selection: SelectedRows, reporter: Reporter): Promise<Selected> {
  const { dataset, first, last, within } = selection;
  const rows = await rowsOnLines(selection, reporter);
  const worded = within && wordsIn(rows, within);
  if (worded) return worded;

  const place = `${dataset.path}:${first}`;
  if (rows.length === 0) throw new InputError(`${place}: no row is here. Put the cursor in one.`);
  if (first === last && rows.length > MOST_ROWS_A_LINE) {
    throw new InputError(
      `${place}: this line holds ${rows.length} rows. Select a few words of a passage, or run ` +
        'Generate Questions from File.',
    );
  }
  return { rows };
}

async function rowsOnLines(
  { dataset, first, last, within }: SelectedRows,
  reporter: Reporter,
): Promise<Example[]> {
  // A row lasts until the next one starts, whether or not that one can be used.
  let [begun, skipped] = [0, 0];
  let placed: PlacedExample[] = [];
  const onProblem: Reporter['problem'] = (problem) => {
    const { line = 0, outcome, message } = problem;
    if (outcome === 'skipped' && line <= first) skipped = line;
    if (line < first || line > last) return;
    if (outcome === 'skipped' && first === last) {
      throw new InputError(`${dataset.path}:${line}: ${message}`);
    }
    reporter.problem(problem);
  };
  const shown = unescaped(within?.line ?? '');
  // In SQuAD's layout, a passage has a line of its own above its questions.
  const below: Example[] = [];
  for await (const row of readPlaced(dataset.path, { ...dataset.read, onProblem })) {
    const { line = 0, example } = row;
    if (line > last) {
      if (begun === first || !example.passage || !shown.includes(example.passage)) break;
      below.push(example);
    } else {
      if (line <= first && line > begun) [begun, placed] = [line, []];
      placed.push(row);
    }
  }
  if (below.length > 0) return below;
  return placed.filter(({ line = 0 }) => line >= skipped).map(({ example }) => example);
}

/** The selected words, at that place in a passage whose lead-in is most like theirs in the file. */
function wordsIn(
  rows: Example[],
  { line, start, end }: NonNullable<SelectedRows['within']>,
): Selected | undefined {
  const selected = unescaped(line.slice(start, end));
  const text = selected.trim();
  if (!/[\p{L}\p{N}]/u.test(text) || text.split(/\s+/).length > MOST_ANSWER_WORDS) return undefined;
  const before =
    unescaped(line.slice(Math.max(0, start - LEAD_IN), start)) +
    selected.slice(0, selected.indexOf(text));

  let best: { row: Example; start: number; shared: number } | undefined;
  for (const row of rows) {
    for (const at of row.passage === text ? [] : occurrences(text, row.passage)) {
      let shared = 0;
      while (shared < at && row.passage[at - 1 - shared] === before.at(-1 - shared)) shared++;
      // Words that open a passage follow nothing, and so match wholly.
      if (at === 0 && !/[\p{L}\p{N}]\s*$/u.test(before)) shared = 1;
      if (shared > (best?.shared ?? -1)) best = { row, start: at, shared };
    }
  }
  // Nothing leads in to the row's own answer cell, which stands for the row.
  if (!best || (best.shared === 0 && best.row.answer === text)) return undefined;
  return { rows: [best.row], answer: { text, start: best.start } };
}

/** Text as a reader gives it, from text as JSON or CSV spells it. */
function unescaped(text: string): string {
  return text
    .replace(/\\(u[\da-fA-F]{4}|["\\/bfnrt])|""/g, (escape) =>
      escape === '""' ? '"' : (JSON.parse(`"${escape}"`) as string),
    )
    .normalize();
}

/** The row that one line of JSON Lines holds, saved or not. */
export async function rowOfLine(
  { path, read }: Dataset,
  line: string,
): Promise<Example | undefined> {
  try {
    const fields: unknown = JSON.parse(line.trim());
    if (!isFields(fields)) return undefined;
    const rows = examplesOf(new Reading(path, read), async function* () {
      yield await Promise.resolve({ fields, line: 1 });
    });
    for await (const { example } of rows) return { ...example, id: '' };
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof InputError)) throw error;
  }
  return undefined;
}
