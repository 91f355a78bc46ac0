/** What a spreadsheet would run as a formula, or rewrite as a number, date or time: 007, 1/2. */
const NOT_KEPT_AS_TEXT =
  /^'*(\s*[=+\-@＝＋－＠]|[\t\r]|(0\d+|\d{12,}|\d+\.\d*0|\d+e[+-]?\d+|\d+([-/:]\d+){1,2})$)/i;

/** Marks a cell as text with an apostrophe, as spreadsheets do. `unguarded` undoes exactly this. */
export function guarded(cell: string): string {
  return NOT_KEPT_AS_TEXT.test(cell) ? `'${cell}` : cell;
}

export function unguarded(cell: string): string {
  return cell.startsWith("'") && NOT_KEPT_AS_TEXT.test(cell) ? cell.slice(1) : cell;
}
