// Lines into paragraphs and list items, by their spacing, their indents and their last words.
import type { Table } from '../blocks';
import { isCaption } from '../captions';
import { endsSentence } from '../wording';
import { lineOf } from './lines';
import { BULLET, isBeside, type Line, overlap } from './pieces';

export interface PrintedParagraph {
  kind: 'printed';
  lines: Line[];
  /** Where its longest line ends, in the column of its last. */
  edge: number;
  /** A list item's bullet or number, with the space after it. Empty where it is no text. */
  marker?: string;
}

const MARKER = /^(?:\(?(\d{1,2}|[a-zA-Z]|[ivx]+)[.)] |[-–*o\ufffd] (?=\p{L}))/u;

export function paragraphsOf(flow: (Line | Table)[]): (PrintedParagraph | Table)[] {
  const items = rejoined(flow);
  const leading = leadingOf(items.filter(isLine));
  const blocks: (PrintedParagraph | Table)[] = [];
  /** The marks that would continue the lists so far. */
  const expected = new Set<string>();
  for (const line of items) {
    if (!isLine(line)) {
      blocks.push(line);
      continue;
    }
    const last = blocks.at(-1);
    const open = last?.kind === 'printed' ? last : undefined;
    const isNext = open && continues(open, line, leading);
    const marker =
      markerOf(line, isNext ? open : undefined, expected) ??
      (open && hasDrawnBullet(open, line) ? '' : undefined);
    if (isNext && marker === undefined) {
      open.edge = isBelow(open.lines.at(-1)!, line) ? Math.max(open.edge, line.right) : line.right;
      open.lines.push(line);
    } else blocks.push({ kind: 'printed', lines: [line], edge: line.right, marker });
  }
  return blocks;
}

function isLine(item: Line | Table): item is Line {
  return !('kind' in item);
}

/** Wide spaces that made no table are only spaces. */
function rejoined(flow: (Line | Table)[]): (Line | Table)[] {
  const rows: (Line[] | Table)[] = [];
  for (const item of flow) {
    const row = rows.at(-1);
    if (!isLine(item)) rows.push(item);
    else if (Array.isArray(row) && isBeside(row.at(-1)!, item)) row.push(item);
    else rows.push([item]);
  }
  return rows.map((row) => {
    if (!Array.isArray(row)) return row;
    // The number of an equation stands at the margin.
    if (
      row.length > 1 &&
      /^\(\d[\d.]*[a-z]?\)$/.test(row.at(-1)!.text) &&
      row.some(({ text }) => text.includes('='))
    )
      row.pop();
    return row.length === 1 ? row[0]! : lineOf(row.flatMap(({ pieces }) => pieces));
  });
}

/** The distance between a paragraph's lines, in ems: best seen where a sentence runs on. */
function leadingOf(lines: Line[]): number {
  const [all, wrapped]: [number[], number[]] = [[], []];
  for (const [at, line] of lines.entries()) {
    const last = lines[at - 1];
    if (!last || !isBelow(last, line) || !isSameSize(last, line)) continue;
    const drop = (line.y - last.y) / line.size;
    all.push(drop);
    if (runsOn(last, line) || (last.text.length > 50 && !endsSentence(last.text)))
      wrapped.push(drop);
  }
  for (const drops of [all, wrapped]) drops.sort((a, b) => a - b);
  // The lower quartile, since paragraphs of two lines make half of all drops wide ones.
  return Math.min(wrapped[wrapped.length >> 1] ?? Math.min(all[all.length >> 2] ?? 1.2, 1.7), 3);
}

function runsOn(last: Line, line: Line): boolean {
  return /\S-$/.test(last.text) || (!endsSentence(last.text) && /^\(?\p{Ll}/u.test(line.text));
}

function isBelow(last: Line, line: Line): boolean {
  const isNear = overlap(last, line) || Math.abs(line.left - last.left) < 4 * line.size;
  return line.page === last.page && line.y > last.y + line.size / 2 && isNear;
}

export function isSameSize(a: Line, b: Line): boolean {
  return Math.abs(a.size - b.size) < a.size * 0.07;
}

function continues(
  { lines, edge, marker }: PrintedParagraph,
  line: Line,
  leading: number,
): boolean {
  const last = lines.at(-1)!;
  // Text recognition gives each line a size of its own.
  const isAlike = last.text.length > 40 && Math.abs(last.size - line.size) < line.size / 6;
  if (!isSameSize(last, line) && !(isAlike && isBelow(last, line) && runsOn(last, line)))
    return false;
  const isEnded = endsSentence(last.text);
  const goesOn = runsOn(last, line);
  const before = lines.at(-2);
  if (!isBelow(last, line)) {
    if (isCaption(line.text) || isCaption(lines[0]!.text)) return false;
    if (line.page === last.page && line.y > last.y) return goesOn;
    if (!isEnded || /[:;]$/.test(last.text))
      return goesOn || (isFull(last, line) && last.font === line.font);
    return !!before && /^\p{Ll}/u.test(line.text);
  }
  const drop = (line.y - last.y) / line.size;
  if (drop > leading * 1.2) return goesOn && drop < Math.max(leading * 1.6, 2.5);
  const indent = (line.left - last.left) / line.size;
  // References hang: every line but an entry's first is indented.
  const hangs =
    !!before &&
    isBelow(before, last) &&
    last.left > lines[0]!.left + line.size / 2 &&
    isBelow(lines[0]!, last);
  if (hangs && isEnded && indent < -0.3) return false;
  if (goesOn) return true;
  if (isEnded && /^\[\d+\] /.test(line.text)) return false;
  // A full first line is no paragraph of its own, so the indent after it hangs.
  if (!before && indent > 0.5 && last.text.length > 40 && last.right > line.right - line.size)
    return true;
  if (marker)
    return lines.length === 1
      ? indent > 0.3 || !isShort(last, line, edge)
      : indent > -0.3 || !isEnded;
  if (isEnded)
    return indent < 0.5 && !(isShort(last, line, edge) && (before ?? !endsSentence(line.text)));
  // A heading in bold needs no more room than a line.
  return !(last.font !== line.font && !before && isShort(last, line, edge));
}

/** Whether the line ended long before it had to. */
function isShort(last: Line, next: Line, edge: number): boolean {
  const room = Math.max(edge, next.right) - last.right;
  const word = (next.text.split(' ', 1)[0]!.length + 1) * next.size * 0.6;
  return room > word + (last.right - last.left) / 3;
}

function isFull(last: Line, next: Line): boolean {
  return last.text.includes(' ') && last.right - last.left > (next.right - next.left) * 0.7;
}

/** A number that wrapping put at the start of a line ends its sentence, and is no marker. */
function markerOf(
  line: Line,
  open: PrintedParagraph | undefined,
  expected: Set<string>,
): string | undefined {
  if (BULLET.test(line.text)) return /^. ?/u.exec(line.text)![0];
  const [marker, count] = MARKER.exec(line.text) ?? [];
  if (!marker) return undefined;
  const last = open?.lines.at(-1);
  const isInList = !!open?.marker && line.left < open.lines[0]!.left + line.size / 2;
  const isWrapped = open && last && !endsSentence(last.text) && !isShort(last, line, open.edge);
  if (isWrapped && !isInList) return undefined;
  if (!count) return marker;
  // "A. Smith" is a name, and "a. " may be an item.
  if (/^[A-Z]\. /.test(marker)) return undefined;
  if (!expected.delete(count) && !/^(?:1|a|i+|iv)$/i.test(count)) return undefined;
  expected.add(
    Number(count) ? String(Number(count) + 1) : String.fromCharCode(count.charCodeAt(0) + 1),
  );
  return marker;
}

/** A browser draws its bullets, which leaves only short lines that are indented after a colon. */
function hasDrawnBullet({ lines, marker, edge }: PrintedParagraph, line: Line): boolean {
  const last = lines.at(-1)!;
  const indent = (line.left - last.left) / line.size;
  if (!isBelow(last, line) || !isSameSize(last, line)) return false;
  if (marker === '') return Math.abs(indent) < 0.1 && isShort(last, line, edge);
  return last.text.endsWith(':') && indent > 1.6 && indent < 4;
}
