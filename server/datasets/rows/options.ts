import { isFields, UnusableRow } from '../row';
import { listIn, textIn, unpacked } from './cell';

/** One option of a multi-choice row. A blank one keeps its place, so that keys still count right. */
export interface Choice {
  text: string;
  label?: string;
  correct?: boolean;
  /** The text that was retrieved for this option, in ARC. */
  support?: string;
}

/** How a file is written, which one row cannot show. */
export interface Habits {
  /** Most rows do not open their options with "A." and "B.". */
  leavesOptionsBare?: boolean;
  /** Columns such as `ground_truth`, which some rows of JSON may lack. */
  gold?: string[];
}

/** The options in one cell or in several, however they are written. */
export function choicesIn(cells: unknown[], habits: Habits = {}): Choice[] {
  const choices = writtenChoices(cells);
  const marks = labelsOf(choices);
  if (!marks || areInitials(choices, habits)) return choices;
  return choices.map((choice, at) => ({ ...choice, text: choice.text.slice(marks[at]) }));
}

/** The habits that these rows' options show. */
export function habitsOf(rows: unknown[][]): Habits {
  const lists = rows.flatMap((cells) => {
    try {
      return [writtenChoices(cells)].filter((choices) => choices.length > 1);
    } catch (error) {
      if (error instanceof UnusableRow) return [];
      throw error;
    }
  });
  return { leavesOptionsBare: lists.filter(labelsOf).length <= lists.length / 2 };
}

function writtenChoices(cells: unknown[]): Choice[] {
  const choices = cells.length === 1 ? choicesInOne(unpacked(cells[0])) : cells.map(choiceIn);
  return choices.slice(0, choices.findLastIndex(({ text }) => text !== '') + 1);
}

function choicesInOne(value: unknown): Choice[] {
  if (typeof value === 'string') {
    const inline = inlineChoices(value);
    if (inline?.before === '') return inline.choices;
    const separator = ['\n', '|', ';'].find((mark) => value.trim().includes(mark));
    return value
      .trim()
      .split(separator ?? commasOf(value))
      .map(choiceIn);
  }
  if (!isFields(value)) return listIn(value).map(choiceIn);
  if (Array.isArray(value.text)) {
    const labels = listIn(value.label);
    return value.text.map((text: unknown, at) => choiceIn({ text, label: labels[at] }));
  }
  return Object.entries(value).map(([label, text]) => choiceIn({ text, label }));
}

/** The commas that part a list: not those of "1,000", but those of "100,200,300". */
function commasOf(text: string): RegExp {
  return /^\s*([1-9]\d\d,){2,}[1-9]\d\d\s*$/.test(text) ? /,/ : /(?<!\d),|,(?!\d{3}(?!\d))/;
}

function choiceIn(value: unknown): Choice {
  const fields = isFields(value) && 'text' in value ? value : { text: value };
  return {
    text: textIn(fields.text, 'option')?.trim().normalize() ?? '',
    label: textIn(fields.label, "option's label")?.trim(),
    correct: [fields.correct, fields.is_correct, fields.isCorrect].includes(true),
    support: textIn(fields.para, "option's para")?.trim(),
  };
}

/** Whether an option is like "All of the above" or "Both A and C", which fixes their order. */
export function refersToOthers(option: string): boolean {
  return (
    /\b(all|none|both|neither|either|any) (of )?(the )?(above|below|these|them|those|preceding|others|options|choices|answers)\b/i.test(
      option,
    ) ||
    /^(all|none|both|neither)\.?$|\b(mentioned|listed) above\b|\babove (are|is)\b/i.test(option) ||
    /(?<![\w-])\(?[A-E]\)?(,| and| or| nor| &) \(?[A-E]\)?(?![\w-])|^(both |neither )?\(?[a-e]\)?(,| and| or| nor) \(?[a-e]\)?(?![\w ])/.test(
      option,
    )
  );
}

export function letterOf(index: number): string {
  return String.fromCharCode(65 + index);
}

/** The length of "A. " and so on, if each option starts with its own letter. */
function labelsOf(choices: Choice[]): number[] | undefined {
  const marks = choices.map(({ text }) => /^\(?([a-z])[.):]\s+/i.exec(text));
  const inOrder = marks.every((mark, at) => mark?.[1]?.toUpperCase() === letterOf(at));
  return choices.length > 1 && inOrder ? marks.map((mark) => mark![0].length) : undefined;
}

/** Without their first letters, "A. A. Milne" and "B. Potter" would be names written two ways. */
function areInitials(choices: Choice[], { leavesOptionsBare }: Habits): boolean {
  if (!choices.every(({ text }) => /^(\p{Lu}\. ?)+\p{L}[\p{L}'’-]+$/u.test(text))) return false;
  const withMore = choices.filter(({ text }) => /^\p{Lu}\. \p{Lu}\./u.test(text)).length;
  return leavesOptionsBare === true || (withMore > 0 && withMore < choices.length);
}

/** Cuts off the lines "A. one" and "B. two" that end a question, if the key names one of them. */
export function letteredChoices(
  text: string,
  key: string,
): { before: string; choices: Choice[] } | undefined {
  const lines = text.split('\n');
  const first = lines.findLastIndex((line) => /^\(?a[.)]\s/i.test(line));
  const written = first > 0 ? lines.slice(first).map((line) => ({ text: line.trim() })) : [];
  const marks = labelsOf(written);
  if (!marks) return undefined;
  const texts = written.map((line, at) => line.text.slice(marks[at]));
  const ways = [texts, written.map((line) => line.text), texts.map((_, at) => letterOf(at))];
  const right = ways.map((names) => names.indexOf(key)).find((at) => at >= 0);
  if (right === undefined) return undefined;
  const choices = texts.map((option, at) => ({ text: option, correct: at === right }));
  return { before: lines.slice(0, first).join('\n').trim(), choices };
}

const LABELLINGS: ((index: number) => string)[] = [
  letterOf,
  (index) => letterOf(index).toLowerCase(),
  (index) => String(index + 1),
];

/** Cuts "Stem (A) one (B) two" at its labels, which must run in order. */
export function inlineChoices(text: string): { before: string; choices: Choice[] } | undefined {
  const marks = [...text.matchAll(/(?<=^|\s)[(（]?([a-z]|\d)[)）](?=\s|$)/gi)];
  for (const labelOf of LABELLINGS) {
    const run: RegExpExecArray[] = [];
    for (const mark of marks) if (mark[1] === labelOf(run.length)) run.push(mark);
    if (run.length < 2) continue;
    const choices = run.map((mark, at) => ({
      label: mark[1],
      text: text.slice(mark.index + mark[0].length, run[at + 1]?.index).trim(),
    }));
    return { before: text.slice(0, run[0]!.index).trim(), choices };
  }
  return undefined;
}
