// The question's place in one line of JSON Lines.

export interface QuestionCell {
  /** Where its text starts in the line. */
  start: number;
  /** What has been typed into it, with its escapes. */
  typed: string;
  /** The line with nothing in the cell. */
  emptied: string;
}

/** A member whose value is a string that is still open. The quote of a key is never escaped. */
const OPEN_MEMBER = /"([^"\\]+)"\s*:\s*"((?:[^"\\]|\\.)*)$/;
/** No question is longer, and looking further back would be slow in a long row. */
const REACH = 600;

/** The row's question, if `cursor` is at the end of it. `column` overrides the usual name. */
export function questionCellAt(
  line: string,
  cursor: number,
  column?: string,
): QuestionCell | undefined {
  if (line[cursor] !== '"') return undefined;
  const [, key, typed = ''] =
    OPEN_MEMBER.exec(line.slice(Math.max(0, cursor - REACH), cursor)) ?? [];
  if (key === undefined || !(column ? key === column : /^question$/i.test(key))) return undefined;
  const start = cursor - typed.length;
  const filled = (text: string): string => line.slice(0, start) + text + line.slice(cursor);
  try {
    // A member of a nested object may have the same name.
    const valueWith = (text: string): unknown =>
      (JSON.parse(filled(text)) as Record<string, unknown>)[key];
    const isCell = valueWith('') === '' && valueWith('?') === '?';
    return isCell ? { start, typed, emptied: filled('') } : undefined;
  } catch {
    return undefined;
  }
}

export function hasEmptyQuestion(line: string): boolean {
  return /"question"\s*:\s*""/i.test(line);
}

/** Text as it is spelled between the quotes of a JSON string. An editor may break at U+2028. */
export function escaped(text: string): string {
  return JSON.stringify(text)
    .slice(1, -1)
    .replace(/[\u2028\u2029]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`);
}
