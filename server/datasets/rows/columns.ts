import { parse } from 'csv-parse/sync';
import { distance } from 'fastest-levenshtein';
import { type ColumnMap, MAPPABLE } from '../../records/read-options';
import {
  CHUNK_IDS,
  CONVENTIONS,
  GOLD_NAMES,
  NAMES,
  NOT_ANSWERS_OF_CHUNKS,
  type Part,
  SERIES,
} from './column-names';

/** Which columns hold each part of a record. */
export interface Columns {
  parts: Partial<Record<Part, string[]>>;
  /** Columns that were taken for a part by a near spelling. */
  guessed: [column: string, part: Part][];
  unused: string[];
  /** What parts several contexts in one cell. */
  separator?: RegExp;
}

/** A column's name without case, punctuation, or a remark in brackets. */
export function plainName(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(?<=\S)\s*\([^()]{2,}\)\s*$/, '')
    .replace(/[^\p{L}\p{N}]/gu, '');
}

const USUAL = Object.entries(NAMES).map(
  ([part, names]) => [part as Part, names.split(' ')] as const,
);
const KNOWN = new Set(USUAL.flatMap(([, names]) => names));

const PASSAGE_NAMES = new Set(NAMES.passage.split(' '));

export function namesAPassage(name: string): boolean {
  return PASSAGE_NAMES.has(plainName(name));
}

/** Whether a column says that it holds the right answer, and not just somebody's. */
export function isGold(name: string): boolean {
  return GOLD_NAMES.includes(plainName(name));
}

function same(name: string, usual: string): boolean {
  return name === usual;
}

function isNear(name: string, usual: string): boolean {
  if (usual.length < 6 || Math.abs(name.length - usual.length) > 1 || KNOWN.has(name)) return false;
  const slips = distance(name, usual);
  const letters = (word: string): string => word.split('').sort().join('');
  return slips === 1 || (slips === 2 && letters(name) === letters(usual));
}

/** The columns that one entry of a map names, or nothing unless all are there. */
export function mappedColumns(names: string[], wanted: string): string[] | undefined {
  const find = (name: string): string | undefined =>
    names.find((other) => other === name) ??
    names.find((other) => plainName(other) === plainName(name)) ??
    (/^\s*\d+\s*$/.test(name) ? names[Number(name) - 1] : undefined);
  const whole = names.find((name) => name === wanted);
  if (wanted === '') return [];
  const found = whole === undefined ? cellsOf(wanted).map(find) : [whole];
  return found.every((name) => name !== undefined) ? found : undefined;
}

function cellsOf(line: string): string[] {
  try {
    return parse(line, { relax_quotes: true, record_delimiter: '\0' }).flat();
  } catch {
    // A quote that is never closed belongs to the name.
    return [line];
  }
}

export function columnsOf(names: string[], map: ColumnMap = {}): Columns {
  const parts: Columns['parts'] = {};
  const guessed: Columns['guessed'] = [];
  const free = new Map(names.map((name) => [name, plainName(name)]));
  const assign = (part: Part, columns: string[]): void => {
    parts[part] = columns;
    for (const column of columns) free.delete(column);
  };
  const first = (usual: readonly string[], matches: typeof isNear): string | undefined => {
    for (const name of usual) {
      for (const [column, plain] of free) if (matches(plain, name)) return column;
    }
    return undefined;
  };

  for (const part of MAPPABLE) {
    const columns = map[part] === undefined ? undefined : mappedColumns(names, map[part]);
    if (columns) assign(part, columns);
  }
  if (map.answer === '') assign('answers', []);
  const named = (list = ''): string | undefined => first(list.split(' '), same);
  const withheld: string[] = [];
  const withhold = (list = ''): void => {
    for (let column; (column = named(list)) !== undefined; free.delete(column))
      withheld.push(column);
  };
  const conventions = conventionsOf(names);
  for (const convention of conventions) {
    for (const [part, list] of Object.entries(convention.parts ?? {}) as [Part, string][]) {
      const column = parts[part] ? undefined : named(list);
      if (column !== undefined) assign(part, [column]);
    }
    withhold(convention.replies);
  }
  const asks = parts.question ?? named(NAMES.question) ?? named(NAMES.options);
  if (map.passage && !asks) withhold(NOT_ANSWERS_OF_CHUNKS);
  for (const [part, pattern] of SERIES) {
    const series = [...free]
      .flatMap(
        ([name, plain]) =>
          pattern
            .exec(plain)
            ?.slice(1)
            .map((mark) => ({ name, mark })) ?? [],
      )
      .sort((one, other) => one.mark.padStart(2).localeCompare(other.mark.padStart(2)))
      .map(({ name }) => name);
    // A lone "A" is an answer, not a choice.
    if (!parts[part] && series.length > (part === 'options' ? 1 : 0)) assign(part, series);
  }
  for (const [part, usual] of USUAL) {
    const column = parts[part] ? undefined : first(usual, same);
    if (column !== undefined) assign(part, [column]);
  }
  // "A" is the answer beside "Q". Elsewhere it is more likely a key, in a row that is no header.
  const besideQ = plainName(parts.question?.[0] ?? '') === 'q' ? first(['a'], same) : undefined;
  if (besideQ && !parts.answer) assign('answer', [besideQ]);
  for (const [part, usual] of USUAL) {
    if (parts[part] || !['passage', 'question', 'answer', 'options'].includes(part)) continue;
    const column = part === 'answer' && parts.answers ? undefined : first(usual, isNear);
    if (column === undefined) continue;
    assign(part, [column]);
    guessed.push([column, part]);
  }
  // "Answer 1" to "Answer 4" beside a key are the options that it picks from.
  const numbered = parts.answers?.[1] !== undefined && plainName(parts.answers[0]!) === 'answer1';
  if (numbered && parts.answer && !parts.options && !parts.distractors) {
    parts.options = parts.answers;
    delete parts.answers;
  }
  const chunkId = parts.id || asks ? undefined : named(CHUNK_IDS);
  if (chunkId !== undefined) parts.id = [chunkId];
  // A part that the author has said is not there was only held, so that no name is taken for it.
  const present = Object.entries(parts).filter(([, columns]) => columns.length > 0);
  const unused = names.filter((name) => free.has(name) || withheld.includes(name));
  const { separator } = conventions.find((convention) => convention.separator) ?? {};
  return { parts: Object.fromEntries(present), guessed, unused, separator };
}

function conventionsOf(names: string[]): (typeof CONVENTIONS)[string][] {
  const plain = new Set(names.map(plainName));
  // In our own records the parts have our names, whatever columns the author has beside them.
  if (plain.has('format') && plain.has('passage')) return [];
  return Object.values(CONVENTIONS).filter(({ signs }) =>
    signs.every((list) => list.split(' ').some((name) => plain.has(name))),
  );
}
