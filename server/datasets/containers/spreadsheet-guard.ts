const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r])/;

/** The numbers that a spreadsheet shows and saves as they were typed. */
const PLAIN_NUMBER = /^(?=.{1,11}$)(0|[1-9]\d*)(\.\d*[1-9])?$/;

/** The letters that may stand in a date, a time or a number: SEPT2, 5 pm, 1e5, 2020-01-02T10:00. */
const LETTERS_OF_VALUES = new RegExp(
  [
    'jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?',
    'oct(ober)?|(nov|dec)(ember)?|(mon|tues|wednes|thurs|fri|satur|sun)day',
    String.raw`[ap]m|(?<=\d )[ap]|(?<=[\d.])[et](?=[+-]?\d)`,
  ]
    .map((words) => `(?<![a-z])(${words})(?![a-z])`)
    .join('|'),
  'gi',
);

/** What is a value differs by program and by country, so this takes in all that has the look of one. */
function isRewritten(text: string): boolean {
  if (/^\s*(true|false)\s*$/i.test(text)) return true;
  if (text.length > 64 && /[^\d.]/.test(text)) return false;
  const rest = text.replace(LETTERS_OF_VALUES, '');
  return (
    /\p{Nd}/u.test(rest) && /^[\p{Nd}\p{Sc}\s.,:/()%+-]+$/u.test(rest) && !PLAIN_NUMBER.test(text)
  );
}

function needsGuard(cell: string): boolean {
  const text = cell.replace(/^'+/, '');
  return FORMULA.test(text) || isRewritten(text);
}

/**
 * Marks with an apostrophe a cell that a spreadsheet would run (=1+1) or rewrite (007, 1/2, 50%,
 * July 1961). `unguarded` undoes exactly this.
 */
export function guarded(cell: string): string {
  return needsGuard(cell) ? `'${cell}` : cell;
}

/** The same for a file that programs will load, as they take the apostrophe for part of the text. */
export function guardedIfFormula(cell: string): string {
  const isNegative = cell.startsWith('-') && PLAIN_NUMBER.test(cell.slice(1));
  return cell.startsWith("'") || (FORMULA.test(cell) && !isNegative) ? guarded(cell) : cell;
}

export function unguarded(cell: string): string {
  return cell.startsWith("'") && needsGuard(cell) ? cell.slice(1) : cell;
}
