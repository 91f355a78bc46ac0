import { JSONParser, TokenType } from '@streamparser/json';
import { LIMITS } from '../../files/limits';
import type { Reading } from '../../files/reading';
import { splitNamed } from '../../files/split-names';
import { linesOf, rowTooLong, textOf } from '../../files/text';
import { InputError, messageOf } from '../../system/errors';
import { type Fields, isFields, type Opening, openings, type Row } from '../row';
import { namesAPassage } from '../rows/columns';

export async function* jsonLinesRows(reading: Reading): AsyncGenerator<Row> {
  for await (const { text, line } of linesOf(reading)) {
    // Trimming also drops the byte order marks of files that were joined end to end.
    const json = text.trim();
    if (json === '') continue;
    let value: unknown;
    try {
      value = JSON.parse(/NaN|Infinity/.test(json) ? json.replace(NOT_A_NUMBER, asNull) : json);
    } catch (error) {
      reading.skip(line, `this line is not valid JSON (${messageOf(error)}). Mend or remove it.`);
      continue;
    }
    if (isFields(value)) yield { fields: value, line };
    else reading.skip(line, NOT_AN_OBJECT);
  }
}

/** Python writes these for a missing value. Strings are matched only to be passed over. */
const NOT_A_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|-?Infinity/g;
const asNull = (token: string): string => (token.startsWith('"') ? token : 'null');

const NOT_AN_OBJECT = 'this is not an object with named fields. Write it as {"passage": …}.';

/** Whether a list under this key only gathers rows, so that each can be let go once it is read. */
function gathersRows(key: unknown): boolean {
  if (typeof key !== 'string') return true;
  return /^(data|paragraphs|rows|records|examples)$/i.test(key) || splitNamed(key) !== undefined;
}

function passageIn(fields: Fields): string | undefined {
  const texts = Object.entries(fields).flatMap(([name, value]) =>
    typeof value === 'string' && namesAPassage(name) ? value : [],
  );
  return texts[0];
}

/** The rows of a JSON document of any size: the members of its outer lists, or else itself. */
export async function* jsonRows(reading: Reading): AsyncGenerator<Row> {
  const parser = new JSONParser({ separator: '' });
  const rows: Row[] = [];
  const opened: Opening[] = [];
  /** The objects around the rows, each with the passage that it gives them. */
  const wrappers = new WeakMap<object, string | undefined>();
  let [line, column, held] = [1, 1, 0];
  /** Whether the line has more than blanks before the column. */
  let isCrowded = false;
  let lacksPassage = false;

  parser.onToken = ({ token }) => {
    if (token !== TokenType.LEFT_BRACE && token !== TokenType.LEFT_BRACKET) return;
    if (opened.push({ line, ...(isCrowded && { column }) }) > LIMITS.nesting) {
      throw reading.error(line, `the JSON nests over ${LIMITS.nesting} deep. Flatten it.`);
    }
  };
  parser.onValue = ({ value, parent, stack }) => {
    const start = typeof value === 'object' && value !== null ? opened.pop()! : { line };
    if (isFields(value)) openings.set(value, start);
    const listed = Array.isArray(parent) && stack.every(({ key }) => gathersRows(key));
    if (isFields(value) && (listed || stack.length === 0)) {
      const split = stack.map(({ key }) => splitNamed(String(key))).find(Boolean);
      for (const { value: outer } of stack) {
        if (isFields(outer) && !wrappers.has(outer)) wrappers.set(outer, passageIn(outer));
      }
      if (!wrappers.has(value)) {
        const shared = stack.map((outer) => wrappers.get(outer.value)).findLast(Boolean);
        const isBare = !Object.keys(value).some(namesAPassage);
        if (shared && isBare) value.passage = shared;
        lacksPassage ||= isBare;
        // A SQuAD article's title is the author's own column of each of its rows.
        const article = stack.map((outer): unknown => outer.value).findLast(isFields);
        if (reading.options.columns && typeof article?.title === 'string')
          value.title ??= article.title;
        rows.push({ fields: value, ...start, split });
      } else if (lacksPassage && passageIn(value) !== wrappers.get(value)) {
        reading.warn('a passage stands after its list of rows, and is not read. Move it above.');
      }
      if (listed) parent.pop();
      held = 0;
    } else if (listed && stack.length === 1) {
      if (!Array.isArray(value)) reading.skip(start.line, NOT_AN_OBJECT);
      parent.pop();
    }
  };

  const parse = (step: () => void): void => {
    try {
      step();
    } catch (error) {
      if (error instanceof InputError) throw error;
      const cause = messageOf(error).replace(/ (at (chunk )?position|in state) .*/s, '');
      throw reading.error(line, `the JSON breaks here (${cause}). Mend it, or save it again.`);
    }
  };
  for await (const piece of textOf(reading)) {
    // The parser knows no places, so it is fed from the start of each line and of each object.
    parse(() => {
      for (const part of piece.match(/\{?[^{\n]*\n?/g)!) {
        parser.write(part);
        if (part.endsWith('\n')) [line, column, isCrowded] = [line + 1, 1, false];
        else [column, isCrowded] = [column + part.length, isCrowded || part.trim() !== ''];
      }
    });
    held += piece.length;
    if (held > LIMITS.rowLength) throw rowTooLong(reading, opened.at(-1)?.line ?? line);
    yield* rows.splice(0);
  }
  if (opened.length > 0) {
    throw reading.error(line, 'the JSON ends before it is closed. Save or download it again.');
  }
  parse(() => parser.end());
}
