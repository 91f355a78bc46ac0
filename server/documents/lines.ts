/** The lines of a text, counted from 0, and their offsets. */
export class Lines {
  private readonly starts = [0];

  constructor(private readonly text: string) {
    for (const { 0: end, index } of text.matchAll(/\r\n?|\n/g))
      this.starts.push(index + end.length);
  }

  get count(): number {
    return this.starts.length;
  }

  startOf(line: number): number {
    return this.starts[line] ?? this.text.length;
  }

  /** The offset of its line break. */
  endOf(line: number): number {
    const next = this.starts[line + 1];
    if (next === undefined) return this.text.length;
    return next - (this.text.endsWith('\r\n', next) ? 2 : 1);
  }

  textOf(line: number): string {
    return this.text.slice(this.startOf(line), this.endOf(line));
  }

  lineAt(offset: number): number {
    let [low, high] = [0, this.count - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.starts[middle]! <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** The range of the lines before `after`, less blanks, and less what stands before `opening`. */
  placeOf(first: number, after: number, opening = ''): { start: number; end: number } {
    const from = this.startOf(first);
    const end = from + this.text.slice(from, this.endOf(after - 1)).trimEnd().length;
    const line = this.textOf(first);
    const words = /.{0,40}/.exec(opening)![0];
    const indent = words && line.includes(words) ? line.indexOf(words) : line.search(/\S|$/);
    return { start: Math.min(from + indent, end), end };
  }
}
