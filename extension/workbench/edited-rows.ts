// What an edit does to the findings on a file's rows.
/** Counted from 0, as the editor does. */
interface Point {
  line: number;
  character: number;
}

export interface Edit {
  range: { start: Point; end: Point };
  text: string;
}

/**
 * Where a row that started at `at` starts after an edit. Nothing, if the edit is in the row, whose
 * finding may then be untrue. `between` gives the text from the row's start to the edit's.
 */
export function afterEdit(
  at: Point,
  { range, text }: Edit,
  between: () => string,
): Point | undefined {
  const { start, end } = range;
  if (isBefore(at, start)) return isOpen(between()) ? undefined : at;
  const lines = text.split('\n');
  const leavesLineWhole = lines.at(-1) === '' && (lines.length > 1 || start.character === 0);
  const touches = !isBefore(end, at) && !(at.character === 0 && leavesLineWhole);
  if (isBefore(at, end) || touches) return undefined;
  const line = at.line - (end.line - start.line) + lines.length - 1;
  if (at.line > end.line) return { line, character: at.character };
  const lead = (lines.length > 1 ? 0 : start.character) + lines.at(-1)!.length;
  return { line, character: lead + at.character - end.character };
}

function isBefore(a: Point, b: Point): boolean {
  return a.line < b.line || (a.line === b.line && a.character < b.character);
}

/** Whether a row goes on past this text: a JSON object up to its brace, and any other to its line's end. */
function isOpen(text: string): boolean {
  const isObject = /^\s*\{/.test(text);
  const marks = isObject ? /"(?:[^"\\\n]|\\.)*"?|[{}]|\n(?=\{)/g : /"[^"]*"?|\n/g;
  let depth = 0;
  for (const [mark] of text.matchAll(marks)) {
    if (mark === '{') depth++;
    if (mark === '\n' || (mark === '}' && --depth === 0)) return false;
  }
  return true;
}
