import { LIMITS } from '../../files/limits';
import { advice } from '../../system/advice';
import { quoted } from '../../system/errors';
import { isFields, UnusableRow } from '../row';

/** A value as text, or nothing where it is blank. */
export function textIn(value: unknown, what: string): string | undefined {
  if (value === undefined || value === null || Number.isNaN(value)) return undefined;
  if (typeof value === 'string') return value.trim() === '' ? undefined : value;
  if (['number', 'bigint', 'boolean'].includes(typeof value)) return (value as number).toString();
  const kind = Array.isArray(value) ? 'a list' : 'an object';
  const way = advice({ terminal: '--map', editor: 'Choose Dataset Columns' });
  throw new UnusableRow(`the ${what} is ${kind}. Give text, or pick another column with ${way}.`);
}

export function listIn(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  return value === undefined || value === null || value === '' ? [] : [value];
}

/** The list or object that a table's cell spells out, in JSON or as Python prints it; else itself. */
export function unpacked(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*(\[.*\]|\{.*\})\s*$/s.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return pythonLiteral(value) ?? value;
  }
}

/** The texts in a cell, which may list them. */
export function textsIn(value: unknown): string[] {
  return listIn(unpacked(value)).filter((member) => typeof member === 'string');
}

/** The contexts that a cell lists, as texts or as a retriever's documents. */
export function contextsIn(cell: unknown, separator?: RegExp): unknown[] {
  const listed = unpacked(cell);
  const isList =
    Array.isArray(listed) && listed.every((it) => typeof it === 'string' || isFields(it));
  // A line that opens with a bar belongs to a table.
  const isJoined = separator && typeof cell === 'string' && !/^ *\|/m.test(cell);
  const contexts = isList ? (listed as unknown[]) : isJoined ? cell.split(separator) : listIn(cell);
  return contexts
    .map((it) => (isFields(it) ? (it.text ?? it.page_content ?? it.content ?? it) : it))
    .map((it) => (typeof it === 'string' && contexts.length > 1 ? it.trim() : it));
}

/** What a path such as `answers.*.text` leads to. A star stands for each member of a list. */
export function valueAt(fields: Record<string, unknown>, path: string): unknown {
  const cell = unpacked(fields[path.slice(0, `${path}.`.indexOf('.'))]);
  return typeof cell === 'object' ? followed(cell, path.split('.').slice(1)) : undefined;
}

function followed(value: unknown, [step, ...rest]: string[]): unknown {
  if (step === undefined) return value;
  if (typeof value !== 'object' || value === null) return undefined;
  if (step !== '*') return followed((value as Record<string, unknown>)[step], rest);
  return Array.isArray(value) ? value.map((member) => followed(member, rest)) : undefined;
}

const TOKEN =
  /\s*(?:array\(|,?\s*dtype=[^)]*\)|[,:)]|(?<open>[[{])|(?<close>[\]}])|(?<quote>['"])|(?<word>True|False|None|-?\d+(?:\.\d*)?))/y;
const WORDS: Record<string, unknown> = { True: true, False: false, None: null };
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' };

/** Reads what pandas writes for a nested cell: `{'text': array(['a', 'b'], dtype=object)}`. */
function pythonLiteral(source: string): unknown {
  const text = source.trim();
  const open: unknown[][] = [[]];
  for (let at = 0; at < text.length;) {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(text)?.groups;
    if (!token || open.length > LIMITS.nesting) return undefined;
    at = TOKEN.lastIndex;
    if (token.open) {
      open.push([]);
    } else if (token.close) {
      const members = open.pop()!;
      if (open.length === 0) return undefined;
      open.at(-1)!.push(token.close === ']' ? members : paired(members));
    } else if (token.quote) {
      const start = at;
      while (at < text.length && text[at] !== token.quote) at += text[at] === '\\' ? 2 : 1;
      open.at(-1)!.push(unescaped(text.slice(start, at++)));
    } else if (token.word) {
      open.at(-1)!.push(token.word in WORDS ? WORDS[token.word] : Number(token.word));
    }
  }
  return open.length === 1 && open[0]!.length === 1 ? open[0]![0] : undefined;
}

function paired(members: unknown[]): object {
  return Object.fromEntries(
    members.flatMap((key, at) =>
      at % 2 || typeof key !== 'string' ? [] : [[key, members[at + 1]]],
    ),
  );
}

function unescaped(text: string): string {
  return text.replace(/\\(x[\da-f]{2}|u[\da-f]{4}|U000[\da-f]{5}|.)/gs, (_, code: string) =>
    code.length > 1 ? String.fromCodePoint(parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
  );
}

/** An object whose values are all text, such as a record's components. */
export function namedTextsIn(value: unknown, what: string): Record<string, string> | undefined {
  if (listIn(value).length === 0) return undefined;
  if (!isFields(value)) {
    const shown = typeof value === 'string' ? quoted(value) : 'this';
    throw new UnusableRow(`${shown} cannot be the ${what}. Write them as {"Name": "text"}.`);
  }
  return Object.fromEntries(
    Object.entries(value).map(([name, text]) => [
      name,
      typeof text === 'string' ? text : (textIn(text, `component ${quoted(name)}`) ?? ''),
    ]),
  );
}
