// Most programs draw a page in the order in which it is read. This mends the rest.
import { type Line, overlap, type Span } from './pieces';

/** How many stretches of text one may be moved past. A map has thousands. */
const FARTHEST_MOVE = 40;

export function inReadingOrder(lines: Line[]): Line[] {
  return fromTheTop(byColumns(lines));
}

/** Whether lines are wrapped sentences, and not the cells of a table. */
export function isProse(lines: Line[]): boolean {
  const share = (pattern: RegExp): number =>
    lines.filter(({ text }) => pattern.test(text)).length / lines.length;
  return share(/(?:\S+ ){3}/) >= 0.6 && share(/^\p{Ll}/u) >= 0.3 && share(/[.!?](?: |$)/) > 0;
}

/** Columns of prose that are drawn across, a line of each in turn, one after the other. */
function byColumns(lines: Line[]): Line[] {
  const steps = new Map<number, number[]>();
  for (const [at, line] of lines.entries()) {
    const last = lines[at - 1];
    if (!last || line.left < last.right || Math.abs(line.y - last.y) > line.size) continue;
    const left = Math.round(line.left);
    if (!steps.has(left)) steps.set(left, []);
    if (line.right - line.left > line.size * 8) steps.get(left)!.push(at);
  }
  const [gutter, across] =
    [...steps].filter(([, at]) => at.length > 1).sort((a, b) => a[0] - b[0])[0] ?? [];
  if (!gutter || !across) return lines;
  const isLeft = ({ right }: Line): boolean => right < gutter - 1;
  const fits = (line?: Line): boolean => !!line && (isLeft(line) || line.left > gutter - 2);
  let [from, to] = [across[0]! - 1, across[0]!];
  while (fits(lines[to])) to++;
  while (fits(lines[from - 1]) && lines[from - 1]!.y > lines[from]!.y - 3 * lines[from]!.size)
    from--;
  const region = lines.slice(from, to);
  const [left, right] = [region.filter(isLeft), region.filter((line) => !isLeft(line))];
  const pairs = across.filter((at) => at < to).length;
  const isAcross = pairs > 1 && pairs >= Math.min(left.length, right.length) / 2;
  if (!isAcross || !isProse(left) || !isProse(right)) return lines;
  return [...lines.slice(0, from), ...left, ...byColumns(right), ...byColumns(lines.slice(to))];
}

interface Stretch extends Span {
  lines: Line[];
}

/** What is drawn late, such as a title or a box, goes before the text that is below it. */
function fromTheTop(lines: Line[]): Line[] {
  const stretches: Stretch[] = [];
  for (const [at, line] of lines.entries()) {
    const [last, open] = [lines[at - 1], stretches.at(-1)];
    const drop = last ? (line.y - last.y) / line.size : 0;
    const isNextCell = !!last && line.left >= last.right && drop < 1 && drop > -8;
    if (open && (isNextCell || (drop > -0.5 && drop < 4))) {
      open.lines.push(line);
      open.left = Math.min(open.left, line.left);
      open.right = Math.max(open.right, line.right);
    } else stretches.push({ lines: [line], left: line.left, right: line.right });
  }
  const ordered: Stretch[] = [];
  for (const stretch of stretches) {
    const recent = ordered.slice(-FARTHEST_MOVE);
    const bottom = stretch.lines.at(-1)!.y;
    const isBelow = (other: Stretch): boolean =>
      overlap(other, stretch) && other.lines[0]!.y > bottom;
    const isAbove = (other: Stretch): boolean => overlap(other, stretch) && !isBelow(other);
    const after = recent.findLastIndex(isAbove);
    const place = recent.findIndex((other, at) => at > after && isBelow(other));
    ordered.splice(place < 0 ? ordered.length : place - recent.length, 0, stretch);
  }
  return ordered.flatMap((stretch) => stretch.lines);
}
