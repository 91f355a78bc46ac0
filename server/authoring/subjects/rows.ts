// What a selection means in a dataset file.
import { type PlacedExample, readPlaced } from '../../datasets/read';
import type { Example } from '../../records/example';
import { InputError } from '../../system/errors';
import type { Reporter } from '../../system/reporter';
import { MOST_ANSWER_WORDS, occurrences } from './selection';
import type { SelectedRows } from './subject';

/** A line with more rows than this is a whole dataset, written without line breaks. */
const MOST_ROWS_A_LINE = 50;
/** This many characters on each side of a selection tell it from the same words elsewhere. */
const REACH = 80;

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
  for await (const row of readPlaced(dataset.path, { ...dataset.read, columns: true, onProblem })) {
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

/** The selected words, at that place in a passage whose surroundings are most like theirs. */
function wordsIn(
  rows: Example[],
  { line, start, end }: NonNullable<SelectedRows['within']>,
): Selected | undefined {
  const selected = unescaped(line.slice(start, end));
  const text = selected.trim();
  if (!/[\p{L}\p{N}]/u.test(text) || text.split(/\s+/).length > MOST_ANSWER_WORDS) return undefined;
  const [lead = '', trail = ''] = selected.split(text);
  const before = unescaped(line.slice(Math.max(0, start - REACH), start)) + lead;
  const after = trail + unescaped(line.slice(end, end + REACH));

  let best: { row: Example; start: number; shared: number } | undefined;
  for (const row of rows) {
    const { passage } = row;
    for (const at of passage === text ? [] : occurrences(text, passage)) {
      let [left, right] = [0, 0];
      while (left < at && passage[at - 1 - left] === before.at(-1 - left)) left++;
      while (right < after.length && passage[at + text.length + right] === after[right]) right++;
      if (left + right > (best?.shared ?? -1)) best = { row, start: at, shared: left + right };
    }
  }
  // The row's own answer cell stands for the row. A quote or comma on each side may match by chance.
  if (!best || (best.shared <= 2 && best.row.answer === text)) return undefined;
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
