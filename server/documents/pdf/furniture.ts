// What is printed among a page's text, and is no part of it: watermarks, footnotes and contents.
import { isBeside, type Line, overlap, type Piece, usualSize } from './pieces';

const STAMP =
  /^(?:draft|confidential|sample|specimen|preview|proof|copy|do not (?:copy|distribute)|internal(?: use)?(?: only)?|top secret)$/i;

/** Without large words that lie across the text. Slanted ones were never read. */
export function withoutWatermarks(pieces: Piece[]): Piece[] {
  const body = usualSize(pieces);
  const small = pieces.filter(({ size }) => size < body * 2);
  const covers = (mark: Piece): boolean =>
    small.some(
      (piece) => overlap(mark, piece) && piece.y < mark.y && piece.y > mark.y - mark.size * 0.6,
    );
  return pieces.filter(
    (piece) =>
      piece.size < body * 2 ||
      !(STAMP.test(piece.text) || (piece.text.length > 2 && covers(piece))),
  );
}

const NOTE_START = /^(?:[*∗†‡§¶]|[¹²³⁴-⁹]|\d{1,3}(?:[.)]? ?[\p{Lu}“"‘]|\)? https?:))/u;

/** Without the notes at the foot of a page or column. Each starts with a mark. */
export function withoutFootnotes(lines: Line[], bodySize: number): Line[] {
  const notes = new Set<Line>();
  for (const [at, line] of lines.entries()) {
    if (notes.has(line) || !startsNote(lines, at, bodySize)) continue;
    let end = at + 1;
    const goesOn = (last: Line, next?: Line): boolean =>
      !!next &&
      next.size < last.size * 1.05 + 0.1 &&
      next.y > last.y - 4 &&
      next.y - last.y < 2.5 * next.size;
    while (goesOn(lines[end - 1]!, lines[end]) || (end === at + 1 && isBeside(line, lines[end])))
      end++;
    const note = lines.slice(at, end);
    const foot = note.at(-1)!;
    const isText = (other: Line): boolean =>
      other.size > Math.max(foot.size * 1.05, bodySize * 0.94);
    const isAtFoot = !lines.some(
      (other) => other.y > foot.y && isText(other) && overlap(other, foot),
    );
    const hasCells = note.some((cell, n) => isBeside(cell, note[n + 1]) && cell.text.length > 3);
    const isUnderText = lines.some(({ y, size }) => y < line.y && size > bodySize * 0.94);
    const isLast = foot.size < bodySize * 0.94 || end === lines.length;
    if (isAtFoot && isUnderText && isLast && !hasCells) for (const part of note) notes.add(part);
  }
  return lines.filter((line) => !notes.has(line));
}

function startsNote(lines: Line[], at: number, bodySize: number): boolean {
  const [last, line, next] = [lines[at - 1], lines[at]!, lines[at + 1]];
  if (last && line.y >= last.y && line.y - last.y < bodySize * 1.45) return false;
  if (startsRaised(line)) return line.size < bodySize * 1.05;
  const words = next && line.text.length <= 3 && isBeside(line, next) ? next : line;
  const text = words === line ? line.text : `${line.text} ${words.text}`;
  // A slide's or a worksheet's numbered steps are smaller than its text too, but not this small.
  const largest = /^\d+[.)]/.test(text) ? 8.5 : 10.5;
  return words.size < Math.min(bodySize * 0.94, largest) && NOTE_START.test(text);
}

/** An isotope starts so too, but goes on with no word. */
function startsRaised({ pieces: [mark, next], y, size }: Line): boolean {
  const isMark = /^(?:\d{1,3}|[*∗†‡§¶a-z])$/.test(mark!.text) && y - mark!.y > size * 0.15;
  return (
    isMark && !!next && /^(?:\p{L}{3}|\p{L}+ \p{L}+ .*\.$|(?:A|I[nt]?|A[nst]|We) )/u.test(next.text)
  );
}

const LEADER = / ?(?:[.·…_] ?){4,}/;
const CONTENTS = /^(?:(?:table of |brief )?contents|list of (?:figures|tables))$/i;

/** Without the lines that lead by dots, or under "Contents" by a gap, to page numbers. */
export function withoutContents(lines: Line[], pageCount: number): Line[] {
  const title = lines.findIndex(({ text }) => CONTENTS.test(text));
  const entries: { from: number; to: number; page: number }[] = [];
  for (let from = 0, to = 1; from < lines.length; from = to++) {
    while (isBeside(lines[from]!, lines[to])) to++;
    const row = lines.slice(from, to).map(({ text }) => text);
    const [, lead, page] =
      /((?:[.·…_] ?){4}\s*|\t)(\d{1,3}|[ivx]+)$/.exec(row.join('\t').slice(-20)) ?? [];
    const follows = from - (entries.at(-1)?.to ?? title + 1) <= 3;
    const isListed = lead === '\t' ? follows && (title >= 0 || entries.length > 0) : true;
    if (page && isListed && from > title) entries.push({ from, to, page: Number(page) || 0 });
  }
  const falls = entries.filter(({ page }, at) => page < (entries[at - 1]?.page ?? 0)).length;
  const isIndex = entries.length > 2 && entries.every(({ page }) => page <= pageCount);
  const isContents =
    entries.length > (title < 0 ? 1 : 0) && (isIndex || falls <= entries.length / 10);
  // An entry may wrap, or stand under the name of a part, but prose may follow a list of figures.
  const listed = new Set<Line>();
  for (const [at, { from, to }] of isContents ? entries.entries() : []) {
    const before = entries[at - 1]?.to ?? (title < 0 ? from : title);
    for (const line of lines.slice(from - before <= 4 ? before : from, to)) listed.add(line);
  }
  const kept = lines.filter((line) => !listed.has(line));
  // Other dots lead to a price or a date.
  return kept.map((line) =>
    /[.·…] ?\S{1,12}$/.test(line.text) && /\d$/.test(line.text) && !line.text.includes('_')
      ? { ...line, text: line.text.replace(LEADER, ': ') }
      : line,
  );
}
