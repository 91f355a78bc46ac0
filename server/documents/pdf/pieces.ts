// Text as a PDF holds it. Lengths are in points, and the ratios in this folder are to a font's size.

export interface Span {
  left: number;
  right: number;
}

export interface Piece extends Span {
  text: string;
  /** The baseline, which grows down the page. */
  y: number;
  size: number;
  font: string;
  /** Whether a space is drawn before it. */
  spaced: boolean;
  page: number;
  /** Where the bar of a root sign ends. */
  covers?: number;
  isFraction?: boolean;
}

/** Text on one baseline with no wide gap in it. Its size and font are those of most of it. */
export interface Line extends Piece {
  pieces: Piece[];
}

export const BULLET = /^[•◦▪▫■□●○‣⁃·∙➢➤►▶✓✔❖⧫◆⮚]/u;

export function spanOf(spans: Span[]): Span {
  return {
    left: spans.reduce((least, { left }) => Math.min(least, left), Infinity),
    right: spans.reduce((most, { right }) => Math.max(most, right), -Infinity),
  };
}

export function middleOf({ left, right }: Span): number {
  return (left + right) / 2;
}

export function overlap(a: Span, b: Span): boolean {
  return a.left < b.right && b.left < a.right;
}

export function isBeside(piece: Piece, next?: Piece): boolean {
  return piece.page === next?.page && Math.abs(next.y - piece.y) < next.size * 0.45;
}

/** The value that most of the text has. */
export function usual<Value>(pieces: Piece[], valueOf: (piece: Piece) => Value): Value | undefined {
  const lengths = new Map<Value, number>();
  for (const piece of pieces)
    lengths.set(valueOf(piece), (lengths.get(valueOf(piece)) ?? 0) + piece.text.length);
  return [...lengths].sort((a, b) => b[1] - a[1])[0]?.[0];
}

export function usualSize(pieces: Piece[]): number {
  return usual(pieces, ({ size }) => Math.round(size * 10) / 10) ?? 1;
}
