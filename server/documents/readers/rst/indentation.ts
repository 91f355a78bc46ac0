// In reStructuredText, a block's extent is told by its indent.
import type { Place } from '../page/page';

export interface Line extends Place {
  /** Without its indent. */
  text: string;
  indent: number;
}

export function lineOf(typed: string, place: Place): Line {
  const indent = /^\s*/.exec(typed)![0].replace(/ {0,7}\t/g, ' '.repeat(8)).length;
  return { text: typed.trim(), indent, start: place.start, end: place.end };
}

/** The line after those that are blank or indented below this one. */
export function endOfIndented(lines: Line[], at: number, indent = lines[at]!.indent): number {
  let end = at + 1;
  while (end < lines.length && (!lines[end]!.text || lines[end]!.indent > indent)) end++;
  return end;
}

export function endOfRun(lines: Line[], at: number): number {
  let end = at;
  while (lines[end]?.text) end++;
  return end;
}

/** The lines as typed, less the indent of the first. */
export function typedOf(lines: Line[]): string[] {
  const margin = lines.find(({ text }) => text)?.indent ?? 0;
  return lines.map(({ text, indent }) =>
    text ? ' '.repeat(Math.max(0, indent - margin)) + text : '',
  );
}

export function placeOf(lines: Line[]): Place {
  return { start: lines[0]!.start, end: (lines.findLast(({ text }) => text) ?? lines[0]!).end };
}
